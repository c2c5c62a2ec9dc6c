// The conditions on which HyperShift's NodePool controller stops before it touches a pool's Machines.
import type { Cluster, NodePool } from "@/lib/cluster/cluster";
import { conditionOf, minutesIn } from "@/lib/kube/conditions";
import type { Condition } from "@/lib/kube/types";
import { minorIndex } from "@/lib/release/version";
import { type Blockage, conditionEvidence, STALL_MINUTES } from "./update";

/** A registry that does not answer, or a configuration that is still being written, clears in this time. */
const RETRY_MINUTES = 10;

interface Stop {
  type: string;
  because: string;
  remedy: string;
  /** For a condition that can be False while the controller carries on. */
  stops?: (condition: Condition) => boolean;
  /** Every new hosted cluster passes through it. */
  isWait?: boolean;
}

/** In the order of the controller's `reconcile`. It never reaches those after the first, which may thus be stale. */
const STOPS: Stop[] = [
  {
    type: "AutoscalingEnabled",
    // Only older operators stop here. Newer ones fail it for a minimum of zero, and carry on.
    stops: ({ reason, message = "" }) => reason === "ValidationFailed" && !message.includes("from zero"),
    because: "refuses its autoscaling",
    remedy: "Correct `spec.autoScaling` or `spec.replicas`.",
  },
  {
    type: "UpdateManagementEnabled",
    because: "refuses its update strategy",
    remedy: "Correct `spec.management`.",
  },
  {
    type: "ValidReleaseImage",
    because: "refuses the release image",
    remedy:
      "Make `spec.release.image` an image that the operator accepts, and can pull with the hosted cluster's pull secret.",
  },
  {
    type: "IgnitionEndpointAvailable",
    isWait: true,
    because: "waits for the ignition endpoint",
    remedy: "Look at the ignition server in the control plane namespace: its route, DNS name and CA Secret.",
  },
  {
    type: "ValidArchPlatform",
    // It stops when the payload lacks the architecture. About the platform it only complains, as on all of IBM Cloud.
    stops: ({ message = "" }) => !message.includes("is not supported for platform"),
    because: "refuses its CPU architecture",
    remedy:
      "Give the hosted cluster a multi-architecture release image, or use a pool of its own architecture.",
  },
  {
    type: "ValidMachineConfig",
    because: "refuses its configuration",
    remedy: "Correct what the condition names, which is usually a ConfigMap in `spec.config`.",
  },
  {
    type: "ValidPlatformImage",
    because: "finds no boot image for it",
    remedy:
      "Name a boot image in `spec.platform`, or choose a release that has one for this region, architecture and OS stream.",
  },
  {
    type: "ValidTuningConfig",
    because: "refuses its tuning configuration",
    remedy: "Correct the ConfigMaps that `spec.tuningConfig` names.",
  },
  {
    type: "AWSSecurityGroupAvailable",
    isWait: true,
    because: "waits for the default security group",
    remedy: "Read the HostedCluster's conditions, which say why its AWS security group was not created.",
  },
  {
    type: "ValidMachineTemplate",
    because: "cannot make its machine template",
    remedy: "Correct what the condition names in `spec.platform`.",
  },
];

export function refusalOf(pool: NodePool, requested: string | null, cluster: Cluster): Blockage | undefined {
  const [stop] = STOPS.flatMap((each) => {
    const condition = conditionOf(pool.object, each.type);
    return condition?.status === "False" && (each.stops?.(condition) ?? true) ? { ...each, condition } : [];
  });
  if (!stop) return undefined;
  // A request ahead of the control plane is version-skew's finding.
  const isAhead = (minorIndex(requested ?? "") ?? 0) > (minorIndex(cluster.version ?? "") ?? Infinity);
  if (stop.type === "ValidReleaseImage" && isAhead) return undefined;

  const isDue = pool.version !== null && requested !== pool.version;
  const grace = stop.isWait ? STALL_MINUTES : isDue ? 0 : RETRY_MINUTES;
  // An estimated capture time may be this very condition's, which says nothing of its age.
  const age =
    cluster.capturedAtIsEstimate && !stop.isWait ? null : minutesIn(stop.condition, cluster.capturedAt);
  const isYoung = age === null ? stop.isWait : age < grace;
  const what = isDue ? `be updated${requested ? ` to ${requested}` : ""}` : "be updated or scaled";
  return {
    severity: isYoung ? "info" : "warning",
    trait: `the operator ${stop.because}`,
    says: `cannot ${what}${isYoung ? " yet" : ""}: the operator ${stop.because} (${stop.type} is False)`,
    nodes: [],
    evidence: conditionEvidence(pool.name, stop.condition, pool.object.source),
    remedy: `${isYoung ? "This often clears by itself. If it lasts: " : ""}${stop.remedy} Until then the operator changes nothing in this pool.`,
  };
}

import type { Evidence } from "@/lib/cluster/check";
import type { Cluster, ClusterNode, MachineConfigPool } from "@/lib/cluster/cluster";
import { headcountOf } from "@/lib/cluster/headcount";
import { counted } from "@/lib/cluster/wording";
import { conditionOf, isTrue } from "@/lib/kube/conditions";
import { ANNOTATION } from "@/lib/kube/well-known";
import { minorIndex } from "@/lib/release/version";
import { controlPlaneTarget, releaseOfConfig, releaseOfNode, renderedConfig } from "../declared";
import { annotationOf, foreignKind } from "../node-os";
import { stallAdvice } from "./advice";
import { complaintsByPool, degradationOf, FIX_WHAT_IS_REPORTED, isOnlyLogged } from "./degradation";
import { downInOverdueUpdate, longDown } from "./down-nodes";
import {
  type Blockage,
  conditionEvidence,
  daemonEvidence,
  isDown,
  isInFlight,
  movesOf,
  namesOf,
  readinessEvidence,
  SETTLED,
  stallSince,
  stuck,
  type Update,
} from "./update";

const REQUIRED_FOR_UPGRADE = "operator.machineconfiguration.openshift.io/required-for-upgrade";

function poolEvidence({ name, object }: MachineConfigPool, types: string[]): Evidence[] {
  const { machineCount = 0, updatedMachineCount = 0, configuration } = object.status ?? {};
  const lines = [
    `spec.configuration.name: ${object.spec?.configuration?.name ?? "not shown"}`,
    `status.configuration.name: ${configuration?.name ?? "none"}`,
    `updated: ${updatedMachineCount} of ${counted(machineCount, "node")}`,
    ...(object.spec?.paused ? ["spec.paused: true"] : []),
  ];
  return [
    { label: `MachineConfigPool ${name}`, value: lines.join("\n"), source: object.source },
    ...types
      .filter((type) => isTrue(object, type))
      .flatMap((type) => conditionEvidence(name, conditionOf(object, type), object.source)),
  ];
}

function degradation(pool: MachineConfigPool, cluster: Cluster): Blockage | undefined {
  const complaints = complaintsByPool(cluster).get(pool.name) ?? [];
  const types = ["NodeDegraded", "RenderDegraded", "Degraded"].filter((type) => isTrue(pool.object, type));
  const ofNodes = degradationOf(complaints, cluster);
  if (ofNodes) {
    // The pool's conditions only repeat its nodes' reasons.
    const isRepeated = complaints.every(
      ({ node }) => node && annotationOf(node, ANNOTATION.machineConfigReason),
    );
    return {
      ...ofNodes,
      suspected: types.length === 0 && isOnlyLogged(complaints),
      says: `is degraded: ${ofNodes.says}`,
      evidence: [
        ...ofNodes.evidence,
        ...poolEvidence(pool, isRepeated ? ["RenderDegraded"] : ["NodeDegraded", "RenderDegraded"]),
      ],
    };
  }
  if (types.length === 0) return undefined;
  return {
    severity: "critical",
    trait: types.includes("RenderDegraded") ? "its MachineConfigs cannot be rendered" : "degraded",
    says: `is degraded${types.includes("RenderDegraded") ? ": its MachineConfigs cannot be rendered" : ""}`,
    nodes: [],
    evidence: poolEvidence(pool, types.slice(0, 1)),
    remedy: FIX_WHAT_IS_REPORTED,
  };
}

/** Someone else updates the packages of a RHEL worker, and a new kubelet may not start on the old configuration. */
function strandedRhelWorkers(pool: MachineConfigPool, cluster: Cluster): Blockage | undefined {
  const nodes = pool.nodes.filter((node) => {
    const ready = conditionOf(node.node, "Ready");
    if (!ready || ready.status === "True" || isInFlight(node) || foreignKind(node) !== "RHEL") return false;
    const given = minorIndex(releaseOfNode(node, pool, cluster) ?? "");
    return given !== null && given < (minorIndex(cluster.version ?? "") ?? 0);
  });
  const [first] = nodes;
  if (!first) return undefined;
  return {
    severity: "warning",
    trait: "RHEL nodes are down",
    says: `has ${counted(nodes.length, "RHEL node")} down on the configuration of ${releaseOfNode(first, pool, cluster)}, while the cluster is at ${cluster.version}`,
    nodes,
    evidence: [
      ...conditionEvidence(`Node ${first.name}`, conditionOf(first.node, "Ready"), first.source),
      ...daemonEvidence(nodes),
      ...poolEvidence(pool, []),
    ],
    remedy:
      "Read the kubelet's journal on the node. If its RPMs were updated first, the new kubelet may refuse the old configuration. Let the pool apply its configuration before you update the RPMs of other RHEL workers.",
  };
}

function pausedUpdate(pool: MachineConfigPool, cluster: Cluster, isPending: boolean): Update {
  const nodesAreSettled = !pool.nodes.some(isInFlight);
  if (!isPending) return { phase: "paused", nodesAreSettled };
  const isRequired = pool.name === "master" || REQUIRED_FOR_UPGRADE in (pool.object.metadata.labels ?? {});
  const target = controlPlaneTarget(cluster);
  const requested = releaseOfConfig(cluster, pool.object.spec?.configuration?.name);
  const pending =
    requested && requested !== pool.version ? `its update to ${requested}` : "a new configuration";
  const blocks = target ? `the cluster's upgrade to ${target}` : "any upgrade of the cluster";
  const blockage: Blockage = {
    severity: isRequired ? "warning" : "info",
    trait: "paused",
    says: `is paused and holds back ${pending}${isRequired ? `, which blocks ${blocks}` : ""}`,
    nodes: [],
    evidence: poolEvidence(pool, []),
    remedy: `${isRequired ? "The machine-config operator waits for this pool." : "Nothing, if the pause is intended."} Set \`spec.paused\` to false when its nodes may reboot.`,
  };
  return { phase: isRequired ? "stuck" : "paused", nodesAreSettled, blockage };
}

function rollingUpdate(pool: MachineConfigPool, cluster: Cluster): Update {
  const { object } = pool;
  const target = object.spec?.configuration?.name;
  const { machineCount = 0, updatedMachineCount = 0 } = object.status ?? {};
  const started = isTrue(object, "Updating")
    ? conditionOf(object, "Updating")?.lastTransitionTime
    : undefined;
  const moves = pool.nodes
    .filter((node) => annotationOf(node, ANNOTATION.desiredConfig) === target)
    .flatMap(movesOf)
    .filter(Boolean);
  const rendered = renderedConfig(cluster, target)?.metadata.creationTimestamp;
  const stall = stallSince([started, rendered, ...moves], cluster, object.source);
  const { collected, joined } = headcountOf(pool, cluster);
  // A large pool rolls for hours. Only its nodes can say when the last one moved, and it may be any of them.
  const hidesMoves =
    updatedMachineCount > 0 && (moves.length === 0 || (stall !== null && collected < joined));
  const isTimed = started && cluster.capturedAt && !hidesMoves;
  if (!isTimed || !stall) {
    const down = longDown(pool.nodes, cluster) ?? downInOverdueUpdate(pool, cluster);
    if (down) return stuck({ ...down, evidence: [...down.evidence, ...poolEvidence(pool, [])] });
    return { phase: "rolling", nodesAreSettled: false, progressIsUnknown: !isTimed };
  }

  const inFlight = pool.nodes.filter(isInFlight);
  // With no node in flight, the pool waits for unavailable ones, which use up its maxUnavailable.
  const unavailable = pool.nodes.filter((node) => node.node?.spec?.unschedulable || isDown(node));
  const nodes = inFlight.length > 0 ? inFlight : unavailable;
  const areDown = nodes.length > 0 && nodes.every(isDown);
  const isIdle = (node: ClusterNode): boolean =>
    !isInFlight(node) && annotationOf(node, ANNOTATION.desiredConfig) !== undefined;
  const waitsFor = `; it waits for ${namesOf(nodes)}${areDown ? `, which ${nodes.length === 1 ? "is" : "are"} down` : ""}`;
  return stuck({
    severity: "warning",
    suspected: collected === 0 || (collected < joined && inFlight.length === 0),
    trait: "no progress",
    says: `has made no progress for ${stall.length}, with ${updatedMachineCount} of ${counted(machineCount, "node")} updated${nodes.length > 0 ? waitsFor : ""}`,
    nodes,
    evidence: [
      stall.evidence,
      ...poolEvidence(pool, ["Updating"]),
      ...readinessEvidence(nodes),
      ...daemonEvidence(nodes),
    ],
    ...(nodes.length > 0 && !areDown && nodes.every(isIdle)
      ? {
          remedy:
            "Cordoned and NotReady nodes use up the pool's `maxUnavailable`. Uncordon them or bring them back, and the update goes on.",
        }
      : stallAdvice(nodes, cluster)),
  });
}

export function updateOfMachineConfigPool(pool: MachineConfigPool, cluster: Cluster): Update {
  const blockage = degradation(pool, cluster) ?? strandedRhelWorkers(pool, cluster);
  if (blockage) return stuck(blockage);

  const { spec, status } = pool.object;
  const target = spec?.configuration?.name;
  // A node that awaits its turn has currentConfig equal to desiredConfig, so compare with the pool's target.
  const lags = (config: string | undefined): boolean => Boolean(target && config && config !== target);
  const isPending =
    lags(status?.configuration?.name) ||
    (status?.updatedMachineCount ?? Infinity) < (status?.machineCount ?? 0) ||
    pool.nodes.some((node) => isInFlight(node) || lags(annotationOf(node, ANNOTATION.currentConfig)));
  // A table has no column for it, but only a paused pool has work left and is not updating.
  const looksPaused =
    pool.object.partial === "table" &&
    spec?.paused === undefined &&
    isPending &&
    !isTrue(pool.object, "Updating");
  if (spec?.paused || looksPaused) return pausedUpdate(pool, cluster, isPending);
  // Updating stays True for as long as any node is cordoned or NotReady, even with nothing to update.
  const mayBeUpdating = isTrue(pool.object, "Updating") && status?.updatedMachineCount === undefined;
  return isPending || mayBeUpdating ? rollingUpdate(pool, cluster) : SETTLED;
}

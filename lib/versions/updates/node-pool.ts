import type { Evidence } from "@/lib/cluster/check";
import type { Cluster, ClusterNode, NodePool } from "@/lib/cluster/cluster";
import { headcountOf } from "@/lib/cluster/headcount";
import { counted, listed } from "@/lib/cluster/wording";
import { conditionOf } from "@/lib/kube/conditions";
import type { Condition } from "@/lib/kube/types";
import { ANNOTATION } from "@/lib/kube/well-known";
import { isBeingDeleted } from "../node-os";
import { stallAdvice } from "./advice";
import { longDown } from "./down-nodes";
import { refusalOf } from "./refusals";
import {
  type Blockage,
  conditionEvidence,
  daemonEvidence,
  isDegraded,
  isInFlight,
  movesOf,
  namedNode,
  readinessEvidence,
  SETTLED,
  stallSince,
  stuck,
  type Update,
} from "./update";

const UPDATING = ["UpdatingVersion", "UpdatingConfig", "UpdatingPlatformMachineTemplate"];

function updatingConditions({ object }: NodePool): Condition[] {
  return UPDATING.flatMap((type) => conditionOf(object, type) ?? []);
}

function evidenceOf(pool: NodePool, conditions: (Condition | undefined)[]): Evidence[] {
  return conditions.flatMap((condition) => conditionEvidence(pool.name, condition, pool.object.source));
}

export function isInPlace({ object }: NodePool): boolean {
  return object.spec?.management?.upgradeType === "InPlace";
}

function awaitsInPlaceUpdate({ machineSets }: NodePool): boolean {
  return machineSets.some(({ metadata: { annotations = {} } }) => {
    const target = annotations[ANNOTATION.nodePoolTargetConfigVersion];
    return target && target !== annotations[ANNOTATION.nodePoolCurrentConfigVersion];
  });
}

// v1beta2's upToDateReplicas is of no use: it compares the kubelet's version with OpenShift's.
function hasOldMachines({ machineDeployment }: NodePool): boolean {
  const { replicas = 0, updatedReplicas = replicas } = machineDeployment?.status ?? {};
  return updatedReplicas < replicas;
}

/** `pausedUntil` is "true", "false" or a date. */
function isPaused({ object }: NodePool, cluster: Cluster): boolean {
  const until = object.spec?.pausedUntil ?? "";
  if (!/^\d{4}-/.test(until)) return until.toLowerCase() === "true";
  return cluster.capturedAt === null || Date.parse(until) > Date.parse(cluster.capturedAt);
}

function failedInPlace(pool: NodePool): Blockage | undefined {
  const failed = updatingConditions(pool).find(({ reason }) => reason === "InplaceUpgradeFailed");
  const named = /^Node (\S+) in nodepool degraded/.exec(failed?.message ?? "")?.[1];
  const nodes = pool.nodes.filter((node) => node.name === named || isDegraded(node));
  if (!failed && !nodes.some((node) => isInFlight(node) || awaitsInPlaceUpdate(pool))) return undefined;
  if (named && !nodes.some((node) => node.name === named))
    nodes.push(namedNode(named, pool.name, pool.object.source));
  return {
    severity: "critical",
    trait: "the in-place update failed",
    says: `failed its in-place update${nodes.length > 0 ? ` on ${listed(nodes.map((node) => node.name))}` : ""}`,
    nodes,
    evidence: [...evidenceOf(pool, [failed]), ...daemonEvidence(nodes)],
    remedy:
      "One degraded node stops the whole pool. Fix the cause that the node reports, or replace the node; the update then goes on by itself.",
  };
}

/** Older control planes never start a second upgrade pod on a node. */
function deadUpgradePods(pool: NodePool, cluster: Cluster): Blockage | undefined {
  const pods = cluster.objects.Pod.filter(
    ({ metadata, status }) => status?.phase === "Failed" && metadata.namespace === `${pool.name}-upgrade`,
  );
  const names = new Set(pods.map((pod) => pod.metadata.name));
  const nodes = pool.nodes.filter((node) => names.has(`machine-config-daemon-${node.name}`));
  if (nodes.length === 0) return undefined;
  return {
    severity: "warning",
    trait: "the in-place upgrade pod failed",
    says: `has stalled on ${listed(nodes.map((node) => node.name))}, where the in-place upgrade pod has failed`,
    nodes,
    evidence: [
      ...pods.map(({ metadata, source }) => ({
        label: `Pod ${metadata.name} status.phase`,
        value: "Failed",
        source,
      })),
      ...daemonEvidence(nodes),
    ],
    remedy:
      "Read the failed pod's log in the guest cluster, then delete the pod, so that a new one is started.",
  };
}

function pausedUpdate(pool: NodePool, requested: string | null, nodesAreSettled: boolean): Update {
  if (nodesAreSettled && (requested === null || requested === pool.version))
    return { phase: "paused", nodesAreSettled };
  const value = pool.object.spec?.pausedUntil ?? "";
  const blockage: Blockage = {
    severity: "info",
    trait: "paused",
    says: `is paused and holds back its update${requested && requested !== pool.version ? ` to ${requested}` : ""}`,
    nodes: [],
    evidence: [{ label: `NodePool ${pool.name} spec.pausedUntil`, value, source: pool.object.source }],
    remedy: "Nothing, if the pause is intended. Remove `spec.pausedUntil` when its nodes may be updated.",
  };
  return { phase: "paused", nodesAreSettled, blockage };
}

/** Nodes that still have to be updated or replaced. */
function outstandingNodes(pool: NodePool): ClusterNode[] {
  if (isInPlace(pool)) return pool.nodes.filter(isInFlight);
  const leaving = pool.nodes.filter(isBeingDeleted);
  if (leaving.length > 0) return leaving;
  const template = pool.machineDeployment?.spec?.template?.spec;
  return pool.nodes.filter(
    ({ machine }) =>
      template &&
      machine &&
      (machine.spec?.version !== template.version ||
        machine.spec?.bootstrap?.dataSecretName !== template.bootstrap?.dataSecretName),
  );
}

function isReallyComplete(pool: NodePool, requested: string | null): boolean {
  const { spec, status } = pool.machineDeployment ?? {};
  const counts = [status?.replicas, status?.updatedReplicas ?? status?.replicas, status?.availableReplicas];
  return (
    spec?.template?.spec?.version === requested &&
    counts.every((count) => count === spec.replicas) &&
    outstandingNodes(pool).length === 0
  );
}

const FOLLOW_NEW_MACHINES =
  "Find out how far the new Machines get: whether the instance starts, reaches the ignition server, and has its certificate request approved. The NodePool's failing conditions show the first step that fails.";

function rollingUpdate(pool: NodePool, requested: string | null, cluster: Cluster): Update {
  const conditions = updatingConditions(pool).filter(({ status }) => status === "True");
  const started = conditions.flatMap((condition) => condition.lastTransitionTime ?? []);
  // Machines show a replacement's progress. Only Nodes show that of an update in place.
  const showsProgress = isInPlace(pool)
    ? pool.nodes.some(({ node }) => node)
    : pool.machines.length + pool.nodes.length > 0;
  if (started.length === 0 || !cluster.capturedAt || !showsProgress) {
    return { phase: "rolling", nodesAreSettled: false, progressIsUnknown: true };
  }
  // Machines that never join are left out, since auto-repair makes new ones for ever.
  const resumed = /^\d{4}-.*/.exec(pool.object.spec?.pausedUntil ?? "")?.[0];
  const stall = stallSince(
    [...started, resumed, ...pool.nodes.flatMap(movesOf)],
    cluster,
    pool.object.source,
  );
  const waitsForOwner = pool.object.spec?.management?.replace?.strategy === "OnDelete";
  if (!stall || waitsForOwner) return { phase: "rolling", nodesAreSettled: false };
  const { collected, joined } = headcountOf(pool, cluster);
  // The node that moved last may be one that was not collected.
  if (collected < joined || (isInPlace(pool) && pool.nodes.some(({ node }) => !node)))
    return { phase: "rolling", nodesAreSettled: false, progressIsUnknown: true };

  const evidence = [stall.evidence, ...evidenceOf(pool, conditions)];
  if (isReallyComplete(pool, requested)) {
    return stuck({
      severity: "warning",
      trait: "it still says that it is updating",
      says: `still says that it is updating, although all its Machines have been at ${requested} for ${stall.length}`,
      nodes: [],
      evidence,
      remedy:
        "The nodes need nothing: only the NodePool's status is stuck. Read the HyperShift operator's log for this pool, and update the operator.",
    });
  }
  const unjoined = pool.machines.filter((machine) => !machine.status?.nodeRef);
  const nodes = unjoined.length > 0 ? [] : outstandingNodes(pool);
  const waitsFor =
    unjoined.length > 0
      ? `; ${counted(unjoined.length, "Machine")} never joined`
      : nodes.length > 0 &&
        `; it waits for ${listed(
          nodes.map((node) => node.name),
          1,
        )}`;
  const failing = ["ValidGeneratedPayload", "ReachedIgnitionEndpoint", "AllMachinesReady", "AllNodesHealthy"]
    .map((type) => conditionOf(pool.object, type))
    // A failing ValidGeneratedPayload has an empty status, not "False".
    .filter((condition) => condition && condition.status !== "True");
  const isDraining = nodes.some((node) => isBeingDeleted(node) || isInFlight(node));
  const lacksNewNodes =
    unjoined.length > 0 || (!isDraining && failing.some((each) => each?.type !== "AllNodesHealthy"));
  const hasFailed = pool.machines.some((machine) => machine.status?.phase === "Failed");
  return stuck({
    severity: hasFailed ? "critical" : "warning",
    trait: "no progress",
    says: `has made no progress for ${stall.length}${waitsFor || ""}`,
    nodes,
    evidence: [
      ...evidence,
      ...evidenceOf(pool, failing),
      ...readinessEvidence(nodes),
      ...daemonEvidence(nodes),
    ],
    ...(lacksNewNodes ? { remedy: FOLLOW_NEW_MACHINES } : stallAdvice(nodes, cluster)),
  });
}

export function updateOfNodePool(pool: NodePool, requested: string | null, cluster: Cluster): Update {
  if (
    pool.object.metadata.deletionTimestamp ??
    cluster.controlPlane?.hostedCluster?.metadata.deletionTimestamp
  )
    return { phase: "settled", nodesAreSettled: pool.nodes.length === 0 };
  const failure =
    failedInPlace(pool) ?? (awaitsInPlaceUpdate(pool) ? deadUpgradePods(pool, cluster) : undefined);
  if (failure) return stuck(failure);

  const isMoving =
    updatingConditions(pool).some(({ status }) => status === "True") ||
    awaitsInPlaceUpdate(pool) ||
    hasOldMachines(pool);
  if (isPaused(pool, cluster)) return pausedUpdate(pool, requested, !isMoving);
  const refusal = refusalOf(pool, requested, cluster);
  if (refusal) {
    const phase = refusal.severity === "info" ? "rolling" : "stuck";
    return { phase, nodesAreSettled: !isMoving, blockage: refusal };
  }
  const down = longDown(pool.nodes, cluster);
  if (down) return stuck(down);
  // The operator may not have seen a new request yet.
  const isRequested =
    requested !== null &&
    requested !== pool.version &&
    conditionOf(pool.object, "ValidReleaseImage")?.status !== "False";
  return isMoving || isRequested ? rollingUpdate(pool, requested, cluster) : SETTLED;
}

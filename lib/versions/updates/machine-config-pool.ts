import type { Evidence } from "@/lib/fleet/check";
import type { Cluster, ClusterNode, MachineConfigPool } from "@/lib/fleet/cluster";
import { counted, listed } from "@/lib/fleet/wording";
import { conditionOf, isTrue } from "@/lib/kube/conditions";
import { ANNOTATION } from "@/lib/kube/well-known";
import { minorIndex } from "@/lib/release/version";
import { controlPlaneTarget, releaseOfConfig, releaseOfNode, renderedConfig } from "../declared";
import { annotationOf, foreignKind } from "../node-os";
import {
  type Blockage,
  conditionEvidence,
  daemonEvidence,
  isDegraded,
  isInFlight,
  movesOf,
  SETTLED,
  stallSince,
  stuck,
  type Update,
} from "./update";

const REQUIRED_FOR_UPGRADE = "operator.machineconfiguration.openshift.io/required-for-upgrade";

const CAUSES = [
  {
    pattern: /expected target osImageURL/,
    says: "booted another OS image than the configured one",
    remedy:
      "Waiting will not help. Read the machine-config-daemon's log on the node to learn why it did not boot the configured image. Then rebase the node onto that image, or replace it.",
  },
  {
    pattern: /rendered-[^"\s]+\\*"? not found|missing MachineConfig/,
    says: "cannot find the rendered MachineConfig in use",
    remedy:
      "Waiting will not help. After an install this means that the bootstrap and the cluster rendered different configurations: compare /etc/mcs-machine-config-content.json on the node with the pool's rendered MachineConfig, and remove the difference.",
  },
  {
    pattern: /podman pull|Error: initializing source/,
    says: "cannot pull an image of the update",
    remedy:
      "Check the node's way to the registry: DNS, proxy, mirrors and the pull secret. The daemon retries by itself.",
  },
  {
    pattern: /failed to drain/,
    says: "cannot be drained",
    command: "oc get poddisruptionbudgets -A",
    remedy:
      "Find the pod that cannot be evicted in the machine-config-controller's log. It is usually held by a PodDisruptionBudget that allows no disruption. The update goes on by itself once the pod can move.",
  },
];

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

function namesOf(nodes: ClusterNode[]): string {
  return nodes.length > 2 ? counted(nodes.length, "node") : listed(nodes.map((node) => node.name));
}

function degradation(pool: MachineConfigPool): Blockage | undefined {
  const nodes = pool.nodes.filter(isDegraded);
  const types = ["NodeDegraded", "RenderDegraded", "Degraded"].filter((type) => isTrue(pool.object, type));
  if (nodes.length === 0 && types.length === 0) return undefined;
  const reasons = nodes.map((node) => annotationOf(node, ANNOTATION.machineConfigReason) ?? "");
  const cause = CAUSES.find(
    ({ pattern }) => nodes.length > 0 && reasons.every((reason) => pattern.test(reason)),
  );
  const unrendered = types.includes("RenderDegraded") ? ": its MachineConfigs cannot be rendered" : "";
  return {
    severity: "critical",
    says: `is degraded${nodes.length > 0 ? `: ${namesOf(nodes)} ${cause?.says ?? "failed to apply the configuration"}` : unrendered}`,
    nodes,
    // The pool's conditions only repeat its nodes' reasons.
    evidence: [
      ...daemonEvidence(nodes),
      ...poolEvidence(pool, nodes.length > 0 ? ["RenderDegraded"] : types.slice(0, 1)),
    ],
    command: cause?.command,
    remedy:
      cause?.remedy ??
      "Fix the cause that the pool or its nodes report; the machine-config operator retries by itself. Do not edit the nodes' currentConfig annotations, which hides the fault without mending it.",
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
  // A large pool rolls for hours. Only its nodes can say when the last one moved.
  if (!started || !cluster.capturedAt || (updatedMachineCount > 0 && moves.length === 0)) {
    return { phase: "rolling", nodesAreSettled: false, progressIsUnknown: true };
  }
  const rendered = renderedConfig(cluster, target)?.metadata.creationTimestamp;
  const stall = stallSince([started, rendered, ...moves], cluster, object.source);
  if (!stall) return { phase: "rolling", nodesAreSettled: false };

  const inFlight = pool.nodes.filter(isInFlight);
  // With no node in flight, the pool waits for unavailable ones, which use up its maxUnavailable.
  const unavailable = pool.nodes.filter(
    ({ node }) => node?.spec?.unschedulable || conditionOf(node, "Ready")?.status?.match(/False|Unknown/),
  );
  const nodes = inFlight.length > 0 ? inFlight : unavailable;
  return stuck({
    severity: "warning",
    suspected: pool.nodes.length === 0,
    says: `has made no progress for ${stall.length}, with ${updatedMachineCount} of ${counted(machineCount, "node")} updated${nodes.length > 0 ? `; it waits for ${namesOf(nodes)}` : ""}`,
    nodes,
    evidence: [stall.evidence, ...poolEvidence(pool, ["Updating"]), ...daemonEvidence(nodes)],
    remedy:
      "Look for a drain that a PodDisruptionBudget holds, a node that did not come back from its reboot, or cordoned and NotReady nodes that use up the pool's `maxUnavailable`.",
  });
}

export function updateOfMachineConfigPool(pool: MachineConfigPool, cluster: Cluster): Update {
  const blockage = degradation(pool) ?? strandedRhelWorkers(pool, cluster);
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
  const looksPaused = pool.object.partial === "table" && isPending && !isTrue(pool.object, "Updating");
  if (spec?.paused || looksPaused) return pausedUpdate(pool, cluster, isPending);
  // Updating stays True for as long as any node is cordoned or NotReady, even with nothing to update.
  const mayBeUpdating = isTrue(pool.object, "Updating") && status?.updatedMachineCount === undefined;
  return isPending || mayBeUpdating ? rollingUpdate(pool, cluster) : SETTLED;
}

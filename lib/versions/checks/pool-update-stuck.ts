import {
  type Check,
  type Command,
  fail,
  type Fault,
  type Gap,
  ownApiOf,
  pass,
  subjectOf,
  unknown,
} from "@/lib/cluster/check";
import type { Cluster, Pool } from "@/lib/cluster/cluster";
import { collectNodes, collectPools, gapOf, listMachines, showPool } from "@/lib/cluster/commands";
import { poolsNeed } from "@/lib/cluster/needs";
import { listed } from "@/lib/cluster/wording";
import { shell } from "@/lib/kube/shell";
import { judgePools, type VersionKnowledge } from "../judgement";
import { isOpenShift3 } from "../openshift-3/installation";
import { complaintsByPool, degradationOf, isOnlyLogged } from "../updates/degradation";
import { isInPlace } from "../updates/node-pool";
import { type Blockage, isDown, namesOf, STALL_MINUTES } from "../updates/update";

/** Where to look next, on the cluster's own API server. */
function closerLook({ nodes: [node], suspected, command }: Blockage, cluster: Cluster): Command[] {
  if (command) return [{ on: ownApiOf(cluster), text: command }];
  if (!node) return suspected ? [collectNodes(cluster)] : [];
  if (cluster.role === "hosted" || isDown(node))
    return [{ on: ownApiOf(cluster), text: shell`oc describe node ${node.name}` }];
  const daemon = "-n openshift-machine-config-operator -l k8s-app=machine-config-daemon";
  const text = `oc get pods ${daemon} ${shell`--field-selector ${`spec.nodeName=${node.name}`}`}`;
  return [{ on: ownApiOf(cluster), text }];
}

function commandsFor(pool: Pool, blockage: Blockage, cluster: Cluster): Command[] {
  const show = showPool(pool, cluster);
  if (blockage.severity === "info") return [show];
  return [
    show,
    ...(pool.kind === "NodePool" ? [listMachines(cluster)] : []),
    ...closerLook(blockage, cluster),
  ];
}

function proofOf(blockage: Blockage): Omit<Fault, "cause" | "summary" | "commands"> {
  return {
    trait: blockage.trait,
    severity: blockage.severity,
    confidence: blockage.suspected ? "suspected" : "confirmed",
    subjects: blockage.nodes.map(({ name }) => ({ kind: "Node", name })),
    remedy: blockage.remedy,
    evidence: blockage.evidence,
  };
}

function faultOf(pool: Pool, blockage: Blockage, cluster: Cluster): Fault {
  const proof = proofOf(blockage);
  return {
    ...proof,
    cause: pool.name,
    subjects: [subjectOf(pool.kind, pool.object), ...proof.subjects],
    summary: `Pool ${pool.name} ${blockage.says}.`,
    commands: commandsFor(pool, blockage, cluster),
  };
}

/** A fault has its pool's name for a cause where that is known, so it keeps its id when the pool is added. */
function faultsWithoutPool(cluster: Cluster): Fault[] {
  const collected = new Set<string | null>(cluster.pools.map(({ name }) => name));
  return [...complaintsByPool(cluster)].flatMap(([pool, complaints]) => {
    const blockage = collected.has(pool) ? undefined : degradationOf(complaints, cluster);
    if (!blockage) return [];
    const proof = proofOf({ ...blockage, suspected: isOnlyLogged(complaints) });
    const isStandalone = pool !== null && cluster.role !== "hosted";
    return {
      ...proof,
      cause: pool ?? "nodes in no pool",
      subjects: [...(isStandalone ? [{ kind: "MachineConfigPool", name: pool }] : []), ...proof.subjects],
      summary: `The machine config daemon is degraded${pool ? ` in pool ${pool}` : ""}: ${blockage.says}.`,
      commands: [...closerLook(blockage, cluster), collectPools(cluster)],
    };
  });
}

function untimedGap(pools: Pool[], cluster: Cluster): Gap {
  const down = pools.flatMap(({ nodes }) => nodes.filter(isDown));
  const unshown =
    down.length > 0
      ? `for how long ${namesOf(down)} ${down.length === 1 ? "has" : "have"} been down`
      : "when a node last moved";
  const missing = `An update of ${listed(pools.map((pool) => pool.name))} is under way, but nothing shows ${unshown}.`;
  // An update in place shows on the guest's Nodes alone.
  const needsNodes = pools.some((pool) => pool.kind === "NodePool" && isInPlace(pool));
  return gapOf(missing, needsNodes ? collectNodes(cluster) : collectPools(cluster));
}

export const poolUpdateStuck: Check<VersionKnowledge> = {
  id: "pool-update-stuck",
  title: "A pool's update is stuck",
  rule: `An update is stuck when it is degraded or has failed, when the operator refuses the pool, when no node has moved or one has been down for ${STALL_MINUTES} minutes before the capture, or when a pause blocks the cluster's upgrade.`,
  screen: "versions",
  needs: (cluster) => (isOpenShift3(cluster) ? [] : [poolsNeed(cluster)]),
  run(cluster, { catalogue }) {
    if (isOpenShift3(cluster)) return [];
    const pools = judgePools(cluster, catalogue);
    const outcomes = pools.map(({ pool, update: { blockage } }) =>
      blockage ? fail(faultOf(pool, blockage, cluster)) : pass,
    );
    const untimed = pools.filter(({ update }) => update.progressIsUnknown).map(({ pool }) => pool);
    return [
      ...outcomes,
      ...faultsWithoutPool(cluster).map(fail),
      ...(untimed.length > 0 ? [unknown(untimedGap(untimed, cluster))] : []),
    ];
  },
};

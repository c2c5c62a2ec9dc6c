// Nodes that went down for an update and did not come back.
import type { Cluster, ClusterNode, MachineConfigPool } from "@/lib/cluster/cluster";
import { duration } from "@/lib/cluster/wording";
import { conditionOf, minutesIn } from "@/lib/kube/conditions";
import { shell } from "@/lib/kube/shell";
import { REVIVE } from "./advice";
import {
  type Blockage,
  conditionEvidence,
  daemonEvidence,
  isDown,
  isInFlight,
  namesOf,
  readinessEvidence,
  STALL_MINUTES,
} from "./update";

/** The operators before machine-config take up to about this long. */
const OPERATORS_MINUTES = 120;

function minutesDown({ node }: ClusterNode, cluster: Cluster): number | null {
  return minutesIn(conditionOf(node, "Ready"), cluster.capturedAt);
}

const are = (nodes: ClusterNode[]): string => (nodes.length === 1 ? "is" : "are");

/** The rest of a pool may move on, but its update cannot end without them. */
export function longDown(candidates: ClusterNode[], cluster: Cluster): Blockage | undefined {
  const nodes = candidates.filter(
    (node) => isDown(node) && isInFlight(node) && (minutesDown(node, cluster) ?? 0) >= STALL_MINUTES,
  );
  if (nodes.length === 0) return undefined;
  const least = nodes.reduce((most, node) => Math.min(most, minutesDown(node, cluster) ?? 0), Infinity);
  return {
    severity: "warning",
    trait: "a node is down",
    says: `cannot finish its update: ${namesOf(nodes)} ${nodes.length === 1 ? "has" : "have"} been down for ${duration(least)}`,
    nodes,
    evidence: [...readinessEvidence(nodes), ...daemonEvidence(nodes)],
    remedy: REVIVE,
  };
}

/**
 * A table does not say how long a node has been down, and each is down while it reboots. It is suspect once the
 * cluster's update has taken longer than the nodes so far can explain, or has failed on this pool's operator.
 */
export function downInOverdueUpdate(pool: MachineConfigPool, cluster: Cluster): Blockage | undefined {
  const nodes = pool.nodes.filter((node) => isDown(node) && minutesDown(node, cluster) === null);
  const [version] = cluster.objects.ClusterVersion;
  const progressing = conditionOf(version, "Progressing");
  if (nodes.length === 0 || !version || progressing?.status !== "True") return undefined;
  const minutes = minutesIn(progressing, cluster.capturedAt);
  const explained = OPERATORS_MINUTES + STALL_MINUTES * ((pool.object.status?.updatedMachineCount ?? 0) + 1);
  const { message = "" } = progressing;
  const hasFailed =
    pool.name === "master" && message.startsWith("Unable to apply") && message.includes("machine-config");
  if ((minutes ?? 0) < explained && !hasFailed) return undefined;
  const age = minutes === null ? "that is failing" : `that began ${duration(minutes)} ago`;
  return {
    severity: "warning",
    suspected: true,
    trait: "a node is down",
    says: `seems to wait for ${namesOf(nodes)}, which ${are(nodes)} down in an update ${age}`,
    nodes,
    evidence: [
      ...readinessEvidence(nodes),
      ...conditionEvidence("ClusterVersion", progressing, version.source),
    ],
    remedy: `First see how long it has been down, since every node is down while it reboots. ${REVIVE}`,
    command: shell`oc describe node ${nodes[0]?.name ?? ""}`,
  };
}

import {
  asOneFault,
  type Check,
  type Fault,
  type Gap,
  outcomesOf,
  ownApiOf,
  qualifiedName,
  traitOf,
} from "@/lib/cluster/check";
import type { Cluster } from "@/lib/cluster/cluster";
import { collectKinds, gapOf } from "@/lib/cluster/commands";
import { counted, duration, listed } from "@/lib/cluster/wording";
import { type Block, blocksOf, mayBeHeld, PATIENCE_MINUTES } from "../drains/blocks";
import { type Drain, drainsOf } from "../drains/drains";
import { evidenceOf, remedyFor, showBudgets, subjectsOf } from "../drains/explain";
import { drainTimeoutOf, type Hold, seesEveryBudget } from "../drains/holds";
import { latentHolds } from "../drains/latent";

const CRITICAL_MINUTES = 60;
const MOST_IN_EVIDENCE = 5;

const nodesOf = (drains: Drain[]): string[] => drains.flatMap(({ node }) => node ?? []);

function wordsFor({ drains, pods, hold, confirmed }: Block): Pick<Fault, "summary" | "remedy"> {
  const minutes = drains[0]?.minutes;
  const nodes = listed(nodesOf(drains), 1);
  const waits = `${nodes ? `The drain of ${nodes}` : "A drain"} ${minutes ? `has waited ${duration(minutes)}` : "waits"}`;
  if (hold && pods.length === 0) {
    return {
      summary: `${waits}, perhaps for a pod that was not collected: ${hold.says}.`,
      remedy: `First see whether one of the budget's pods runs on the node. If so: ${remedyFor(hold)}`,
    };
  }
  const toEvict = `${waits} to evict ${listed(pods.map(qualifiedName), 1)}`;
  if (hold) return { summary: `${toEvict}: ${hold.says}.`, remedy: remedyFor(hold) };
  return {
    summary: `${toEvict}, which a PodDisruptionBudget ${confirmed ? "refuses" : "seems to refuse"}.`,
    remedy:
      "Add the output of the command given, to see which budget it is and why it refuses. The drain goes on by itself once the budget allows one disruption.",
  };
}

function budgetsOf({ budgets }: Hold): string {
  return traitOf(budgets.map(({ metadata }) => metadata.name));
}

function blocking(block: Block, index: number, cluster: Cluster): Fault {
  const { drains, pods, hold, confirmed } = block;
  const isShown = index < MOST_IN_EVIDENCE;
  const { summary, remedy } = wordsFor(block);
  const timeout = drainTimeoutOf(cluster, nodesOf(drains));
  return {
    cause: "blocking",
    trait: `${hold ? budgetsOf(hold) : "a budget"} refuses an eviction`,
    severity: (drains[0]?.minutes ?? 0) >= CRITICAL_MINUTES ? "critical" : "warning",
    confidence: confirmed ? "confirmed" : "suspected",
    subjects: subjectsOf(hold, pods, nodesOf(drains)),
    summary,
    remedy: timeout
      ? `${remedy} Otherwise the node is deleted with the pod on it, once its NodePool's \`nodeDrainTimeout\` of ${timeout} has passed.`
      : remedy,
    evidence: isShown
      ? [
          ...(hold ? evidenceOf(hold) : []),
          ...drains.slice(0, MOST_IN_EVIDENCE).flatMap(({ evidence }) => evidence),
        ]
      : [],
    commands: isShown ? [showBudgets(cluster, (hold?.budgets[0].metadata ?? pods[0])?.namespace)] : [],
  };
}

function latent(hold: Hold, index: number, cluster: Cluster): Fault {
  const isSure = hold.lasting === "surely";
  const isShown = index < MOST_IN_EVIDENCE;
  const nodes = listed(hold.nodes, 1) || "a node that runs its pods";
  const pods = hold.pods.map(({ metadata }) => metadata);
  return {
    cause: "never-allows",
    trait: `${budgetsOf(hold)} never allows an eviction`,
    severity: "warning",
    confidence: isSure ? "confirmed" : "suspected",
    subjects: subjectsOf(hold, pods, hold.nodes),
    summary: `The next drain of ${nodes} ${isSure ? "will" : "may"} never finish: ${hold.says}.`,
    remedy: remedyFor(hold),
    evidence: isShown ? evidenceOf(hold) : [],
    commands: isShown ? [showBudgets(cluster, hold.budgets[0].metadata.namespace)] : [],
  };
}

/** The first gives the words. Suspects are not listed as subjects of a confirmed finding. */
function together(faults: Fault[]): Fault[] {
  const confirmed = faults.filter(({ confidence }) => confidence === "confirmed");
  const alike = confirmed.length > 0 ? confirmed : faults;
  const fault = asOneFault(alike);
  if (!fault) return [];
  const more = alike.length > 1 ? `, with ${counted(alike.length - 1, "more such case")}.` : ".";
  return [{ ...fault, summary: fault.summary.slice(0, -1) + more }];
}

/** For the drains whose budget is not known, since it may be in a namespace that was not collected. */
function unseenBudgets(cluster: Cluster, drains: Drain[], blocks: Block[]): Gap | undefined {
  const explained = new Set(blocks.flatMap((block) => (block.hold && block.pods[0] ? block.drains : [])));
  const open = drains.filter((drain) => mayBeHeld(drain) && !explained.has(drain));
  // For a pull, the needs say what was forbidden.
  if (open.length === 0 || seesEveryBudget(cluster) || cluster.coverage.PodDisruptionBudget === "forbidden")
    return undefined;
  return gapOf(
    `The drain of ${listed(nodesOf(open), 1) || "a node"} has not finished, and the PodDisruptionBudgets and Pods of some namespaces may not have been collected.`,
    collectKinds(["PodDisruptionBudget", "Pod"], ownApiOf(cluster)),
  );
}

/** Without a drain, input that never listed the budgets in full leaves nothing to ask about, and nothing to pass. */
function wereBudgetsSought({ coverage }: Cluster): boolean {
  return coverage.PodDisruptionBudget !== undefined;
}

export const drainBlocked: Check = {
  id: "drain-blocked",
  title: "A disruption budget blocks a drain",
  rule: `A drain evicts a running pod only if the one PodDisruptionBudget that selects it has a healthy pod to spare. A drain that has been refused for ${PATIENCE_MINUTES} minutes is blocked, and so will be any whose budget could never spare one.`,
  screen: "updates",
  needs(cluster) {
    if (drainsOf(cluster).length === 0) {
      if (!wereBudgetsSought(cluster)) return [];
      // A drain shows in its Node, so a pull that failed to list them has not seen that there is none.
      return cluster.pulled ? ["PodDisruptionBudget", "Node"] : ["PodDisruptionBudget"];
    }
    return [
      { kind: "PodDisruptionBudget", revision: 2 },
      { kind: "Pod", revision: 2 },
    ];
  },
  run(cluster) {
    const drains = drainsOf(cluster);
    const blocks = blocksOf(cluster, drains);
    const reported = new Set(blocks.flatMap(({ hold }) => hold?.budgets ?? []));
    const ahead = latentHolds(cluster)
      .filter(({ budgets }) => !reported.has(budgets[0]))
      .sort((a, b) => Number(b.lasting === "surely") - Number(a.lasting === "surely"));
    const faults = [
      ...together(blocks.map((block, index) => blocking(block, index, cluster))),
      ...together(ahead.map((hold, index) => latent(hold, index, cluster))),
    ];
    if (drains.length + faults.length === 0 && !wereBudgetsSought(cluster)) return [];
    return outcomesOf(faults, [unseenBudgets(cluster, drains, blocks)]);
  },
};

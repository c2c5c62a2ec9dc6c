import { type Check, type Evidence, type Fault, outcomesOf, subjectOf } from "@/lib/cluster/check";
import { groupBy } from "@/lib/cluster/group-by";
import { listed } from "@/lib/cluster/wording";
import {
  commandsOn,
  formatLabels,
  groupEvidence,
  missingPools,
  numaNeeds,
  poolKinds,
  SHOW_GROUPS,
  stateEvidence,
} from "../explain";
import { isReconciliationPaused, type NumaSetup, numaSetupOf } from "../node-groups";
import { type Problem, problemsOf, refusalOf } from "../validation";

function describe({ groups, text }: Problem): string {
  const indexes = listed(groups.map(({ index }) => String(index)));
  return groups.length === 0
    ? text
    : `NUMA node ${groups.length === 1 ? "group" : "groups"} ${indexes} ${text}`;
}

function poolEvidence({ pools }: NumaSetup): Evidence[] {
  return pools.flatMap(({ kind, name, object }) => {
    const value = formatLabels(object?.metadata.labels).join("\n") || "none";
    return object ? [{ label: `${kind} ${name} metadata.labels`, value, source: object.source }] : [];
  });
}

function evidenceOf(setup: NumaSetup, first: Problem, all: Problem[]): Evidence[] {
  const { metadata, source } = first.operator ?? setup.operator;
  const groups = [...new Set(all.flatMap((problem) => problem.groups))];
  const bySelector = groups.some(({ spec }) => spec.machineConfigPoolSelector);
  return [
    ...(groups.length === 0
      ? [{ label: "NUMAResourcesOperator metadata.name", value: metadata.name, source }]
      : []),
    ...groups.map((group) => groupEvidence(setup, group)),
    ...(bySelector && ["no-pool", "shared-pool"].includes(first.rule) ? poolEvidence(setup) : []),
    ...stateEvidence(first.operator ?? setup.operator),
  ];
}

function consequence(problem: Problem, held: boolean): string {
  if (problem.operator) return "";
  if (problem.unchecked)
    return " The operator does not check this: it says Available and runs no exporter for the group.";
  return held
    ? " Reconciliation is paused; the operator will refuse this when it resumes."
    : " Until then the operator updates none of its node groups.";
}

function faultOf(setup: NumaSetup, first: Problem, all: Problem[]): Fault {
  const held = !first.operator && !first.unchecked && isReconciliationPaused(setup.operator);
  const operators = new Set(all.map((problem) => problem.operator ?? setup.operator));
  const more = all.length > 1 ? ` (and ${all.length - 1} more like it)` : "";
  return {
    cause: first.rule,
    trait: first.rule,
    severity: held ? "warning" : "critical",
    confidence: first.suspected ? "suspected" : "confirmed",
    subjects: [...operators].map((operator) => subjectOf("NUMAResourcesOperator", operator)),
    summary: `${describe(first)}${more}.`,
    remedy: first.remedy + consequence(first, held),
    evidence: evidenceOf(setup, first, all),
    commands: [
      ...commandsOn(setup, SHOW_GROUPS),
      ...(setup.hosted
        ? [{ on: "management" as const, text: "oc get nodepools.hypershift.openshift.io -A" }]
        : commandsOn(setup, "oc get machineconfigpools --show-labels")),
    ],
  };
}

/** The operator may know a rule, or a pool, that this snapshot does not. */
function unexplainedRefusal({ operator }: NumaSetup): Problem[] {
  const refusal = refusalOf(operator);
  if (!refusal || refusal.isAboutSeveralPools) return [];
  const text =
    "The NUMA Resources Operator refuses its node groups, for a reason that the collected objects do not show";
  return [
    {
      rule: "refused",
      groups: [],
      text,
      remedy: "Correct what its Degraded message names.",
      suspected: true,
    },
  ];
}

export const numaGroupInvalid: Check = {
  id: "numa-group-invalid",
  title: "A NUMA node group is invalid",
  rule: "Each node group needs either a poolName or a valid selector, leading to a real pool that no other group has. One invalid group stops the operator for all of them.",
  screen: "numa",
  needs: numaNeeds(poolKinds),
  run(cluster) {
    const setup = numaSetupOf(cluster);
    if (!setup) return [];
    const found = problemsOf(setup);
    const byRule = groupBy(found.length > 0 ? found : unexplainedRefusal(setup), (problem) => problem.rule);
    const faults = [...byRule.values()].map((all) => faultOf(setup, all[0], all));
    return outcomesOf(faults, [missingPools(setup)]);
  },
};

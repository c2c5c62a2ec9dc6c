import { type Check, type Fault, type Outcome, outcomesOf, subjectOf, traitOf } from "@/lib/cluster/check";
import { counted, listed } from "@/lib/cluster/wording";
import { assess, besideDeadlock, needsIn, type Side } from "../assess";
import { byCause, commandsFor, domainNoun, evidenceOf, MOST_PROVED, nameOf, usableDomains } from "../explain";
import type { Judgement } from "../judge";

function remedyOf(side: Side, first: Judgement): string {
  const noun = domainNoun(first.term.topologyKey);
  const more = `Make ${counted(first.workload.replicas - (first.domains ?? 0), `more ${noun}`)} usable: uncordon or add nodes, or fix the taint or selector that the evidence names.`;
  return side.name === "control plane"
    ? `${more} A HighlyAvailable control plane needs three zones on the management cluster.`
    : `${more} Or lower the replicas to ${first.domains}, or make the anti-affinity preferred instead of required.`;
}

function faultOf(side: Side, cause: string, first: Judgement, all: Judgement[]): Fault {
  const noun = domainNoun(first.term.topologyKey);
  const sum = `asks for ${counted(first.workload.replicas, "replica")}, one per ${noun}, but has ${usableDomains(first)}`;
  return {
    cause,
    trait: traitOf(all.map(({ workload }) => workload.object.metadata.name)),
    severity: "warning",
    confidence: "confirmed",
    subjects: all.map(({ workload }) => subjectOf(workload.kind, workload.object)),
    summary:
      all.length === 1
        ? `${nameOf(first)} ${sum}.`
        : `${listed(all.map(nameOf))} have more replicas than ${noun}s to run in: ${nameOf(first)} ${sum}.`,
    remedy: remedyOf(side, first),
    evidence: all.slice(0, MOST_PROVED).flatMap(evidenceOf),
    commands: commandsFor(side, all),
  };
}

function checkSide(side: Side): Outcome[] {
  const short = side.judgements.filter((judgement) => judgement.short);
  const faults = byCause(side, short).map(([cause, all]) => faultOf(side, cause, all[0], all));
  return outcomesOf(faults, [side.uncounted]);
}

export const replicasExceedDomains: Check = {
  id: "replicas-exceed-domains",
  title: "More replicas than zones or nodes",
  rule: "Required anti-affinity among a workload's own pods allows one in each zone or node. Replicas beyond the usable ones cannot be scheduled.",
  screen: "rollouts",
  needs: (cluster) =>
    assess(cluster).flatMap((side) =>
      side.judgements.length > 0 ? needsIn(side, ["Deployment", "Node"]) : [],
    ),
  run: (cluster) => besideDeadlock(cluster, checkSide),
};

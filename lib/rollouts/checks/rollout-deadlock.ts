import {
  asOneFault,
  type Check,
  type Fault,
  type Outcome,
  outcomesOf,
  qualifiedName,
  subjectOf,
  traitOf,
} from "@/lib/cluster/check";
import { groupBy } from "@/lib/cluster/group-by";
import { counted, listed } from "@/lib/cluster/wording";
import { antiAffinityOf } from "@/lib/kube/scheduling";
import { shell } from "@/lib/kube/shell";
import { antiAffinityNeeds, assess, type Side } from "../assess";
import {
  blockingPods,
  byCause,
  commandsFor,
  domainNoun,
  domainOfPod,
  evidenceOf,
  MOST_PROVED,
  nameOf,
  usableDomains,
} from "../explain";
import type { Hint } from "../hints";
import type { Judgement } from "../judge";
import { isNetworkBug, remedyOf } from "../remedy";

function obstacle(judgement: Judgement): string {
  const noun = domainNoun(judgement.term.topologyKey);
  const [pod, ...others] = blockingPods(judgement);
  if (!pod || judgement.domains === null) return `old pods appear to hold every usable ${noun}`;
  const held = others.length === 0 && judgement.domains === 1 ? domainOfPod(judgement, pod) : undefined;
  if (held !== undefined) return `old pod ${pod.metadata.name} holds ${held}, the only usable ${noun}`;
  const names = listed(
    [pod, ...others].map(({ metadata }) => metadata.name),
    2,
  );
  return `no ${noun} is free while ${names} ${others.length === 0 ? "runs" : "run"}`;
}

function summaryOf(first: Judgement, all: Judgement[]): string {
  const alike = all.filter(({ rollout }) => rollout === first.rollout);
  const names = listed(alike.map(nameOf));
  const example = alike.length > 1 ? nameOf(first) : "it";
  if (first.rollout === "stuck") {
    const later = all.length > alike.length ? ` (${all.length - alike.length} more will be)` : "";
    const subject = alike.length === 1 ? `The rollout of ${names} is` : `The rollouts of ${names} are`;
    return `${subject} stuck on anti-affinity${later}: ${obstacle(first)}.`;
  }
  const { replicas, rollingUpdate } = first.workload;
  const sum = `${counted(replicas, "replica")}, ${usableDomains(first)} and maxUnavailable ${rollingUpdate?.maxUnavailable.pods}`;
  return `The next rollout of ${names} will hang on anti-affinity: ${example} has ${sum}, so a new pod has nowhere to go.`;
}

function rank({ rollout, proven }: Judgement): number {
  return rollout === "stuck" ? (proven ? 0 : 1) : 2;
}

function faultOf(side: Side, cause: string, first: Judgement, all: Judgement[]): Fault {
  const bug = all.some((each) => isNetworkBug(side, each)) ? "OCPBUGS-39313" : undefined;
  return {
    cause,
    trait: bug ?? traitOf(all.map(({ workload }) => workload.object.metadata.name)),
    severity: first.rollout === "stuck" ? "critical" : "warning",
    confidence: first.proven ? "confirmed" : "suspected",
    subjects: all.map(({ workload }) => subjectOf(workload.kind, workload.object)),
    summary: summaryOf(first, all),
    remedy: remedyOf(side, all),
    evidence: all.slice(0, MOST_PROVED).flatMap(evidenceOf),
    commands: commandsFor(side, all),
    bug,
  };
}

function suspicionOf(side: Side, cause: string, hints: [Hint, ...Hint[]]): Fault {
  const [{ pod }] = hints;
  const subjects = new Map(
    hints.map(({ deployment, pod: { metadata } }) => {
      const subject = subjectOf(deployment ? "Deployment" : "Pod", {
        metadata: { ...metadata, name: deployment ?? metadata.name },
      });
      return [qualifiedName(subject), subject];
    }),
  );
  const names = listed([...subjects.values()].map(({ name }) => name));
  const { namespace } = pod.metadata;
  return {
    cause,
    trait: traitOf([...subjects.values()].map(({ name }) => name)),
    severity: "warning",
    confidence: "suspected",
    subjects: [...subjects.values()],
    summary: `The ${subjects.size === 1 ? `rollout of ${names} seems` : `rollouts of ${names} seem`} stuck on anti-affinity: the scheduler says that it keeps a new pod off every node that the pod may use.`,
    remedy:
      "Add the Deployment, its pods and the Nodes to settle it. If old pods hold every usable zone or node, raise `maxUnavailable` so that one goes first. If there are more replicas than zones or nodes, add one or lower the replicas.",
    evidence: hints.slice(0, MOST_PROVED).map((hint) => ({
      label: `Pod ${hint.pod.metadata.name} PodScheduled`,
      value: hint.message,
      source: hint.pod.source,
    })),
    commands: [
      { on: side.on, text: namespace ? shell`oc get pods -n ${namespace} -o wide` : "oc get pods -o wide" },
    ],
  };
}

function checkSide(side: Side): Outcome[] {
  const blocked = side.judgements
    .filter(({ rollout }) => rollout === "stuck" || rollout === "blocks")
    .sort((a, b) => rank(a) - rank(b));
  const faults = byCause(side, blocked).map(([cause, all]) => faultOf(side, cause, all[0], all));
  // With the pod's term it is the cause that the whole objects would give.
  const hinted = groupBy(
    side.hints,
    ({ pod }) => `${side.name} ${antiAffinityOf(pod.spec)[0]?.topologyKey ?? "unseen term"}`,
  );
  const suspicions = [...hinted].map(([cause, hints]) => suspicionOf(side, cause, hints));
  const merged = [...groupBy([...faults, ...suspicions], ({ cause }) => cause).values()].flatMap((signs) =>
    signs.length > 1 ? (asOneFault(signs) ?? []) : signs,
  );
  return outcomesOf(merged, [side.uncollected, side.uncounted]);
}

export const rolloutDeadlock: Check = {
  id: "rollout-deadlock",
  title: "Anti-affinity blocks a rollout",
  rule: "A rolling update keeps replicas minus maxUnavailable pods running, and a percentage rounds down. If those pods hold every zone or node that required anti-affinity allows, a new pod can never start.",
  screen: "rollouts",
  needs: (cluster) => assess(cluster).flatMap(antiAffinityNeeds),
  run: (cluster) => assess(cluster).flatMap(checkSide),
};

import {
  type Check,
  type Evidence,
  type Fault,
  type Outcome,
  outcomesOf,
  subjectOf,
  traitOf,
} from "@/lib/cluster/check";
import { groupBy } from "@/lib/cluster/group-by";
import { duration, listed } from "@/lib/cluster/wording";
import { shell } from "@/lib/kube/shell";
import { assess, besideDeadlock, needsIn, type Side } from "../assess";
import { MOST_PROVED } from "../explain";
import { describeCondition, describeObstacle, type Obstacle, type Stall } from "../stalls";

function remedyOf({ step, reason, pod, container }: Obstacle): string {
  switch (step) {
    case "create":
      return reason.includes("quota")
        ? "Raise the quota, or free what the message says is used up. A rolling update needs room for its surge pods as well."
        : "Correct what the API server's message names. The controller then makes the pods by itself.";
    case "schedule":
      return reason.includes("Insufficient")
        ? "Add a node that these pods may use, free that resource on one, or lower the pods' requests. The rollout then goes on by itself."
        : "Give the pods a node that meets what the scheduler's message names, or relax that rule. The rollout then goes on by itself.";
    case "pull":
      return "Check that the image exists, that the nodes reach its registry or mirror, and that the pull secret covers it.";
    case "start":
      return reason === "CrashLoopBackOff" && pod
        ? `Read why it ended: \`${shell`oc logs -n ${pod.metadata.namespace ?? "default"} ${pod.metadata.name} --previous`}${container ? shell` -c ${container}` : ""}\`. Correct that, or return to the template that worked.`
        : "The pod's events name what it waits for, often a Secret, a ConfigMap, a volume or its network. Supply that.";
    case "ready":
      return "The pod's events show which probe fails, and its log why. Correct that, or return to the template that worked.";
    case "unknown":
      return "Look at the newest ReplicaSet's pods and their events.";
  }
}

function evidenceOf({ workload: { object, replicas }, condition, obstacle }: Stall): Evidence[] {
  const { updatedReplicas = 0, availableReplicas = 0 } = object.status ?? {};
  const said = describeCondition(condition);
  return [
    {
      label: `Deployment ${object.metadata.name} status`,
      value: `${said}\n${updatedReplicas} of ${replicas} updated, ${availableReplicas} available`,
      source: object.source,
    },
    ...(obstacle.evidence && obstacle.evidence.value !== said ? [obstacle.evidence] : []),
  ];
}

/** Between two back-offs, a container that keeps crashing is seen running and not ready, or being started. */
const RESTARTING = ["CrashLoopBackOff", "RunContainerError", "PodInitializing", "not ready"];

/** Nodes are shared by every namespace. A quota, a pull secret or a missing Secret is one namespace's. */
function causeOf({ workload, obstacle: { step, reason } }: Stall): string {
  // Which resource a full node lacks changes as other pods come and go.
  if (step === "schedule") return `${step} ${reason.includes("Insufficient") ? "Insufficient" : reason}`;
  return `${RESTARTING.includes(reason) ? "run" : `${step} ${reason}`} ${workload.object.metadata.namespace}`;
}

function faultOf(side: Side, cause: string, all: [Stall, ...Stall[]]): Fault {
  const [{ workload, obstacle, minutes }] = all;
  const { namespace = "default", name } = workload.object.metadata;
  const names = listed(all.map((stall) => stall.workload.object.metadata.name));
  const since = minutes && all.length === 1 ? ` for ${duration(minutes)}` : "";
  const subject = all.length === 1 ? `The rollout of ${names} has` : `The rollouts of ${names} have`;
  const differ = all.some((stall) => stall.obstacle.reason !== obstacle.reason);
  const example = differ || (all.length > 1 && obstacle.container) ? `in ${name}, ` : "";
  return {
    cause: `${side.name} ${cause}`,
    trait: `${traitOf(all.map((stall) => stall.workload.object.metadata.name))} at the step "${obstacle.step}"`,
    severity: side.name === "control plane" ? "critical" : "warning",
    confidence: "confirmed",
    subjects: all.map((stall) => subjectOf("Deployment", stall.workload.object)),
    summary: `${subject} been stalled${since}: ${example}${describeObstacle(obstacle)}.`,
    remedy: remedyOf(obstacle),
    evidence: all.slice(0, MOST_PROVED).flatMap(evidenceOf),
    commands: [
      shell`oc get deployment -n ${namespace} ${name} -o yaml`,
      obstacle.pod
        ? shell`oc describe pod -n ${namespace} ${obstacle.pod.metadata.name}`
        : shell`oc get events -n ${namespace}`,
    ].map((text) => ({ on: side.on, text })),
  };
}

function checkSide(side: Side): Outcome[] {
  const faults = [...groupBy(side.stalls, causeOf)].map(([cause, all]) => faultOf(side, cause, all));
  return outcomesOf(faults, []);
}

export const rolloutStalled: Check = {
  id: "rollout-stalled",
  title: "A rollout has stalled",
  rule: "A Deployment that is past its progress deadline, or has been refused new pods for ten minutes, stays as it is until the cause is removed. Kubernetes does not roll it back.",
  screen: "rollouts",
  needs: (cluster) =>
    assess(cluster)
      .filter((side) => side.workloads > 0)
      .flatMap((side) => [
        ...needsIn(side, ["Deployment"]),
        // The first release kept no container's reason.
        ...(side.stalls.some(({ obstacle }) => obstacle.step === "unknown") ? needsIn(side, ["Pod"], 2) : []),
      ]),
  run: (cluster) => besideDeadlock(cluster, checkSide),
};

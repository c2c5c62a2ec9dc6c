import { type Check, type Fault, type Need, outcomesOf, ownApiOf, traitOf } from "@/lib/cluster/check";
import type { Cluster } from "@/lib/cluster/cluster";
import { gapOf } from "@/lib/cluster/commands";
import { listed } from "@/lib/cluster/wording";
import { shell } from "@/lib/kube/shell";
import type { Catalogue } from "@/lib/release/catalogue";
import { minorIndex } from "@/lib/release/version";
import { judgePools, type VersionKnowledge } from "@/lib/versions/judgement";
import { isOpenShift3 } from "@/lib/versions/openshift-3/installation";
import {
  type Age,
  ageOf,
  BLIP_MINUTES,
  forHowLong,
  hasLasted,
  isKnownToBeUnder,
  PATIENCE_MINUTES,
} from "../age";
import { type ControlPlane, controlPlaneOf, isBeingDeleted } from "../control-plane";
import {
  AILMENT_WORDS,
  collectOperators,
  hostedEvidence,
  isOnlyAHost,
  MOST_SHOWN,
  namesOf,
  operatorEvidence,
  operatorsNeed,
  overrideEvidence,
  showOperators,
  showStatus,
  statusNeeds,
} from "../explain";
import { type Ailment, operatorsNamedIn } from "../messages";
import { missedNodes } from "../missed-nodes";
import { stageOf } from "../operators";
import { progressOf } from "../progress";
import { type Holder, stoppageOf } from "../stoppage";
import { evidenceOf, type Stated, statedBy } from "../version-status";

interface Patient extends Holder {
  ailment: Ailment;
  age: Age;
  /** The cluster's Failing condition, if that is all that says so. */
  saidBy?: Stated;
}

/** The cluster is failing with no update under way. Its age is unknown if only Progressing says so. */
function failureOf(
  { status, update }: ControlPlane,
  cluster: Cluster,
): { condition: Stated; age: Age } | undefined {
  if (update || !status?.failing) return undefined;
  const { failing: condition, progressing } = status;
  return { condition, age: ageOf(condition === progressing ? undefined : condition, cluster) };
}

function patientsOf(controlPlane: ControlPlane, cluster: Cluster): Patient[] {
  const patients = new Map<string, Patient>();
  const failure = failureOf(controlPlane, cluster);
  for (const [name, ailment] of operatorsNamedIn(failure?.condition.message))
    if (failure && ailment)
      patients.set(name, { name, ailment, age: failure.age, saidBy: failure.condition });
  for (const operator of controlPlane.operators) {
    const { name, trouble } = operator;
    const named = patients.get(name);
    if (trouble) patients.set(name, { name, operator, ailment: trouble.ailment, age: trouble.age });
    else if (named) named.operator = operator;
  }
  return [...patients.values()];
}

function ailmentFault(ailment: Ailment, patients: Patient[], cluster: Cluster): Fault {
  // An operator whose own object is healthy may have recovered before the cluster noticed.
  const proven = patients.filter(
    ({ age, saidBy, operator }) => hasLasted(age, BLIP_MINUTES) && !(saidBy && operator),
  );
  const isLong = proven.some(({ age }) => hasLasted(age, PATIENCE_MINUTES.unavailable));
  const [shortest] = patients.map(({ age }) => age).sort((a, b) => (a.minutes ?? 0) - (b.minutes ?? 0));
  const alike = patients.every(({ age }) => age.minutes === shortest?.minutes);
  const length = shortest ? forHowLong({ ...shortest, isExact: shortest.isExact && alike }) : "";
  const isOne = patients.length === 1;
  const verb = length ? (isOne ? "has been" : "have been") : isOne ? "is" : "are";
  const who = `${isOne ? "operator" : "operators"} ${namesOf(patients)}`;
  const state = `${verb} ${length && ailment === "unavailable" ? ailment : AILMENT_WORDS[ailment]}${length}`;
  const isDisputed = patients.every(({ saidBy, operator }) => saidBy && operator);
  return {
    cause: ailment,
    trait: `${traitOf(patients.map(({ name }) => name))} ${ailment}`,
    severity: ailment === "unavailable" && isLong ? "critical" : "warning",
    confidence: proven.length > 0 ? "confirmed" : "suspected",
    subjects: patients.map(({ name }) => ({ kind: "ClusterOperator", name })),
    summary: isDisputed
      ? `The cluster is failing, and says that ${who} ${state}; ${isOne ? "it" : "they"} may just have recovered.`
      : `The ${who} ${state}.`,
    remedy:
      "Read each operator's message, and then the pods and nodes that it names. Several operators at once usually share a cause, such as a node that is down. Mend this before the next update, which would stop here.",
    evidence: [
      ...evidenceOf(...patients.map(({ saidBy }) => saidBy)),
      ...operatorEvidence(patients.filter(({ saidBy }) => !saidBy)),
      ...hostedEvidence(cluster),
    ],
    commands: [
      showOperators(
        patients.map(({ name }) => name),
        cluster,
      ),
    ],
  };
}

/** The cause that several operators share. A stuck pool names the nodes that it waits for by itself. */
function nodeFault(operators: Holder[], cluster: Cluster, catalogue: Catalogue): Fault | undefined {
  const blamed = new Set(
    judgePools(cluster, catalogue).flatMap(
      ({ update }) => update.blockage?.nodes.map(({ name }) => name) ?? [],
    ),
  );
  const nodes = missedNodes(
    cluster,
    operators.map(({ name }) => name),
  ).filter(({ name }) => !blamed.has(name));
  const [briefest] = nodes.toSorted((a, b) => (a.age.minutes ?? 0) - (b.age.minutes ?? 0));
  if (!briefest) return undefined;
  const isOne = nodes.length === 1;
  const length = forHowLong({ ...briefest.age, isExact: briefest.age.isExact && isOne });
  const verb = length ? (isOne ? "has been" : "have been") : isOne ? "is" : "are";
  const what = `${nodes.every(({ isMaster }) => isMaster) ? "control plane " : ""}${isOne ? "node" : "nodes"}`;
  const by = [...new Set(nodes.flatMap((node) => node.by))];
  return {
    cause: "node-down",
    trait: "a node is down",
    severity: "warning",
    confidence: hasLasted(briefest.age, PATIENCE_MINUTES.unavailable) ? "confirmed" : "suspected",
    subjects: nodes.map(({ name }) => ({ kind: "Node", name })),
    summary: `The ${what} ${namesOf(nodes)} ${verb} down${length}, and ${listed(by)} ${by.length === 1 ? "needs" : "need"} ${isOne ? "it" : "them"}.`,
    remedy:
      "Open the node's console, and find out whether it boots, has its network and starts its kubelet. Look for a pending certificate request too. The operators recover by themselves once it is Ready, or has been replaced.",
    evidence: evidenceOf(...nodes.slice(0, MOST_SHOWN).map(({ condition }) => condition)),
    commands: [{ on: ownApiOf(cluster), text: shell`oc describe node ${briefest.name}` }],
  };
}

/** For a failure that the cluster reports without naming an operator. */
function clusterFault(
  cause: string,
  { status }: ControlPlane,
  condition: Stated,
  age: Age,
  cluster: Cluster,
): Fault {
  const isDown = cause === "control-plane" && condition.type === "Available";
  const says =
    cause === "failing"
      ? "The cluster reports a failure"
      : `The hosted control plane reports that it is ${isDown ? "not available" : "degraded"}`;
  const length = forHowLong(age);
  const detail = condition.message?.split("\n")[0]?.slice(0, 160).replace(/\.$/, "") || condition.reason;
  return {
    cause,
    trait: `${condition.type} is ${condition.status}${condition.reason ? ` (${condition.reason})` : ""}`,
    severity: isDown && hasLasted(age, PATIENCE_MINUTES.unavailable) ? "critical" : "warning",
    confidence: hasLasted(age, BLIP_MINUTES) ? "confirmed" : "suspected",
    subjects: status ? [status.subject] : [],
    summary: `${says}${length && `, and has${length}`}${detail ? `: ${detail}` : ""}.`,
    remedy:
      "Mend what the condition names. The cluster retries by itself, and an update would stop at the same place.",
    evidence: [...(cause === "failing" ? evidenceOf(condition) : []), ...hostedEvidence(cluster)],
    commands: [showStatus(cluster)],
  };
}

/** A control plane is degraded whenever one of its Deployments rolls, so that is given longer. */
function hostedFault(controlPlane: ControlPlane, cluster: Cluster): Fault | undefined {
  const [available, degraded] = ["Available", "Degraded"].map((type) =>
    statedBy("HostedCluster", cluster.controlPlane?.hostedCluster, type),
  );
  const condition =
    available?.status === "False" ? available : degraded?.status === "True" ? degraded : undefined;
  const age = ageOf(condition, cluster);
  const limit = condition === available ? BLIP_MINUTES : PATIENCE_MINUTES.degraded;
  return condition && !isKnownToBeUnder(age, limit)
    ? clusterFault("control-plane", controlPlane, condition, age, cluster)
    : undefined;
}

function leftBehindFault(
  { operators, release, update, status }: ControlPlane,
  cluster: Cluster,
): Fault | undefined {
  const isBehind = (version: string): boolean =>
    update
      ? (minorIndex(update.from ?? "") ?? 0) - (minorIndex(version) ?? Infinity) > 1
      : version !== release;
  const left = operators.filter(
    ({ isPlatform, version }) => isPlatform && release && version && isBehind(version),
  );
  if (left.length === 0) return undefined;
  const versions = listed([...new Set(left.flatMap(({ version }) => version ?? []))]);
  return {
    cause: "left-behind",
    trait: `${traitOf(left.map(({ name }) => name))} left behind`,
    severity: "warning",
    confidence: status?.history[0]?.state === "Completed" ? "confirmed" : "suspected",
    subjects: left.map(({ name }) => ({ kind: "ClusterOperator", name })),
    summary: `The ${left.length === 1 ? "operator" : "operators"} ${namesOf(left)} ${left.length === 1 ? "was" : "were"} left at ${versions}, while the cluster is ${update ? "on its way to" : "at"} ${release}.`,
    remedy:
      "Look for an override in the ClusterVersion that leaves the operator unmanaged, and for its Deployment scaled to zero. If the release no longer has this operator, its ClusterOperator is a leftover.",
    evidence: [
      ...left.map(({ name, version, source }) => ({
        label: `ClusterOperator ${name} version`,
        value: version ?? "",
        source,
      })),
      ...overrideEvidence(cluster),
    ],
    commands: [
      showOperators(
        left.map(({ name }) => name),
        cluster,
      ),
      showStatus(cluster),
    ],
  };
}

/** What is too young or too vague for a finding, but not healthy. Only an update accounts for young trouble. */
function doubtOf(
  patients: Patient[],
  isMoving: boolean,
  controlPlane: ControlPlane,
  cluster: Cluster,
): string | undefined {
  if (failureOf(controlPlane, cluster) || (!isMoving && patients.length > 0))
    return `${patients.length > 0 ? namesOf(patients) : "The cluster"} turned unhealthy just before the capture, which often passes. Look again shortly.`;
  const undated = patients.filter(({ age }) => age.minutes === null);
  if (undated.length > 0)
    return `Nothing shows since when ${namesOf(undated)} ${undated.length === 1 ? "is" : "are"} unhealthy, which is common for a while in an update.`;
  const silent = isMoving ? [] : controlPlane.operators.filter(({ isUnknown }) => isUnknown);
  return silent.length > 0 ? `The Available condition of ${namesOf(silent)} is Unknown.` : undefined;
}

function needs(cluster: Cluster): Need[] {
  if (isOpenShift3(cluster) || isBeingDeleted(cluster) || isOnlyAHost(cluster)) return [];
  const lacking = statusNeeds(cluster);
  if (!cluster.controlPlane) return lacking.length > 0 ? lacking : [operatorsNeed(cluster)];
  // A management cluster relays the guest's word that its operators are well, which spares a login to every guest.
  const { status } = controlPlaneOf(cluster);
  const isRelayed =
    status?.verdict?.type === "ClusterVersionSucceeding" && status.verdict.status !== "Unknown";
  return isRelayed && cluster.objects.ClusterOperator.length === 0 ? [] : [operatorsNeed(cluster)];
}

export const operatorUnhealthy: Check<VersionKnowledge> = {
  id: "operator-unhealthy",
  title: "An operator is unhealthy",
  rule: `An operator that holds no update is at fault when it has been unavailable or degraded for ${BLIP_MINUTES} minutes, or was left on an earlier release. While an update moves, it may be unavailable for ${PATIENCE_MINUTES.unavailable} minutes and degraded for ${PATIENCE_MINUTES.degraded}.`,
  screen: "updates",
  needs,
  run(cluster, { catalogue }) {
    if (isOpenShift3(cluster) || isBeingDeleted(cluster) || isOnlyAHost(cluster)) return [];
    const controlPlane = controlPlaneOf(cluster);
    // Operators come up one by one. If that takes too long, it is the install that is stuck.
    if (controlPlane.update?.isInstall) return [];
    const stoppage = stoppageOf(cluster, catalogue);
    const holding = new Set(stoppage?.holders.map(({ name }) => name));
    const isMoving = progressOf(cluster, catalogue).state === "running";
    const patients = patientsOf(controlPlane, cluster).filter(({ name }) => !holding.has(name));
    const isPassing = ({ age, ailment, saidBy, operator }: Patient): boolean => {
      if (!isMoving || saidBy) return isKnownToBeUnder(age, BLIP_MINUTES);
      if (age.minutes !== null) return !hasLasted(age, PATIENCE_MINUTES[ailment]);
      // A table does not date it, but an update degrades the operators that it has reached as their nodes reboot.
      return Boolean(
        controlPlane.update && operator && stageOf(operator, controlPlane.release) !== "waiting",
      );
    };
    const lasting = patients.filter((each) => !isPassing(each));

    const failure = failureOf(controlPlane, cluster);
    const isUnexplained = failure && patients.length === 0 && !stoppage;
    const faults = [
      ...(["unavailable", "degraded"] as const).map((ailment) => {
        const alike = lasting.filter((each) => each.ailment === ailment);
        return alike.length > 0 ? ailmentFault(ailment, alike, cluster) : undefined;
      }),
      nodeFault([...(stoppage?.holders ?? []), ...lasting], cluster, catalogue),
      isUnexplained && !isKnownToBeUnder(failure.age, BLIP_MINUTES)
        ? clusterFault("failing", controlPlane, failure.condition, failure.age, cluster)
        : undefined,
      stoppage ? undefined : hostedFault(controlPlane, cluster),
      leftBehindFault(controlPlane, cluster),
    ].filter((fault) => fault !== undefined);

    const doubt = faults.length === 0 ? doubtOf(patients, isMoving, controlPlane, cluster) : undefined;
    return outcomesOf(faults, [doubt ? gapOf(doubt, collectOperators(cluster)) : undefined]);
  },
};

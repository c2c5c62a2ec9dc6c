import {
  type Check,
  type Evidence,
  fail,
  type Fault,
  type Gap,
  pass,
  subjectOf,
  traitOf,
  unknown,
} from "@/lib/cluster/check";
import type { Cluster } from "@/lib/cluster/cluster";
import { collectNodes, gapOf } from "@/lib/cluster/commands";
import { counted, duration, listed, utc } from "@/lib/cluster/wording";
import { minutesBetween } from "@/lib/kube/conditions";
import type { VersionKnowledge } from "@/lib/versions/judgement";
import { isOpenShift3 } from "@/lib/versions/openshift-3/installation";
import { BLIP_MINUTES, PATIENCE_MINUTES } from "../age";
import { type ControlPlane, controlPlaneOf, isBeingDeleted } from "../control-plane";
import {
  collectStatus,
  hostedEvidence,
  isOnlyAHost,
  operatorEvidence,
  overrideEvidence,
  showOperators,
  showStatus,
  statusNeeds,
} from "../explain";
import { becauseOf } from "../reason";
import { LIMIT_MINUTES, type Stoppage, stoppageOf, wantsNoWorkers } from "../stoppage";
import { evidenceOf } from "../version-status";

function summaryOf(stoppage: Stoppage, controlPlane: ControlPlane): string {
  const { update, status } = controlPlane;
  const target = update ? update.target : status?.refusal?.release;
  const what = update?.isInstall
    ? `The install${target ? ` of ${target}` : ""}`
    : `The update${target ? ` to ${target}` : ""}`;
  const stopped = stoppage.isConfirmed ? "has stopped" : "may have stopped";
  const verbs: Record<Stoppage["sign"], string> = {
    "no-workers": "cannot finish",
    failing: "is failing",
    held: stopped,
    refused: update ? stopped : "cannot start",
    slow: "is slower than expected",
    stalled: stopped,
  };
  const minutes = update?.age.minutes ?? 0;
  const when =
    minutes >= BLIP_MINUTES
      ? `, begun ${update?.age.isExact ? "" : "at least "}${duration(minutes)} before the capture,`
      : "";
  const because = becauseOf(stoppage, controlPlane);
  return `${what}${when} ${verbs[stoppage.sign]}${because && `: ${because}`}.`;
}

function remedyOf({ sign, emptyPools, holders, awaitedPools }: Stoppage): string {
  if (sign === "refused")
    return "Mend what the condition names, or take the request back: `oc adm upgrade --clear`, or for a hosted cluster the earlier `spec.release.image`. Do not force the update, which skips the check that protects the cluster.";
  if (emptyPools && wantsNoWorkers(emptyPools))
    return "Give the cluster workers: create a NodePool, or scale one up. Ingress, the console, monitoring and other operators run on them, and the cluster's version completes only once they do.";
  if (emptyPools)
    return "Find out why the NodePool's Machines do not join: its conditions show the first step that fails. The operators that run on workers then come up by themselves.";
  const start =
    awaitedPools.length > 0
      ? `Mend pool ${listed(awaitedPools)} first.${awaitedPools.includes("master") ? " Operators with a pod on each control plane node are degraded for as long as one of those is out." : ""}`
      : holders.length > 0
        ? "Read the message of each operator that holds it, and then the pods and nodes that the message names."
        : "Read the conditions, and the log of the cluster-version operator, for the step that it waits on.";
  return `${start} The cluster retries by itself. Do not force another update, or go back to the earlier release: neither clears the cause.`;
}

function courseEvidence(
  { status, update, operators }: ControlPlane,
  { lastMove, sign }: Stoppage,
  cluster: Cluster,
): Evidence[] {
  const source = status?.source ?? operators[0]?.source ?? "";
  const quiet = minutesBetween(lastMove, cluster.capturedAt);
  const lines = [
    `${update?.isInstall ? "install of" : `${update?.from ?? "an earlier release"} to`} ${update?.target ?? "a release that is not shown"}, not completed`,
    ...(update?.startedAt ? [`started ${utc(update.startedAt)}`] : []),
    ...(sign === "stalled" && lastMove && quiet !== null
      ? [`last sign of progress ${utc(lastMove)}, ${duration(quiet)} before the capture`]
      : []),
  ];
  const label = status ? `${status.subject.kind} history` : "The ClusterOperators' versions";
  return update ? [{ label, value: lines.join("\n"), source }] : [];
}

function faultOf(stoppage: Stoppage, controlPlane: ControlPlane, cluster: Cluster): Fault {
  const { status, update } = controlPlane;
  const { holders, emptyPools = [], isConfirmed } = stoppage;
  return {
    cause: "update",
    trait:
      holders.length > 0 && stoppage.sign !== "no-workers"
        ? `held by ${traitOf(holders.map(({ name }) => name))}`
        : stoppage.sign.replace("-", " "),
    severity: "critical",
    confidence: isConfirmed ? "confirmed" : "suspected",
    subjects: [
      status?.subject ?? { kind: "ClusterVersion", name: "version" },
      ...holders.map(({ name }) => ({ kind: "ClusterOperator", name })),
      ...emptyPools.map(({ object }) => subjectOf("NodePool", object)),
    ],
    summary: summaryOf(stoppage, controlPlane),
    remedy: remedyOf(stoppage),
    evidence: [
      ...evidenceOf(status?.refusal, ...(update ? [status?.failing, status?.progressing] : [])),
      ...emptyPools.map(({ name, object }) => ({
        label: `NodePool ${name}`,
        value: `wants ${object.spec?.replicas === undefined ? "nodes" : counted(object.spec.replicas, "node")}, has none`,
        source: object.source,
      })),
      ...operatorEvidence(holders),
      ...hostedEvidence(cluster),
      ...overrideEvidence(cluster),
      ...courseEvidence(controlPlane, stoppage, cluster),
    ],
    commands: [
      showStatus(cluster),
      ...(update
        ? [
            showOperators(
              holders.map(({ name }) => name),
              cluster,
            ),
          ]
        : []),
    ],
  };
}

/** Why a cluster that has not stopped cannot be called moving or settled either. */
function doubtOf({ status, update }: ControlPlane, cluster: Cluster): Gap | undefined {
  const gap = (missing: string): Gap => gapOf(missing, collectStatus(cluster));
  if (status?.refusal || (update && !update.isInstall && status?.failing))
    return gap(
      `The update has reported a failure for under ${BLIP_MINUTES} minutes, which often passes. Look again shortly.`,
    );
  if (statusNeeds(cluster).length > 0) return undefined;
  if (update?.age.minutes === null)
    return gap("An install or update is under way, but nothing shows for how long.");
  if (update && !update.age.isExact)
    return gapOf(
      "An install or update is under way, but nothing says when the input was collected. The Nodes' heartbeats would.",
      collectNodes(cluster.management ?? cluster),
    );
  return !update && !status?.history.length && (!status?.progressing || status.failing)
    ? gap("Nothing shows whether the cluster has completed its release.")
    : undefined;
}

export const clusterUpdateStuck: Check<VersionKnowledge> = {
  id: "cluster-update-stuck",
  title: "The cluster's install or update is stuck",
  rule: `An update is stuck when the cluster says that it is failing or refuses the release, when an operator whose turn it is has been unavailable for ${PATIENCE_MINUTES.unavailable} minutes or degraded for ${PATIENCE_MINUTES.degraded}, or when nothing has moved for ${LIMIT_MINUTES.quiet}. An install is given ${LIMIT_MINUTES.install} minutes.`,
  screen: "updates",
  needs: (cluster) => (isOpenShift3(cluster) || isOnlyAHost(cluster) ? [] : statusNeeds(cluster)),
  run(cluster, { catalogue }) {
    if (isOpenShift3(cluster) || isBeingDeleted(cluster) || isOnlyAHost(cluster)) return [];
    const controlPlane = controlPlaneOf(cluster);
    const stoppage = stoppageOf(cluster, catalogue);
    if (stoppage) return [fail(faultOf(stoppage, controlPlane, cluster))];
    const doubt = doubtOf(controlPlane, cluster);
    return [doubt ? unknown(doubt) : pass];
  },
};

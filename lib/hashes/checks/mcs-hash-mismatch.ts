import {
  type Check,
  fail,
  type Fault,
  pass,
  type Subject,
  subjectOf,
  traitOf,
  unknown,
} from "@/lib/cluster/check";
import type { Cluster } from "@/lib/cluster/cluster";
import { listed } from "@/lib/cluster/wording";
import type { BuildTable } from "@/lib/mcs-hash/builds";
import { confirmingCommands, gapOf, hostedClusterGap } from "../commands";
import { evidenceOf, failingFor, fieldsAtFault, whyUnexplained } from "../describe";
import { diagnose, type Diagnosis, GRACE_MINUTES } from "../diagnose";
import { type Failure, nodePoolsOf } from "../observe";
import type { Prediction } from "../recompute";
import { changedLines } from "../text-diff";

const IMPORT_MODE = "image.imageStreamImportMode";

function common(cluster: Cluster): Pick<Fault, "cause" | "severity" | "subjects" | "commands"> {
  const { name, namespace } = cluster;
  const hostedCluster: Subject = { kind: "HostedCluster", ...(namespace ? { namespace } : {}), name };
  const pools = nodePoolsOf(cluster).map((pool) => subjectOf("NodePool", pool.object));
  // One cause, so that the finding keeps its id when an added build comes to explain it.
  return {
    cause: "hashes",
    severity: "critical",
    subjects: [hostedCluster, ...pools],
    commands: confirmingCommands(cluster),
  };
}

/** OCPBUGS-50860 is the HyperShift Operator printing the empty field, not any difference in it. */
function isImportModeBug({ operator, controlPlane }: Prediction): boolean {
  const printsEmpty = (text: string | null): boolean => text?.includes('"imageStreamImportMode":""') ?? false;
  return printsEmpty(operator.text) && !printsEmpty(controlPlane.text);
}

function remedyFor(prediction: Prediction, fields: string[]): string {
  if (isImportModeBug(prediction) && fields.every((field) => field === IMPORT_MODE)) {
    return "Waiting will not help. Update the HyperShift Operator to v0.1.55 or later, and check that version with `skewscope preflight` first. Until then, do not scale down or replace nodes.";
  }
  return "Waiting will not help. Move the HyperShift Operator or the control plane to a build that agrees (`skewscope preflight` finds one), or take the setting out of `spec.configuration`. Until then, do not scale down or replace nodes.";
}

function explained(
  cluster: Cluster,
  diagnosis: Diagnosis,
  prediction: Prediction,
  confirmed: boolean,
): Fault {
  const { operator, controlPlane } = prediction;
  const fields = fieldsAtFault(prediction);
  const hashes = operator.hash && controlPlane.hash ? ` (${controlPlane.hash} != ${operator.hash})` : "";
  const effect =
    diagnosis.failures.length > 0
      ? "so new nodes cannot ignite"
      : "so nodes will fail to ignite whenever no cached payload hides it";
  const diff = {
    label: "The hashed texts differ (- control plane operator, + HyperShift Operator)",
    value:
      changedLines(controlPlane.text ?? "", operator.text ?? "") || "only in credentials, which are masked",
    source: diagnosis.declared?.source ?? "",
  };
  return {
    ...common(cluster),
    trait: traitOf(fields),
    confidence: confirmed ? "confirmed" : "suspected",
    summary: `The two operators of ${cluster.name} ${confirmed ? "" : "seem to "}hash ${listed(fields, 2)} differently${hashes}, ${effect}.`,
    remedy: confirmed
      ? remedyFor(prediction, fields)
      : `First compare the two hashes with the commands given. If they still differ after ${GRACE_MINUTES} minutes: ${remedyFor(prediction, fields).replace(/^W/, "w")}`,
    evidence: [diff, ...evidenceOf(diagnosis)],
    ...(isImportModeBug(prediction) && { bug: "OCPBUGS-50860" }),
  };
}

function unexplained(cluster: Cluster, diagnosis: Diagnosis, failure: Failure): Fault {
  const hashes = `${failure.controlPlane || "nothing"} != ${failure.operator}`;
  return {
    ...common(cluster),
    trait: "no known build explains it",
    confidence: "confirmed",
    summary: `New nodes of ${cluster.name} have been unable to ignite for ${failingFor(failure)} (${hashes}), and ${whyUnexplained(diagnosis)}.`,
    remedy:
      "This has lasted too long to be an edit settling. Read both operators' logs for an error that stops one from writing its hash. If there is none, add their commits with `skewscope builds add` to see which field they disagree on. If either was just updated, roll it back. Until then, do not scale down or replace nodes.",
    evidence: evidenceOf(diagnosis),
  };
}

/** `oc adm inspect` on a control plane's namespace collects the hash, but nothing that names its cluster. */
function holdsUnclaimedHash({ objects }: Cluster): boolean {
  return objects.ConfigMap.some(({ data }) => data?.["configuration-hash"] !== undefined);
}

export const mcsHashMismatch: Check<{ builds: BuildTable }> = {
  id: "mcs-hash-mismatch",
  title: "The operators hash the configuration differently",
  rule: "The ignition server gives a node its payload only if the HyperShift Operator and the control plane operator computed the same hash of spec.configuration. Builds that encode it differently never do.",
  screen: "hashes",
  // Either of two objects gives the configuration, and several name each build, so `run` says what is lacking.
  needs: () => [],
  run(cluster, { builds }) {
    if (cluster.role !== "hosted") return holdsUnclaimedHash(cluster) ? [unknown(hostedClusterGap)] : [];
    const diagnosis = diagnose(cluster, builds);
    const { verdict, failures } = diagnosis;
    switch (verdict.state) {
      case "unused":
        return [];
      case "agree":
      case "stale":
        return [pass];
      case "mismatch":
        return [fail(explained(cluster, diagnosis, verdict.prediction, verdict.confirmed))];
      case "unexplained":
        // While it is young, mcs-hash-stale reports it.
        return verdict.settled && failures[0] ? [fail(unexplained(cluster, diagnosis, failures[0]))] : [];
      case "unknown":
        return [unknown(gapOf(cluster, diagnosis))];
    }
  },
};

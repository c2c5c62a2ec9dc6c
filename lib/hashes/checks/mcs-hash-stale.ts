import { type Check, fail, type Fault, pass, type Subject, unknown } from "@/lib/fleet/check";
import type { Cluster } from "@/lib/fleet/cluster";
import { conditionOf } from "@/lib/kube/conditions";
import type { BuildTable } from "@/lib/mcs-hash/builds";
import {
  configMapGap,
  confirmingCommands,
  evidenceOf,
  failingFor,
  gapOf,
  whyNoHash,
  whyUnexplained,
} from "../describe";
import { diagnose, type Diagnosis, GRACE_MINUTES, neverRefreshesToken } from "../diagnose";
import { isPaused, type Observed } from "../observe";
import { areEqual, recompute } from "../recompute";

type Outlook = Pick<Fault, "remedy" | "bug"> & { clause: string };

function subjectsOf(cluster: Cluster, holders: Observed[]): Subject[] {
  const namespace = cluster.controlPlane?.namespace;
  return holders.map(({ kind, name }) => ({ kind, ...(namespace ? { namespace } : {}), name }));
}

function isCopyBehind({ declared, copied, operator }: Diagnosis): boolean {
  const [build] = operator.builds;
  return Boolean(
    declared && copied && build && !areEqual(recompute(declared, build), recompute(copied, build)),
  );
}

/** What keeps the control plane operator from writing the new hash, if that can be seen. */
function controlPlaneObstacle(cluster: Cluster, diagnosis: Diagnosis): Outlook | undefined {
  const { hostedCluster, hostedControlPlane, objects } = cluster.controlPlane ?? {};
  if ([hostedCluster, hostedControlPlane].some((each) => isPaused(each?.spec?.pausedUntil, cluster))) {
    return {
      clause: "it cannot clear while the cluster is paused",
      remedy: "Remove `spec.pausedUntil` from the HostedCluster when that is safe, or undo the edit.",
    };
  }
  const deployment = objects?.Deployment.find(({ metadata }) => metadata.name === "control-plane-operator");
  if (deployment?.spec?.replicas === 0 || conditionOf(deployment, "Available")?.status === "False") {
    return {
      clause: "it cannot clear while the control plane operator is down",
      remedy: "Bring Deployment `control-plane-operator` back up. It then rewrites the ConfigMap.",
    };
  }
  if (diagnosis.settled && isCopyBehind(diagnosis)) {
    return {
      clause: "it cannot clear until the edit reaches the HostedControlPlane",
      remedy:
        "The HyperShift Operator has not copied the configuration. Read the HostedCluster's `ReconciliationSucceeded` condition and that operator's log.",
    };
  }
  return undefined;
}

function outlookOf(cluster: Cluster, diagnosis: Diagnosis, holder: Observed): Outlook {
  if (holder.kind === "Secret" && neverRefreshesToken(diagnosis.operator)) {
    return {
      clause: "it will not clear, because this operator never refreshes it",
      remedy:
        "Update the HyperShift Operator to v0.1.32 or later, which rewrites the hash on every reconcile.",
      bug: "OCPBUGS-33377",
    };
  }
  const obstacle = holder.kind === "ConfigMap" ? controlPlaneObstacle(cluster, diagnosis) : undefined;
  if (obstacle) return obstacle;
  const writer = holder.kind === "ConfigMap" ? "control plane operator" : "HyperShift Operator";
  const investigate = `read the ${writer}'s log for the error that stops it before it writes the hash.`;
  return diagnosis.settled
    ? {
        clause: "it should have cleared by now",
        remedy: `The two builds agree on this configuration, so do not change versions. Instead, ${investigate}`,
      }
    : {
        clause: `it should clear when the ${writer} catches up`,
        remedy: `Wait: the two builds agree on this configuration. If it lasts over ${GRACE_MINUTES} minutes, ${investigate}`,
      };
}

type Wording = Pick<Fault, "summary" | "remedy" | "confidence" | "bug">;

function behind(cluster: Cluster, diagnosis: Diagnosis, holder: Observed): Wording {
  const { clause, ...outlook } = outlookOf(cluster, diagnosis, holder);
  const [failure] = diagnosis.failures;
  const age = failure ? `has blocked new nodes for ${failingFor(failure)}` : "no NodePool reports it yet";
  const expected = diagnosis.predictions[0]?.operator.hash;
  return {
    ...outlook,
    confidence:
      diagnosis.operator.reproduced || diagnosis.controlPlane.reproduced ? "confirmed" : "suspected",
    summary: `${holder.kind} ${holder.name} of ${cluster.name} holds ${holder.hash || "no hash"} instead of ${expected}, and ${age}; ${clause}.`,
  };
}

function caughtUp(cluster: Cluster, { failures: [failure] }: Diagnosis): Wording {
  return {
    confidence: "suspected",
    summary: `The hashes of ${cluster.name} agree again, but NodePool ${failure?.pool.name} has reported a difference for ${failingFor(failure)}; it should clear on the ignition server's next try.`,
    remedy: "Collect the NodePool again. If the condition stays, read the ignition server's log.",
  };
}

function undecided(cluster: Cluster, diagnosis: Diagnosis): Wording {
  const {
    failures: [failure],
    operator,
    controlPlane,
  } = diagnosis;
  const written = failure?.controlPlane ?? controlPlane.observed[0]?.hash;
  const wanted = failure?.operator ?? operator.observed.find(({ hash }) => hash !== written)?.hash;
  return {
    confidence: "suspected",
    summary: `The two hashes of ${cluster.name} have differed for ${failingFor(failure)} (${written || "nothing"} != ${wanted}), and ${whyUnexplained(diagnosis)}; it is too early to tell whether this will clear.`,
    remedy: `After an edit this clears by itself. Collect again after ${GRACE_MINUTES} minutes: if it is still there, the operators probably disagree for good.`,
  };
}

function whyUnchecked({ controlPlane, declared }: Diagnosis): string {
  return controlPlane.observed[0] && declared
    ? `The stored hash cannot be checked, because ${whyNoHash(declared)}.`
    : "The hash in ConfigMap machine-config-server was not collected.";
}

export const mcsHashStale: Check<{ builds: BuildTable }> = {
  id: "mcs-hash-stale",
  title: "A stored configuration hash is behind",
  rule: "After spec.configuration is edited, each operator rewrites its hash. Until both have, the ignition server gives new nodes no payload.",
  screen: "hashes",
  run(cluster, { builds }) {
    if (cluster.role !== "hosted") return [];
    const diagnosis = diagnose(cluster, builds);
    const { verdict, operator, controlPlane } = diagnosis;
    const report = (holders: Observed[], wording: Wording): Fault => ({
      cause: "hashes",
      severity: "warning",
      subjects: subjectsOf(cluster, holders),
      evidence: evidenceOf(diagnosis),
      commands: confirmingCommands(cluster),
      ...wording,
    });
    switch (verdict.state) {
      case "unused":
      case "mismatch":
        return [];
      case "stale": {
        const [holder] = verdict.lagging;
        if (!holder) return [fail(report(operator.observed, caughtUp(cluster, diagnosis)))];
        return [fail(report(verdict.lagging, behind(cluster, diagnosis, holder)))];
      }
      case "unexplained": {
        const holders = [...controlPlane.observed, ...operator.observed];
        return verdict.settled ? [] : [fail(report(holders, undecided(cluster, diagnosis)))];
      }
      case "agree":
        if (controlPlane.reproduced || (controlPlane.observed[0] && operator.observed[0])) return [pass];
        return [unknown(configMapGap(cluster, whyUnchecked(diagnosis)))];
      case "unknown":
        return [unknown(gapOf(cluster, diagnosis))];
    }
  },
};

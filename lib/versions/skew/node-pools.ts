// Holds a NodePool's release against its control plane's.
import { type Fault, subjectOf } from "@/lib/cluster/check";
import type { Cluster, NodePool } from "@/lib/cluster/cluster";
import { showPool } from "@/lib/cluster/commands";
import { conditionOf } from "@/lib/kube/conditions";
import { minorIndex, minorName, parseVersion } from "@/lib/release/version";
import { controlPlaneRelease, controlPlaneTarget } from "../declared";
import type { JudgedPool } from "../judgement";
import { conditionEvidence } from "../updates/update";
import { controlPlaneEvidence, newestControlPlaneRelease, NODE_POOL_SKEW } from "./policy";

export type Verdict = Pick<Fault, "trait" | "severity" | "summary" | "remedy">;

function aheadOfControlPlane(pool: NodePool, version: string, cluster: Cluster): Verdict | undefined {
  const newest = newestControlPlaneRelease(cluster) ?? "";
  const minors = (minorIndex(version) ?? NaN) - (minorIndex(newest) ?? NaN);
  const patches = (parseVersion(version)?.patch ?? NaN) - (parseVersion(newest)?.patch ?? NaN);
  if (!(minors > 0 || (minors === 0 && patches > 0))) return undefined;
  // Operators before 4.21 accept a newer patch. Later ones say that they do not, in this condition.
  const isRefused = minors > 0 || conditionOf(pool.object, "SupportedVersionSkew")?.status === "False";
  return {
    trait: "a NodePool is ahead",
    severity: isRefused ? "critical" : "info",
    summary: `${pool.name} ${version === pool.version ? "is at" : "asks for"} ${version}, ahead of its control plane at ${newest}${isRefused ? "" : ", which operators from 4.21 on do not support"}.`,
    remedy: `Update the hosted cluster to ${version} or later first. A pool that has not moved yet can be set back instead.`,
  };
}

function behindControlPlane({ pool, requested, update }: JudgedPool, cluster: Cluster): Verdict | undefined {
  const release = controlPlaneRelease(cluster);
  const controlPlane = minorIndex(release ?? "") ?? NaN;
  const lagOf = (version: string | null): number => controlPlane - (minorIndex(version ?? "") ?? NaN);
  const version = pool.version ?? requested;
  const lag = lagOf(version);
  if (!(lag >= NODE_POOL_SKEW)) return undefined;
  const where = `${pool.name} is at ${version}, ${lag} minors behind its control plane at ${release}`;
  if (update.phase === "rolling" && lagOf(requested) < lag && lagOf(requested) <= NODE_POOL_SKEW) {
    return {
      trait: "a NodePool is behind",
      severity: "info",
      summary: `${where}, and is updating to ${requested}.`,
      remedy: "Let the update finish before you upgrade the control plane.",
    };
  }
  return lag === NODE_POOL_SKEW
    ? {
        trait: "a NodePool is at the limit",
        severity: "info",
        summary: `${where}, which is the limit.`,
        remedy: "Update the pool before the control plane's next minor upgrade.",
      }
    : {
        trait: "a NodePool is behind",
        severity: "critical",
        summary: `${where}; at most ${NODE_POOL_SKEW} are supported.`,
        remedy: `Update the pool to ${minorName(controlPlane - NODE_POOL_SKEW)} or later, and leave the control plane where it is until then.`,
      };
}

function refusedByOperator(pool: NodePool, cluster: Cluster): Verdict | undefined {
  // During an upgrade the operator still compares with the release that the control plane is leaving.
  if (conditionOf(pool.object, "SupportedVersionSkew")?.status !== "False" || controlPlaneTarget(cluster))
    return undefined;
  return {
    trait: "the operator refuses a NodePool's version",
    severity: "critical",
    summary: `The HyperShift operator reports the version of ${pool.name} as unsupported by its control plane.`,
    remedy: "Bring the pool into the range that the condition names.",
  };
}

export function nodePoolFault(judged: JudgedPool, cluster: Cluster): Fault | undefined {
  const { pool, requested } = judged;
  if (pool.kind !== "NodePool" || pool.object.metadata.deletionTimestamp) return undefined;
  const verdict =
    aheadOfControlPlane(pool, requested ?? pool.version ?? "", cluster) ??
    behindControlPlane(judged, cluster) ??
    refusedByOperator(pool, cluster);
  if (!verdict) return undefined;
  const { source } = pool.object;
  const refusals = ["SupportedVersionSkew", "ValidReleaseImage"]
    .map((type) => conditionOf(pool.object, type))
    .filter((condition) => condition?.status === "False");
  return {
    ...verdict,
    cause: pool.name,
    confidence: "confirmed",
    subjects: [subjectOf("NodePool", pool.object)],
    evidence: [
      {
        label: `NodePool ${pool.name}`,
        value: `requested: ${requested ?? "unknown"}\nreported: ${pool.version ?? "nothing yet"}`,
        source,
      },
      ...(cluster.version ? [controlPlaneEvidence(cluster)] : []),
      ...refusals.flatMap((condition) => conditionEvidence(pool.name, condition, source)),
    ],
    commands: [showPool(pool, cluster)],
  };
}

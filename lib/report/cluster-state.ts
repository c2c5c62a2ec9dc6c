// What history keeps of one cluster in one report.
import { type Finding, qualifiedName, type Unknown } from "@/lib/cluster/check";
import { groupBy } from "@/lib/cluster/group-by";
import { compareVersions } from "@/lib/release/version";
import type { Report, ReportCluster } from "./report";

export type FindingHeadline = Pick<Finding, "id" | "check" | "causeId" | "severity" | "summary">;

export interface FindingSummary extends FindingHeadline {
  /** An older release kept neither this nor `atFault`, the number of its subjects. */
  confidence?: Finding["confidence"];
  atFault?: number;
  /** The cluster's pools that are among its subjects. */
  pools: string[];
  /** The Deployments and StatefulSets among them, as `namespace/name`. */
  workloads?: string[];
  /** It was found in a pull that failed on some kind, and may go by another id once that is read again. */
  isPartial?: true;
}

export interface ClusterState extends Pick<ReportCluster, "workloads"> {
  version: string | null;
  operator: string | null;
  pools: Pick<ReportCluster["pools"][number], "name" | "version">[];
  /** The worst first. */
  findings: FindingSummary[];
  /** The checks that ran with all that they need, whatever they found. */
  decided: string[];
  /** The checks that lacked something. */
  undecided: string[];
}

function stateOf(cluster: ReportCluster, findings: Finding[], unknowns: Unknown[]): ClusterState {
  const undecided = new Set(unknowns.map(({ check }) => check));
  const fired = findings.map(({ check }) => check).filter((check) => !undecided.has(check));
  const isPool = (subject: Finding["subjects"][number]): boolean =>
    cluster.pools.some(({ kind, name }) => kind === subject.kind && name === subject.name);
  const isPull = cluster.workloads === undefined;
  const coverage = [cluster.coverage, cluster.controlPlaneCoverage ?? {}].flatMap(Object.values);
  const isPartial = (isPull && coverage.includes("unreadable")) || undefined;
  return {
    version: cluster.version,
    operator: cluster.controlPlane?.operator ?? null,
    pools: cluster.pools.map(({ name, version }) => ({ name, version })),
    workloads: cluster.workloads,
    findings: findings.map(({ id, check, causeId, severity, confidence, summary, subjects }) => ({
      id,
      check,
      causeId,
      severity,
      confidence,
      atFault: subjects.length,
      summary,
      pools: subjects.filter(isPool).map(({ name }) => name),
      workloads: subjects
        .filter(({ kind }) => kind === "Deployment" || kind === "StatefulSet")
        .map(qualifiedName),
      isPartial,
    })),
    decided: [...new Set([...cluster.passed, ...fired])],
    undecided: [...undecided],
  };
}

export interface ClusterWithState {
  cluster: ReportCluster;
  state: ClusterState;
}

export function statesOf(report: Report): ClusterWithState[] {
  const findings = groupBy(report.findings, (finding) => finding.cluster);
  const unknowns = groupBy(report.unknowns, (unknown) => unknown.cluster);
  return report.clusters.map((cluster) => ({
    cluster,
    state: stateOf(cluster, findings.get(cluster.key) ?? [], unknowns.get(cluster.key) ?? []),
  }));
}

/**
 * What a state says of a finding from another time. Being absent is not enough to be "clear":
 * its check must have had all that it needs, and have seen a pool, and every workload, that was at fault.
 */
export function statusIn(
  state: ClusterState,
  finding: Pick<FindingSummary, "id" | "check" | "pools" | "workloads" | "isPartial">,
): "open" | "clear" | "not-collected" {
  if (state.findings.some(({ id }) => id === finding.id)) return "open";
  if (finding.isPartial && state.findings.some((each) => each.check === finding.check && !each.isPartial))
    return "not-collected";
  const poolSeen = finding.pools.length === 0 || state.pools.some(({ name }) => finding.pools.includes(name));
  const workloadsSeen = (finding.workloads ?? []).every((name) => state.workloads?.includes(name) ?? true);
  return poolSeen && workloadsSeen && state.decided.includes(finding.check) ? "clear" : "not-collected";
}

export function oldestPoolVersion({ pools }: Pick<ClusterState, "pools">): string | null {
  return pools.flatMap(({ version }) => version ?? []).sort(compareVersions)[0] ?? null;
}

import { type Finding, qualifiedName, SEVERITIES, type Severity, type Unknown } from "@/lib/cluster/check";
import { groupBy } from "@/lib/cluster/group-by";
import { counted, listed, utc } from "@/lib/cluster/wording";
import { describeUpdate, UPDATE_STATES } from "@/lib/updates/summary";
import { splitAcknowledged } from "./acknowledgements";
import type { Report, ReportCluster } from "./report";
import type { Row } from "./stories";

export type Counts = Record<Severity | "unknown" | "passed", number>;

export function countsOf({
  findings,
  unknowns,
  clusters,
}: Pick<Report, "findings" | "unknowns" | "clusters">): Counts {
  const of = (severity: Severity): number =>
    findings.filter((finding) => finding.severity === severity).length;
  const passed = clusters.reduce((sum, cluster) => sum + cluster.passed.length, 0);
  return {
    critical: of("critical"),
    warning: of("warning"),
    info: of("info"),
    unknown: unknowns.length,
    passed,
  };
}

const NOUNS: Record<Severity, string> = { critical: "critical finding", warning: "warning", info: "note" };

/** A dump is about its hosted cluster, so the cluster that hosts just one is not counted. */
function subjectsOf({ clusters }: Report): ReportCluster[] {
  const hosted = clusters.filter((cluster) => cluster.managementKey !== null);
  return clusters.length === 2 && hosted.length === 1 ? hosted : clusters;
}

/** Pools may still be on their way long after the control plane has completed. */
function showsPools({ pools, coverage, controlPlaneCoverage }: ReportCluster): boolean {
  const state = controlPlaneCoverage ? controlPlaneCoverage.NodePool : coverage.MachineConfigPool;
  return pools.length > 0 || state === "read" || state === "absent";
}

/** "4.8.11, settled", or "updating to 4.17.0, 30 of 33 operators, 28 minutes". */
function standingOf(cluster: ReportCluster): string {
  const { version, update, updateState } = cluster;
  if (update) return describeUpdate(update, updateState);
  const state = {
    settled: showsPools(cluster) ? "settled" : "control plane settled",
    running: "a pool is rolling",
    stopped: "an update has stopped",
  };
  const known = updateState === "unknown" || updateState === "paused" ? undefined : updateState;
  return [version, known && state[known]].filter(Boolean).join(", ");
}

const STATE_WORDS = {
  stopped: "stopped",
  running: "updating",
  paused: "paused",
  unknown: "not known",
  settled: "settled",
};

function standingOfAll(clusters: ReportCluster[]): string {
  if (clusters.length === 1) return clusters.map(standingOf).join("");
  const byState = groupBy(clusters, (cluster) => cluster.updateState);
  const parts = UPDATE_STATES.flatMap((state) => {
    const count = byState.get(state)?.length;
    return count ? `${count} ${STATE_WORDS[state]}` : [];
  });
  return [counted(clusters.length, "cluster"), ...parts].join(", ");
}

/** The report in one sentence. It claims no more than was checked. It holds text from a cluster. */
export function verdictOf(report: Report): string {
  const { clusters, findings } = report;
  const unchecked = findings.filter((finding) => finding.unchecked).length;
  const stale = clusters.filter((cluster) => cluster.stale).length;
  return [
    plainVerdictOf(report),
    ...(unchecked > 0 ? [`${counted(unchecked, "finding")} unchecked`] : []),
    ...(stale > 0 ? [`${counted(stale, "cluster")} stale`] : []),
  ].join("; ");
}

function plainVerdictOf(report: Report): string {
  const { open, acknowledged } = splitAcknowledged(report.findings);
  if (acknowledged.length > 0) {
    const about = (findings: Finding[]): string =>
      headlineOf({ ...report, findings }, countsOf({ ...report, findings }));
    return open.length > 0
      ? `${about(open)}, and ${acknowledged.length} acknowledged`
      : `Only acknowledged findings: ${about(acknowledged)}`;
  }
  const counts = countsOf(report);
  const headline = headlineOf(report, counts);
  const subjects = subjectsOf(report);
  // An older stored report does not say where its clusters stood.
  const isTold = subjects.every((cluster) => cluster.updateState !== undefined);
  if (!isTold || counts.critical + counts.warning > 0 || counts.passed === 0) return headline;
  const undecided = new Set(report.unknowns.map(({ cluster, check }) => `${cluster} ${check}`)).size;
  const checks = `${counted(counts.passed, "check")} passed${undecided > 0 ? `, ${undecided} could not tell` : ""}`;
  return `${headline}: ${[standingOfAll(subjects), checks].filter(Boolean).join("; ")}`;
}

function headlineOf(report: Report, counts: Counts): string {
  if (report.findings.length > 0) {
    const parts = SEVERITIES.filter((each) => counts[each] > 0).map((each) =>
      counted(counts[each], NOUNS[each]),
    );
    const affected = new Set(report.findings.map((finding) => finding.cluster)).size;
    const total = report.clusters.length;
    return total > 1 ? `${listed(parts)} in ${affected} of ${counted(total, "cluster")}` : listed(parts);
  }
  if (counts.passed === 0) return "Nothing could be checked";
  return counts.unknown > 0 || report.warnings.length > 0
    ? "No findings in what could be checked"
    : "No findings";
}

/** Names the worst cluster. */
export function nameOf(report: Report): string | null {
  const subjects = subjectsOf(report);
  const first = subjects.find(({ key }) => key === report.findings[0]?.cluster) ?? subjects[0];
  if (!first) return null;
  return subjects.length > 1
    ? `${first.name} and ${(subjects.length - 1).toLocaleString("en")} more`
    : first.name;
}

export function capturedAtOf({ clusters }: Pick<Report, "clusters">): string | null {
  return (
    clusters
      .flatMap((cluster) => cluster.capturedAt ?? [])
      .sort()
      .at(-1) ?? null
  );
}

/** A frozen fleet gives one capture time, its newest, so a cluster that is older says so. */
export function withAge(name: string, { stale, old }: Pick<ReportCluster, "stale" | "old">): string {
  return stale || old ? `${name} (${stale ? "stale" : "old upload"})` : name;
}

/** Turns a cluster's key into its label. */
export function labellerOf({ clusters }: Report): (key: string) => string {
  const labels = new Map(clusters.map((cluster) => [cluster.key, withAge(qualifiedName(cluster), cluster)]));
  return (key) => labels.get(key) ?? key;
}

export function capturedLabel(report: Report): string {
  const time = capturedAtOf(report);
  return time ? `captured ${utc(time)}` : "capture time unknown";
}

export function tagsOf({ confidence, unchecked, check, bug }: Finding): string {
  return [confidence, unchecked && "unchecked", check, bug].filter(Boolean).join(" · ");
}

/** "prod-1", or "14 clusters, such as prod-1". */
export function placeOf({ finding, clusters }: Row, label: (key: string) => string): string {
  const first = label(finding.cluster);
  return clusters.length > 1 ? `${counted(clusters.length, "cluster")}, such as ${first}` : first;
}

export function atFault({ subjects }: Finding, most = Infinity): string {
  return listed(
    subjects.map((subject) => `${subject.kind} ${qualifiedName(subject)}`),
    most,
  );
}

export const TRUNCATED = "The input is cut short, so anything may be missing from this report.";

export function isTruncated({ warnings }: Report): boolean {
  return warnings.some((warning) => warning.truncated);
}

export interface GapGroup extends Omit<Unknown, "check" | "cluster"> {
  checks: string[];
  clusters: string[];
}

/** One row for each thing to collect, however many checks and clusters wait for it. */
export function groupUnknowns(unknowns: Unknown[]): GapGroup[] {
  const groups = groupBy(unknowns, ({ missing, howToCollect, on }) =>
    JSON.stringify([missing, howToCollect, on]),
  );
  return [...groups.values()].flatMap((same) =>
    same.slice(0, 1).map(({ missing, howToCollect, on }) => ({
      missing,
      howToCollect,
      on,
      checks: [...new Set(same.map((each) => each.check))],
      clusters: [...new Set(same.map((each) => each.cluster))],
    })),
  );
}

export const WHERE_TO_RUN = {
  management: "management cluster",
  guest: "guest cluster",
  cluster: "this cluster",
  anywhere: "anywhere",
};

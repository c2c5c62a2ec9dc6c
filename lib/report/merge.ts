import { SEVERITIES } from "@/lib/cluster/check";
import { isSameAnalysis, worstFirst } from "./analyse";
import type { Report } from "./report";

/** The part of a report that concerns these clusters. */
export function reportOn(report: Report, keys: string[]): Report {
  const wanted = new Set(keys);
  return {
    ...report,
    clusters: report.clusters.filter(({ key }) => wanted.has(key)),
    findings: report.findings.filter(({ cluster }) => wanted.has(cluster)),
    unknowns: report.unknowns.filter(({ cluster }) => wanted.has(cluster)),
  };
}

/** Lists the reports of different clusters as one. It counts as analysed with `current` only if all of them were. */
export function mergeReports(reports: Report[], current: Report["analysedWith"]): Report {
  const outdated = reports.find(({ analysedWith }) => !isSameAnalysis(analysedWith, current));
  return {
    schemaVersion: 1,
    analysedWith: outdated?.analysedWith ?? current,
    clusters: reports.flatMap((report) => report.clusters),
    findings: worstFirst(reports.flatMap((report) => report.findings)),
    unknowns: reports.flatMap((report) => report.unknowns),
    warnings: reports.flatMap((report) => report.warnings),
  };
}

/** What a fleet knows of its clusters, and their own reports do not. */
export interface FleetMarks {
  /** The ids of the findings that the latest pulls could not look for, with a report that has them. */
  unchecked: { report: Report; ids: string[] }[];
  /** Keys, as in `old`. */
  stale: Set<string>;
  old: Set<string>;
}

/** So that a frozen fleet's report is no healthier than its table. Within a severity, old uploads come last. */
export function withFleetMarks(report: Report, { unchecked, stale, old }: FleetMarks): Report {
  const byId = new Map(report.findings.map((finding) => [finding.id, finding]));
  for (const { report, ids } of unchecked) {
    const wanted = new Set(ids);
    for (const finding of report.findings)
      if (wanted.has(finding.id)) byId.set(finding.id, { ...finding, unchecked: true });
  }
  return {
    ...report,
    clusters: report.clusters.map((cluster) => ({
      ...cluster,
      ...(stale.has(cluster.key) && { stale: true }),
      ...(old.has(cluster.key) && { old: true }),
    })),
    findings: worstFirst([...byId.values()]).sort(
      (a, b) =>
        SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
        Number(old.has(a.cluster)) - Number(old.has(b.cluster)),
    ),
  };
}

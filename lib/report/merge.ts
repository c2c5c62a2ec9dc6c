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

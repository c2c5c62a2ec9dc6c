import { counted, listed } from "@/lib/cluster/wording";
import { inertInSlack as inert } from "./inert";
import type { Report } from "./report";
import { rowsOf, toldAs } from "./stories";
import { capturedLabel, isTruncated, placeOf, TRUNCATED, verdictOf, withAge } from "./verdict";

const MOST_ROWS = 5;

/** At most ten lines, to paste into an incident channel. Its only markup is code spans, which read well even if left as typed. */
export function renderSlack(report: Report, link: string): string {
  const names = new Map(report.clusters.map((cluster) => [cluster.key, withAge(cluster.name, cluster)]));
  const nameOf = (key: string): string => names.get(key) ?? key;
  const affected = new Set(report.findings.map((finding) => finding.cluster));
  const clusters = [...(affected.size > 0 ? affected : names.keys())].map(nameOf);
  const rows = rowsOf(report.findings);
  const left = rows.slice(MOST_ROWS).reduce((sum, { alike }) => sum + alike.length, 0);
  const rest = [
    ...(left > 0 ? [counted(left, "more finding")] : []),
    ...(report.unknowns.length > 0 ? [`${counted(report.unknowns.length, "check")} could not tell`] : []),
  ];
  return [
    `Skewscope: ${inert(verdictOf(report))}`,
    `${inert(listed(clusters))} · ${capturedLabel(report)}`,
    ...(isTruncated(report) ? [TRUNCATED] : []),
    ...rows.slice(0, MOST_ROWS).map((step) => {
      const { severity, confidence, unchecked } = step.finding;
      const tags = [severity, confidence === "suspected" && confidence, unchecked && "unchecked"];
      const where = names.size > 1 ? `${placeOf(step, nameOf)}: ` : "";
      return `${step.depth > 0 ? "↳" : "•"} [${tags.filter(Boolean).join(", ")}] ${inert(where + toldAs(step))}`;
    }),
    ...(rest.length > 0 ? [rest.join(" · ")] : []),
    link,
  ].join("\n");
}

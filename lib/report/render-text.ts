import type { Evidence } from "@/lib/cluster/check";
import { counted, listed } from "@/lib/cluster/wording";
import { describeAcknowledged, groupAcknowledged, splitAcknowledged } from "./acknowledgements";
import { causeIdOf } from "./groups";
import type { Report } from "./report";
import { type Row, rowsOf, toldAs } from "./stories";
import {
  capturedLabel,
  groupUnknowns,
  isTruncated,
  labellerOf,
  placeOf,
  tagsOf,
  TRUNCATED,
  verdictOf,
  WHERE_TO_RUN,
} from "./verdict";

export type Style = "critical" | "warning" | "info" | "strong" | "faint" | "command";

export interface Terminal {
  paint: (style: Style, text: string) => string;
  columns: number;
}

/** A control character from a cluster could move the cursor or retitle the terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n]|[\u202a-\u202e\u2066-\u2069]/gu, " ");
}

export function wrap(text: string, indent: number, columns: number): string {
  const width = Math.max(30, Math.min(columns, 110) - indent);
  const lines = printable(text).match(new RegExp(`\\S.{0,${width - 1}}(?=\\s|$)|\\S+`, "g")) ?? [];
  return lines.map((line) => " ".repeat(indent) + line).join("\n");
}

export function commandLine(
  text: string,
  on: keyof typeof WHERE_TO_RUN | undefined,
  { paint }: Terminal,
): string {
  const where = on ? paint("faint", `  # ${WHERE_TO_RUN[on]}`) : "";
  return `    ${paint("command", printable(text).replaceAll("\n", "\n    "))}${where}`;
}

export function evidenceLines(evidence: Evidence[], { paint }: Terminal): string[] {
  return evidence.flatMap(({ label, value, source }) => [
    `    ${printable(`${label}:${value.includes("\n") ? "\n" : " "}${value}`).replaceAll("\n", "\n      ")}`,
    paint("faint", `      ${printable(source)}`),
  ]);
}

function findingLines(row: Row, label: (key: string) => string, terminal: Terminal): string[] {
  const { finding, alike } = row;
  const others = [...new Set(alike.slice(1).map(({ cluster }) => label(cluster)))];
  const { paint, columns } = terminal;
  return [
    `${paint(finding.severity, finding.severity.toUpperCase())}  ${paint("strong", printable(placeOf(row, label)))}  ${paint("faint", tagsOf(finding))}`,
    wrap(toldAs(row), 2, columns),
    "",
    ...evidenceLines(finding.evidence, terminal),
    "",
    wrap(`What to do: ${finding.remedy}`, 2, columns),
    ...finding.commands.map(({ text, on }) => commandLine(text, on, terminal)),
    ...(others.length > 0
      ? [
          "",
          wrap(
            `The same cause is in ${listed(others, Infinity)}. --format html or json has the proof for each.`,
            2,
            columns,
          ),
        ]
      : []),
    // What a file for --acknowledged names it by.
    paint("faint", `  id: ${finding.id}${others.length > 0 ? `  cause: ${causeIdOf(finding)}` : ""}`),
    "",
  ];
}

export function renderText(report: Report, terminal: Terminal): string {
  const { paint, columns } = terminal;
  const label = labellerOf(report);
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [paint("strong", title), ...lines, ""] : [];

  const nodes = report.clusters.reduce((sum, cluster) => sum + cluster.nodes.length, 0);
  const scope = `${counted(report.clusters.length, "cluster")}, ${counted(nodes, "node")}`;
  const { open } = splitAcknowledged(report.findings);
  const verdict = paint(open[0]?.severity ?? "strong", printable(verdictOf(report)));
  return [
    verdict,
    paint("faint", `${scope}, ${capturedLabel(report)}`),
    ...(isTruncated(report) ? [paint("critical", TRUNCATED)] : []),
    "",
    ...rowsOf(open).flatMap((row) => findingLines(row, label, terminal)),
    ...section(
      "Acknowledged",
      groupAcknowledged(report.findings).flatMap(({ finding, acknowledged, clusters }) => [
        wrap(
          `[${finding.severity}] ${listed(clusters.map(label), Infinity)}: ${finding.summary}`,
          2,
          columns,
        ),
        paint("faint", wrap(describeAcknowledged(acknowledged), 4, columns)),
      ]),
    ),
    ...section(
      "Could not be checked",
      groupUnknowns(report.unknowns).flatMap((gap) => [
        wrap(gap.missing, 2, columns),
        paint("faint", wrap(`${gap.checks.join(", ")} on ${listed(gap.clusters.map(label))}`, 4, columns)),
        commandLine(gap.howToCollect, gap.on, terminal),
      ]),
    ),
    ...section(
      "Could not be read",
      report.warnings.map(({ path, message }) => wrap(`${path}: ${message}`, 2, columns)),
    ),
    // Repeated, because a long report scrolls its first line away.
    ...(report.findings.length > 1 ? [verdict, ""] : []),
  ].join("\n");
}

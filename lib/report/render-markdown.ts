import type { Command } from "@/lib/cluster/check";
import { counted, listed } from "@/lib/cluster/wording";
import { inert } from "./inert";
import { printable } from "./render-text";
import type { Report } from "./report";
import { type Row, rowsOf, toldAs } from "./stories";
import {
  atFault,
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

function text(plain: string): string {
  return inert(plain)
    .replace(/^ ?[+=-]/, (start) => `\\${start.trim()}`)
    .replace(/^(\d+)([.)])(?= |$)/, "$1\\$2");
}

/** Keeps `code` as it is, so that it can be copied. */
function prose(withCode: string): string {
  const parts = printable(withCode)
    .replace(/\s+/g, " ")
    .split(/`([^`]+)`/);
  // Two spans with nothing between them would be read as one, with other ends.
  return parts
    .map((part, index) =>
      index % 2 === 0 ? text(part).replace(/^`/, " `").replace(/`$/, "` ") || " " : `\`${part}\``,
    )
    .join("")
    .trim();
}

function block(content: string, language = ""): string {
  const longestRun = (content.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longestRun + 1);
  return `${fence}${language}\n${printable(content)}\n${fence}`;
}

function commandBlock(commands: { text: string; on?: Command["on"] }[]): string {
  return block(
    commands.map((each) => (each.on ? `# ${WHERE_TO_RUN[each.on]}\n${each.text}` : each.text)).join("\n"),
    "sh",
  );
}

const MOST_OTHERS = 50;
const MOST_SUBJECTS = 20;

function othersList({ alike: [, ...others] }: Row, label: (key: string) => string): string[] {
  const lines = others
    .slice(0, MOST_OTHERS)
    .map(
      (each) =>
        `- ${text(`${label(each.cluster)} (${each.severity}, ${each.confidence}): ${atFault(each, 3) || each.summary}`)}`,
    );
  const left = others.length - lines.length;
  return lines.length > 0
    ? [
        "The same cause:",
        [...lines, ...(left > 0 ? [`- and ${counted(left, "more finding")}`] : [])].join("\n"),
      ]
    : [];
}

function findingSection(row: Row, label: (key: string) => string): string[] {
  const { finding } = row;
  return [
    `### ${text(toldAs(row))}`,
    `**${finding.severity}** · ${text(placeOf(row, label))} · ${tagsOf(finding)}`,
    ...(finding.subjects.length > 0 ? [text(`At fault: ${atFault(finding, MOST_SUBJECTS)}`)] : []),
    prose(`What to do: ${finding.remedy}`),
    block(
      finding.evidence
        .map(({ label, value, source }) => `${label}\n  ${value.replaceAll("\n", "\n  ")}\n  from ${source}`)
        .join("\n"),
    ),
    ...(finding.commands.length > 0 ? [commandBlock(finding.commands)] : []),
    ...othersList(row, label),
  ];
}

/** For a ticket. */
export function renderMarkdown(report: Report, link: string): string {
  const label = labellerOf(report);
  const section = (title: string, blocks: string[]): string[] =>
    blocks.length > 0 ? [`### ${title}`, ...blocks] : [];
  const blocks = [
    `## ${text(verdictOf(report))}`,
    `${text(listed(report.clusters.map(({ key }) => label(key))))}, ${capturedLabel(report)}. [Open in Skewscope](<${link}>)`,
    ...(isTruncated(report) ? [`**${TRUNCATED}**`] : []),
    ...rowsOf(report.findings).flatMap((row) => findingSection(row, label)),
    ...section(
      "Could not be checked",
      groupUnknowns(report.unknowns).flatMap((gap) => [
        prose(`On ${listed(gap.clusters.map(label))}: ${gap.missing}`),
        commandBlock([{ text: gap.howToCollect, on: gap.on }]),
      ]),
    ),
    ...section(
      "Could not be read",
      report.warnings.map(({ path, message }) => `- ${text(`${path}:`)} ${prose(message)}`),
    ),
  ];
  return `${blocks.join("\n\n")}\n`;
}

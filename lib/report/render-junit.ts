import { type Finding, type Unknown, qualifiedName } from "@/lib/cluster/check";
import { groupBy } from "@/lib/cluster/group-by";
import { describeAcknowledged } from "./acknowledgements";
import { printable } from "./render-text";
import type { Report } from "./report";
import { verdictOf } from "./verdict";

interface TestCase {
  name: string;
  result?: "failure" | "error" | "skipped";
  message?: string;
  details?: string;
}

/** XML cannot hold most control characters, or half of a surrogate pair, even escaped. */
function escaped(text: string): string {
  return printable(text)
    .replace(/[\p{Cs}\ufffe\uffff]/gu, "\ufffd")
    .replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** As with the exit status, only a critical finding fails. An acknowledged one is skipped: it has not passed. */
function findingCase(finding: Finding): TestCase {
  const { id, check, severity, summary, evidence, remedy, commands, acknowledged } = finding;
  const details = [
    summary,
    ...evidence.map(({ label, value, source }) => `${label}: ${value} (${source})`),
    `What to do: ${remedy}`,
    ...commands.map(({ text }) => text),
  ].join("\n");
  return {
    name: `${check}: ${severity} ${id}`,
    result: acknowledged ? "skipped" : severity === "critical" ? "failure" : undefined,
    message: acknowledged ? describeAcknowledged(acknowledged) : summary,
    details,
  };
}

function unknownCases(unknowns: Unknown[]): TestCase[] {
  return [...groupBy(unknowns, ({ check }) => check)].map(([check, gaps]) => ({
    name: check,
    result: "skipped",
    message: gaps.map(({ missing }) => missing).join(" "),
    details: gaps.map(({ howToCollect }) => howToCollect).join("\n"),
  }));
}

function inputCases(report: Report): TestCase[] {
  const unread = report.warnings.map(({ path, message, truncated }): TestCase => ({
    name: path,
    result: truncated ? "error" : "skipped",
    message,
  }));
  const hasResults =
    report.findings.length + report.unknowns.length > 0 ||
    report.clusters.some(({ passed }) => passed.length > 0);
  // An empty file would read as a success.
  return hasResults ? unread : [...unread, { name: "checks", result: "skipped", message: verdictOf(report) }];
}

function counts(cases: TestCase[]): string {
  const count = (wanted: TestCase["result"]): number =>
    cases.filter(({ result }) => result === wanted).length;
  return `tests="${cases.length}" failures="${count("failure")}" errors="${count("error")}" skipped="${count("skipped")}"`;
}

function caseXml(suite: string, { name, result, message = "", details = "" }: TestCase): string {
  const output = details && `<system-out>${escaped(details)}</system-out>`;
  const inside = result ? `<${result} message="${escaped(message)}">${escaped(details)}</${result}>` : output;
  return `    <testcase classname="${escaped(suite)}" name="${escaped(name)}">${inside}</testcase>`;
}

/** A suite for each cluster. What could not be checked is skipped, and never passes. */
export function renderJunit(report: Report): string {
  const findings = groupBy(report.findings, ({ cluster }) => cluster);
  const unknowns = groupBy(report.unknowns, ({ cluster }) => cluster);
  const suites = [
    ...report.clusters.map((cluster) => ({
      name: qualifiedName(cluster),
      cases: [
        ...(findings.get(cluster.key) ?? []).map(findingCase),
        ...unknownCases(unknowns.get(cluster.key) ?? []),
        ...cluster.passed.map((name) => ({ name })),
      ],
    })),
    { name: "input", cases: inputCases(report) },
  ].filter(({ cases }) => cases.length > 0);
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="skewscope" ${counts(suites.flatMap(({ cases }) => cases))}>`,
    ...suites.flatMap(({ name, cases }) => [
      `  <testsuite name="${escaped(name)}" ${counts(cases)}>`,
      ...cases.map((each) => caseXml(name, each)),
      "  </testsuite>",
    ]),
    "</testsuites>\n",
  ].join("\n");
}

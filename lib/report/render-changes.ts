import { counted, listed } from "@/lib/cluster/wording";
import {
  adoptionByMinor,
  ageAt,
  caveatsOf,
  FATE_NOTES,
  FATE_TITLES,
  MOVES,
  periodLabel,
  tallyOf,
  updatedLabel,
  versionLabel,
} from "./change-words";
import { type CauseGroup, type Changes, type Fate, FATES, type Named, type Period } from "./changes";
import { inert, inertInSlack } from "./inert";

/** Of causes in a group, and of clusters in a cause. */
export const MOST_LISTED = 50;

/** A link that keeps to this period, whenever it is opened. */
export const changesPath = ({ from, to }: Period): string => `/changes?from=${from}&to=${to}`;

function namesOf(items: Named[], total: number, most: number): string {
  const names = [...new Map(items.map((each) => [each.cluster, each.clusterName])).values()].slice(0, most);
  return listed(total > names.length ? [...names, `${total - names.length} more`] : names, most);
}

function causeLine(fate: Fate, cause: CauseGroup, { to }: Period, most: number): string {
  const age = fate === "ageing" && cause.since ? ` · for ${ageAt(to, cause.since)}` : "";
  const known = cause.acknowledged > 0 ? ` · ${cause.acknowledged} acknowledged` : "";
  const old = cause.oldClusters > 0 ? ` · ${counted(cause.oldClusters, "old upload")}` : "";
  return `${cause.severity} · ${cause.title} · ${namesOf(cause.findings.items, cause.clusters, most)}${age}${old}${known}`;
}

const SLACK_CAUSES: Partial<Record<Fate, number>> = { new: 3, fixed: 2, ageing: 2, "not-collected": 1 };

export function changesForSlack(changes: Changes, link: string): string {
  const causes = FATES.flatMap((fate) => {
    const { items, total } = changes.findings[fate].causes;
    const shown = items.slice(0, SLACK_CAUSES[fate] ?? 0);
    if (shown.length === 0) return [];
    return [
      `${FATE_TITLES[fate]}${total > shown.length ? `, ${shown.length} of ${counted(total, "cause")}` : ""}:`,
      ...shown.map((cause) => `• ${inertInSlack(causeLine(fate, cause, changes, 3))}`),
    ];
  });
  const updates = changes.updates.map((each) => `${updatedLabel(each)} to ${each.version}`);
  const minors = adoptionByMinor(changes.adoption).map(
    ({ version, before, after }) => `${versionLabel(version)}: ${before} → ${after}`,
  );
  return [
    `Skewscope: what changed, ${periodLabel(changes)}`,
    `Findings: ${tallyOf(changes)}`,
    ...caveatsOf(changes),
    ...causes,
    `Updates finished: ${inertInSlack(listed(updates)) || "none"}`,
    ...(minors.length > 0 ? [`Clusters by version: ${inertInSlack(listed(minors, 6))}`] : []),
    link,
  ].join("\n");
}

export function changesInMarkdown(changes: Changes, link: string): string {
  const bullets = (lines: string[]): string => lines.map((line) => `- ${inert(line)}`).join("\n");
  const section = (title: string, ...blocks: string[]): string[] =>
    blocks.at(-1) ? [`### ${title}`, ...blocks] : [];
  const findings = FATES.flatMap((fate) => {
    const { items, total } = changes.findings[fate].causes;
    const lines = items.slice(0, MOST_LISTED).map((cause) => causeLine(fate, cause, changes, 10));
    if (total > lines.length) lines.push(counted(total - lines.length, "more cause"));
    return section(FATE_TITLES[fate], FATE_NOTES[fate], bullets(lines));
  });
  const updates = changes.updates.map((each) => `To ${each.version}: ${updatedLabel(each)}`);
  const adoption = changes.adoption.map(
    ({ version, before, after }) => `| ${inert(versionLabel(version))} | ${before} | ${after} |`,
  );
  const moves = (Object.keys(MOVES) as (keyof typeof MOVES)[]).flatMap((move) => {
    const { items, total } = changes.clusters[move];
    return total > 0 ? `${MOVES[move]}: ${namesOf(items, total, 10)}` : [];
  });
  const head = ["| Version | Clusters at the start | At the end |", "| --- | ---: | ---: |"];
  const blocks = [
    `## What changed, ${periodLabel(changes)}`,
    `Findings: ${tallyOf(changes)}. [Open in Skewscope](<${link}>)`,
    ...caveatsOf(changes).map((caveat) => `**${caveat}**`),
    ...findings,
    ...section("Updates finished", bullets(updates) || "None."),
    ...section("Version adoption", adoption.length > 0 ? [...head, ...adoption].join("\n") : ""),
    ...section("Clusters", bullets(moves)),
  ];
  return `${blocks.join("\n\n")}\n`;
}

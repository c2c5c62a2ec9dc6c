// Puts findings in the order in which to read them: each cause before what follows from it.
import type { Finding } from "@/lib/cluster/check";
import { groupBy } from "@/lib/cluster/group-by";
import { causeIdOf } from "./groups";

export interface Step {
  finding: Finding;
  /** Those of its causes that are in the story. They come before it. */
  causes: Finding[];
  /** 0 for a finding with no cause, else one more than its deepest cause. */
  depth: number;
  /** It has no cause, and explains another finding. */
  isRoot: boolean;
}

/** Each story stands where its first finding stood, so the worst stays first. Most stories are one finding. */
export function storiesOf(findings: Finding[]): Step[][] {
  const byId = new Map(findings.map((finding) => [finding.id, finding]));
  const causesOf = (finding: Finding): Finding[] =>
    finding.causedBy?.flatMap((id) => byId.get(id) ?? []) ?? [];
  const links = findings.flatMap((effect) => causesOf(effect).map((cause) => ({ cause, effect })));
  const effects = groupBy(links, ({ cause }) => cause);
  const told = new Set<Finding>();

  return findings.flatMap((first) => {
    if (told.has(first)) return [];
    const members = new Set([first]);
    for (const member of members) {
      for (const cause of causesOf(member)) members.add(cause);
      for (const { effect } of effects.get(member) ?? []) members.add(effect);
    }
    const steps: Step[] = [];
    const depths = new Map<Finding, number>();
    function tell(finding: Finding): void {
      if (told.has(finding)) return;
      told.add(finding);
      const causes = causesOf(finding);
      causes.forEach(tell);
      const depth = causes.reduce((most, cause) => Math.max(most, (depths.get(cause) ?? 0) + 1), 0);
      depths.set(finding, depth);
      steps.push({ finding, causes, depth, isRoot: depth === 0 && members.size > 1 });
    }
    members.forEach(tell);
    return [steps];
  });
}

export function causeFirst(findings: Finding[]): Step[] {
  return storiesOf(findings).flat();
}

/** A step that stands for one cause in all the clusters that have it. */
export interface Row extends Step {
  /** `finding` and the others like it, the worst first. */
  alike: Finding[];
  /** The keys of their clusters. */
  clusters: string[];
}

/** Findings are alike if their causes are too, so that "as a result" holds for all of a row. */
function likenessOf(findings: Finding[]): (finding: Finding) => string {
  const known = new Map<Finding, string>();
  for (const { finding, causes } of causeFirst(findings)) {
    const explainedBy = new Set(causes.map((cause) => known.get(cause)));
    known.set(finding, [causeIdOf(finding), ...[...explainedBy].sort()].join("\n"));
  }
  return (finding) => known.get(finding) ?? "";
}

/** As `causeFirst`, with one row for a cause that several clusters have. In a lone cluster each finding has its own. */
export function rowsOf(findings: Finding[]): Row[] {
  const clustersOf = (alike: Finding[]): string[] => [...new Set(alike.map(({ cluster }) => cluster))];
  const groups = new Map<string, [Finding, ...Finding[]]>();
  for (const alike of groupBy(findings, likenessOf(findings)).values())
    for (const finding of alike) groups.set(finding.id, alike);
  const shared = new Set([...new Set(groups.values())].filter((alike) => clustersOf(alike).length > 1));
  const groupOf = (id: string): Finding[] | undefined => {
    const alike = groups.get(id);
    return alike && shared.has(alike) ? alike : undefined;
  };
  const leaderOf = (id: string): string => groupOf(id)?.[0]?.id ?? id;
  const leaders = findings
    .filter(({ id }) => leaderOf(id) === id)
    .map((finding) => ({
      ...finding,
      causedBy: finding.causedBy && [...new Set(finding.causedBy.map(leaderOf))],
    }));
  return causeFirst(leaders).map((step) => {
    const alike = groupOf(step.finding.id) ?? [step.finding];
    return { ...step, alike, clusters: clustersOf(alike) };
  });
}

/** The findings that share a story with one of `shown`, without those. */
export function linkedTo(shown: Finding[], findings: Finding[]): Finding[] {
  const ids = new Set(shown.map(({ id }) => id));
  return storiesOf(findings)
    .filter((story) => story.some(({ finding }) => ids.has(finding.id)))
    .flatMap((story) => story.flatMap(({ finding }) => (ids.has(finding.id) ? [] : finding)));
}

/** The words that lead into a step, or null for a finding that stands alone. */
export function leadOf({ finding, causes, isRoot }: Step): string | null {
  if (isRoot) return finding.confidence === "confirmed" ? "Cause" : "Likely cause";
  if (causes.length === 0) return null;
  return causes.some(({ confidence }) => confidence === "confirmed") ? "As a result" : "Likely as a result";
}

/** The summary, with its place in the story. */
export function toldAs(step: Step): string {
  const lead = leadOf(step);
  return lead ? `${lead}: ${step.finding.summary}` : step.finding.summary;
}

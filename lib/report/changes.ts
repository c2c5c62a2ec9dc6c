// What changed in the fleet during a period, from the lasting record of its findings and versions.
import { SEVERITIES, type Severity } from "@/lib/cluster/check";
import { groupBy } from "@/lib/cluster/group-by";
import { compareVersions } from "@/lib/release/version";
import type { FindingHeadline } from "./cluster-state";
import { describeCause, groupByCause } from "./groups";

/** The finding may still be there, so a later snapshot can bring it back or show it fixed. */
export const UNSETTLED = ["not-collected", "left", "retired"] as const;

/** How a finding stopped being open. Only "fixed" says that the fault is gone. */
export const ENDINGS = ["fixed", ...UNSETTLED, "withdrawn"] as const;
export type Ending = (typeof ENDINGS)[number];

export const FATES = ["new", "fixed", "ageing", "not-collected", "left", "retired", "withdrawn"] as const;
export type Fate = (typeof FATES)[number];

export type Presence = "present" | "left" | "retired";

/** It starts just after `from`, and takes in `to`. */
export interface Period {
  from: string;
  to: string;
}

export interface Named {
  cluster: string;
  clusterName: string;
}

/** One finding, from its first sighting until it ended. */
export interface Run extends FindingHeadline, Named {
  since: string | null;
  /** It is open, but the latest pull could not look for it. */
  unchecked?: boolean;
  /** With `settledAt`, it went out of sight at `until`, and its outcome became known later. */
  end?: { outcome: Ending; until: string; settledAt: string | null };
}

/** What a cluster ran from `at` onwards. */
export interface VersionFact extends Named {
  at: string;
  presence: Presence;
  version: string | null;
  pools: [name: string, version: string][];
}

export interface ChangedFinding
  extends Named, Pick<Run, "id" | "severity" | "summary" | "since" | "unchecked"> {
  endedAt: string | null;
  /** It was there when its cluster was first seen. */
  mayBeOlder?: boolean;
}

/** The first few of `total`. */
export interface Some<Item> {
  total: number;
  items: Item[];
}

export interface CauseGroup {
  causeId: string;
  title: string;
  /** The worst. */
  severity: Severity;
  clusters: number;
  /** The earliest. */
  since: string | null;
  findings: Some<ChangedFinding>;
}

export interface FinishedUpdate extends Named {
  /** Null for the cluster itself. */
  pool: string | null;
  from: string;
  at: string;
}

export interface UpdatesTo {
  version: string;
  clusters: number;
  pools: number;
  updates: Some<FinishedUpdate>;
}

export interface PeriodChanges extends Period {
  findings: Record<Fate, { findings: number; causes: Some<CauseGroup> }>;
  /** How many went out of sight before the period, and still were at its end. */
  stillNotCollected: number;
  /** The newest version first, here and in `adoption`. */
  updates: UpdatesTo[];
  adoption: { version: string | null; before: number; after: number }[];
  clusters: Record<"joined" | "left" | "retired", Some<Named & { at: string }>>;
}

export interface Changes extends PeriodChanges {
  /** Null while nothing is recorded. */
  completeFrom: string | null;
  /** An older store's snapshots are still being read into the record. */
  filling: boolean;
  /** How many ended in the period, in a way that release 0.1.0 did not record. */
  unexplained: number;
  /** How many clusters are stale now, and were last seen before the period's end. */
  stale: number;
}

const some = <Item>(items: Item[], limit: number): Some<Item> => ({
  total: items.length,
  items: items.slice(0, limit),
});

const inOrder = (a: string | null, b: string | null): number =>
  Number((a ?? "") > (b ?? "")) - Number((a ?? "") < (b ?? ""));

const worstFirst = (a: { severity: Severity }, b: { severity: Severity }): number =>
  SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);

type Fated = Run & { fate: Fate; endedAt: string | null };

/** As it stood at the period's end. */
function fateOf(run: Run, { from, to }: Period): Fated {
  const { since, end } = run;
  if (!end || end.until > to)
    return { ...run, fate: since && since > from ? "new" : "ageing", endedAt: null };
  if (end.settledAt && end.settledAt > to) return { ...run, fate: "not-collected", endedAt: end.until };
  return { ...run, fate: end.outcome, endedAt: end.settledAt ?? end.until };
}

interface Listing {
  /** Lists are cut at this length. */
  limit: number;
  titleOf: (check: string) => string;
}

function causesOf(
  findings: (Fated & Pick<ChangedFinding, "mayBeOlder">)[],
  { limit, titleOf }: Listing,
): CauseGroup[] {
  const sorted = findings.toSorted(
    (a, b) =>
      worstFirst(a, b) ||
      inOrder(a.since, b.since) ||
      inOrder(a.clusterName, b.clusterName) ||
      inOrder(a.id, b.id),
  );
  return [...groupByCause(sorted)].map(([causeId, members]) => ({
    causeId,
    title: describeCause(causeId, titleOf),
    severity: members[0].severity,
    clusters: new Set(members.map(({ cluster }) => cluster)).size,
    since: members.flatMap(({ since }) => since ?? []).sort()[0] ?? null,
    findings: {
      total: members.length,
      items: members.slice(0, limit).map(({ check, causeId, end, fate, ...finding }) => finding),
    },
  }));
}

function findingChanges(
  runs: Run[],
  firstSeen: Map<string, string>,
  period: Period,
  listing: Listing,
): Pick<PeriodChanges, "findings" | "stillNotCollected"> {
  // One that came and went several times counts once, by its last run.
  const begun = runs.filter(({ since }) => (since ?? "") <= period.to);
  const last = new Map(
    begun
      .sort((a, b) => Number(!a.end) - Number(!b.end) || inOrder(a.since, b.since))
      .map((run) => [run.id, run]),
  );
  const fated = [...last.values()].map((run) => ({
    ...fateOf(run, period),
    mayBeOlder: (run.since !== null && run.since <= (firstSeen.get(run.cluster) ?? "")) || undefined,
  }));
  const isEarlier = ({ endedAt }: Fated): boolean => endedAt !== null && endedAt <= period.from;
  const byFate = groupBy(
    fated.filter((run) => !isEarlier(run)),
    (run) => run.fate,
  );
  const sections = FATES.map((fate) => {
    const members = byFate.get(fate) ?? [];
    const causes = causesOf(members, listing);
    if (fate !== "ageing") causes.sort((a, b) => worstFirst(a, b) || b.clusters - a.clusters);
    return [fate, { findings: members.length, causes: some(causes, listing.limit) }];
  });
  return {
    findings: Object.fromEntries(sections) as PeriodChanges["findings"],
    stillNotCollected: fated.filter((run) => isEarlier(run) && run.fate === "not-collected").length,
  };
}

function updatesIn(history: VersionFact[]): (FinishedUpdate & { to: string })[] {
  return history.flatMap(({ cluster, clusterName, at, version, pools }, index) => {
    const before = history[index - 1];
    if (!before) return [];
    const earlier = new Map<string | null, string | null>([[null, before.version], ...before.pools]);
    return [[null, version] as const, ...pools].flatMap(([pool, to]) => {
      const from = earlier.get(pool);
      return from && to && from !== to ? { cluster, clusterName, pool, from, to, at } : [];
    });
  });
}

const newestFirst = (a: { version: string | null }, b: { version: string | null }): number =>
  a.version && b.version ? compareVersions(b.version, a.version) : Number(!a.version) - Number(!b.version);

function versionChanges(
  histories: [VersionFact, ...VersionFact[]][],
  { from }: Period,
  limit: number,
): Pick<PeriodChanges, "updates" | "adoption" | "clusters"> {
  const adoption = new Map<string | null, PeriodChanges["adoption"][number]>();
  const moved: Record<keyof PeriodChanges["clusters"], (Named & { at: string })[]> = {
    joined: [],
    left: [],
    retired: [],
  };
  for (const history of histories) {
    const [first] = history;
    const ends = { before: first.at <= from ? first : undefined, after: history.at(-1) ?? first };
    for (const side of ["before", "after"] as const) {
      const { presence, version = null } = ends[side] ?? {};
      if (presence !== "present") continue;
      const counts = adoption.get(version) ?? { version, before: 0, after: 0 };
      counts[side]++;
      adoption.set(version, counts);
    }
    const { cluster, clusterName, presence } = ends.after;
    const reached = history.find((fact) => fact.presence === presence && fact.at > from);
    if (reached && presence !== ends.before?.presence)
      moved[presence === "present" ? "joined" : presence].push({ cluster, clusterName, at: reached.at });
  }
  const latestFirst = <Item extends Named & { at: string }>(items: Item[]): Some<Item> =>
    some(
      items.sort((a, b) => inOrder(b.at, a.at) || inOrder(a.clusterName, b.clusterName)),
      limit,
    );
  const updates = [...groupBy(histories.flatMap(updatesIn), (update) => update.to)].map(([version, all]) => ({
    version,
    clusters: all.filter(({ pool }) => pool === null).length,
    pools: all.filter(({ pool }) => pool !== null).length,
    updates: latestFirst(all.map(({ to, ...update }) => update)),
  }));
  return {
    updates: updates.sort(newestFirst),
    adoption: [...adoption.values()].sort(newestFirst),
    clusters: {
      joined: latestFirst(moved.joined),
      left: latestFirst(moved.left),
      retired: latestFirst(moved.retired),
    },
  };
}

/** `facts` hold each cluster's last one before the period, and all within it, the oldest first. */
export function changesDuring(
  period: Period,
  runs: Run[],
  facts: VersionFact[],
  listing: Listing,
): PeriodChanges {
  const histories = [...groupBy(facts, (fact) => fact.cluster).values()];
  const firstSeen = new Map(
    histories.flatMap(([{ cluster, at }]) => (at > period.from ? [[cluster, at]] : [])),
  );
  return {
    ...period,
    ...findingChanges(runs, firstSeen, period, listing),
    ...versionChanges(histories, period, listing.limit),
  };
}

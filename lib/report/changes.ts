// What changed in the fleet during a period, from the lasting record of its findings and versions.
import { SEVERITIES, type Severity } from "@/lib/cluster/check";
import { groupBy } from "@/lib/cluster/group-by";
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
  /** It is open and acknowledged now. */
  acknowledged?: boolean;
  /** It is open in an old upload, in a fleet that is pulled. */
  old?: boolean;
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
  extends Named, Pick<Run, "id" | "severity" | "summary" | "since" | "unchecked" | "acknowledged" | "old"> {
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
  /** That of its first finding. */
  severity: Severity;
  clusters: number;
  /** The earliest. */
  since: string | null;
  /** How many of its findings are. */
  acknowledged: number;
  /** How many of its clusters are old uploads. */
  oldClusters: number;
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

/** As on the fleet page: what only old uploads have follows the rest, and what is acknowledged comes last. */
const tierOf = ({ acknowledged, old }: Run): number => (acknowledged ? 2 : old ? 1 : 0);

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
  /** When a cluster was first seen, if that was within the period. */
  firstSeen: (cluster: string) => string | undefined;
}

function causesOf(
  findings: (Fated & Pick<ChangedFinding, "mayBeOlder">)[],
  { limit, titleOf }: Listing,
  fate: Fate,
): CauseGroup[] {
  const sorted = findings.toSorted(
    (a, b) =>
      tierOf(a) - tierOf(b) ||
      worstFirst(a, b) ||
      inOrder(a.since, b.since) ||
      inOrder(a.clusterName, b.clusterName) ||
      inOrder(a.id, b.id),
  );
  const clustersOf = (members: Named[]): number => new Set(members.map(({ cluster }) => cluster)).size;
  const groups = [...groupByCause(sorted)];
  if (fate !== "ageing")
    groups.sort(
      ([, a], [, b]) =>
        tierOf(a[0]) - tierOf(b[0]) || worstFirst(a[0], b[0]) || clustersOf(b) - clustersOf(a),
    );
  return groups.map(([causeId, members]) => ({
    causeId,
    title: describeCause(causeId, titleOf),
    severity: members[0].severity,
    clusters: clustersOf(members),
    since: members.flatMap(({ since }) => since ?? []).sort()[0] ?? null,
    acknowledged: members.filter((each) => each.acknowledged).length,
    oldClusters: clustersOf(members.filter((each) => each.old)),
    findings: {
      total: members.length,
      items: members.slice(0, limit).map(({ check, causeId, end, fate, ...finding }) => finding),
    },
  }));
}

export function findingChanges(
  runs: Run[],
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
    mayBeOlder: (run.since !== null && run.since <= (listing.firstSeen(run.cluster) ?? "")) || undefined,
  }));
  const isEarlier = ({ endedAt }: Fated): boolean => endedAt !== null && endedAt <= period.from;
  const byFate = groupBy(
    fated.filter((run) => !isEarlier(run)),
    (run) => run.fate,
  );
  const sections = FATES.map((fate) => {
    const members = byFate.get(fate) ?? [];
    const causes = causesOf(members, listing, fate);
    return [fate, { findings: members.length, causes: some(causes, listing.limit) }];
  });
  return {
    findings: Object.fromEntries(sections) as PeriodChanges["findings"],
    stillNotCollected: fated.filter((run) => isEarlier(run) && run.fate === "not-collected").length,
  };
}

// A pull that fails to list a kind cannot see the findings that rest on it. They stay in the fleet, marked unchecked.
import type { Coverage } from "@/lib/capture/capture";
import { SEVERITIES } from "@/lib/cluster/check";
import { groupBy } from "@/lib/cluster/group-by";
import { type FindingSummary, statusIn } from "@/lib/report/cluster-state";
import { URGENCIES } from "@/lib/report/fleet";
import type { ReportCluster } from "@/lib/report/report";
import type { Shown } from "@/lib/store/fleet/latest-rows";
import { loadHistories, type Sighting } from "@/lib/store/fleet/sightings";
import type { FleetFindingsTable, SightedState } from "@/lib/store/fleet/tables";
import { listSources } from "@/lib/store/sources";
import type { Database } from "@/lib/store/tables";
import { findingRow } from "./finding-row";
import { sinceOf } from "./sightings";

type Present = Sighting & { state: SightedState };

interface Carried extends FindingSummary {
  lastSeenIn: string;
  since: string | null;
  /** What the pull that last saw it lacked too, and so cannot be why it is missing. */
  lackedThen: string[];
}

const GUEST = "guest";
const POOL_KINDS = ["MachineConfigPool", "management HostedCluster", "management NodePool"];

function failedKinds(coverage: Coverage = {}): string[] {
  return Object.entries(coverage).flatMap(([kind, state]) =>
    state === "forbidden" || state === "unreadable" ? kind : [],
  );
}

/** What a sighting keeps of its coverage. It is empty for most, so it costs them nothing. */
export function gapsOf({
  coverage,
  controlPlaneCoverage,
}: ReportCluster): Pick<SightedState, "failed" | "hasGuest"> {
  const failed = [
    ...failedKinds(coverage),
    ...failedKinds(controlPlaneCoverage).map((kind) => `management ${kind}`),
  ];
  return {
    ...(failed.length > 0 && { failed }),
    ...(controlPlaneCoverage && Object.keys(coverage).length > 0 && { hasGuest: true }),
  };
}

function lacksOf({ failed = [], hasGuest }: SightedState): string[] {
  return hasGuest ? failed : [...failed, GUEST];
}

const isWorse = (a: Pick<FindingSummary, "severity">, b: Pick<FindingSummary, "severity">): boolean =>
  SEVERITIES.indexOf(a.severity) < SEVERITIES.indexOf(b.severity);

/** Only what has gone missing since can hide it, so a pull that is as complete as that one always has the last word. */
function isHidden(finding: Carried, { state }: Present, guestIsSource: boolean): boolean {
  const lost = lacksOf(state).filter(
    (part) => !finding.lackedThen.includes(part) && (part !== GUEST || guestIsSource),
  );
  if (lost.length === 0) return false;
  // Without its proof, a confirmed finding is only suspected.
  const now = state.findings.find(({ id }) => id === finding.id);
  if (now) return isWorse(finding, now);
  const poolsAreGone =
    finding.pools.length > 0 &&
    !state.pools.some(({ name }) => finding.pools.includes(name)) &&
    !lost.some((part) => POOL_KINDS.includes(part));
  return !poolsAreGone && statusIn(state, finding) !== "clear";
}

/** An upload's own findings are never carried: it may be years old, or hold what no pull collects. */
function stillOpen(carried: Carried[], { live, state, snapshotId }: Sighting): Carried[] {
  if (!state) return [];
  const own = live ? state.findings.filter(({ id }) => !carried.some((each) => each.id === id)) : [];
  return [
    ...carried,
    ...own.map((each) => ({ ...each, lastSeenIn: snapshotId, since: null, lackedThen: lacksOf(state) })),
  ];
}

function carriedIn({ findings }: Shown): Carried[] {
  return findings.flatMap(
    ({ finding_id: id, check_id: check, severity, summary, since, last_seen_in, carried }) => {
      if (!last_seen_in || !carried) return [];
      const rest = JSON.parse(carried) as Pick<Carried, "causeId" | "pools" | "workloads" | "lackedThen">;
      return { id, check, severity, summary, since, lastSeenIn: last_seen_in, ...rest };
    },
  );
}

/** The rows decide what was open: newer facts may have withdrawn a finding that the sighting has. */
function openIn(shown: Shown): Carried[] {
  const since = new Map(shown.findings.map((row) => [row.finding_id, row.since]));
  return stillOpen(carriedIn(shown), shown.sighting).flatMap((finding) =>
    since.has(finding.id) ? { ...finding, since: since.get(finding.id) ?? null } : [],
  );
}

function replay(newestFirst: Sighting[], next: Present, guestIsSource: boolean): Carried[] {
  const pulls = newestFirst.filter(({ live, seenAt }) => live && seenAt <= next.seenAt);
  let open: Carried[] = [];
  for (const pull of pulls.toReversed()) {
    const hidden = open.filter((each) => pull.state && isHidden(each, pull as Present, guestIsSource));
    if (pull.snapshotId === next.snapshotId)
      return hidden.map((each) => ({ ...each, since: sinceOf(each, pulls) }));
    open = stillOpen(hidden, pull);
  }
  return [];
}

function rowOf(key: string, finding: Carried, position: number): FleetFindingsTable {
  const { id, check, severity, summary, since, lastSeenIn, ...rest } = finding;
  return {
    ...findingRow(key, finding, position, since),
    unchecked: 1,
    last_seen_in: lastSeenIn,
    carried: JSON.stringify(rest),
  };
}

/** One cluster's rows, the worst first. An unchecked one stands in for a milder form of itself. */
export function joinUnchecked(
  own: FleetFindingsTable[],
  earlier: FleetFindingsTable[],
): FleetFindingsTable[] {
  const byId = new Map(own.map((row) => [row.finding_id, row]));
  for (const row of earlier.filter(({ unchecked }) => unchecked)) {
    const now = byId.get(row.finding_id);
    if (!now || isWorse(row, now)) byId.set(row.finding_id, row);
  }
  return [...byId.values()]
    .sort(
      (a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) || a.position - b.position,
    )
    .map((row, position) => ({ ...row, position }));
}

/** `own` is an index into URGENCIES, which may have counted an unchecked finding that has now been dropped. */
export function urgencyWith([worst]: FleetFindingsTable[] = [], own: number): number {
  return worst ? URGENCIES.indexOf(worst.severity) : Math.max(own, URGENCIES.indexOf("unchecked"));
}

/**
 * Adds the unchecked findings to the rows that `latest` gives by itself. After a new snapshot they follow from the rows
 * being replaced. After a deletion or an import they follow from the history, where their last pull never expires.
 */
export async function withUnchecked(
  db: Database,
  rows: FleetFindingsTable[],
  { latest, shown, isArrival }: { latest: Present[]; shown: Map<string, Shown>; isArrival: boolean },
): Promise<FleetFindingsTable[]> {
  const sourceIds = new Set((await listSources(db)).map(({ lastSuccess }) => lastSuccess?.clusterId));
  const mayHide = ({ key, state }: Present): boolean =>
    state.failed !== undefined ||
    (state.covers.includes("control plane") && !state.hasGuest && sourceIds.has(key));
  const replayed = isArrival ? [] : latest.filter(mayHide);
  const histories = await loadHistories(
    db,
    replayed.map(({ key }) => key),
  );

  function carriedInto(next: Present): Carried[] {
    const [before, guestIsSource] = [shown.get(next.key), sourceIds.has(next.key)];
    if (!isArrival) return replay(histories.get(next.key) ?? [], next, guestIsSource);
    if (!before) return [];
    if (before.sighting.snapshotId === next.snapshotId) return carriedIn(before);
    return openIn(before).filter((finding) => isHidden(finding, next, guestIsSource));
  }

  const own = groupBy(
    rows.filter(({ unchecked }) => !unchecked),
    (row) => row.cluster_key,
  );
  return latest.flatMap((next) =>
    joinUnchecked(
      own.get(next.key) ?? [],
      carriedInto(next).map((finding, index) => rowOf(next.key, finding, next.state.findings.length + index)),
    ),
  );
}

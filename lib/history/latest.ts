// Keeps the fleet's rows in step as snapshots come and go. All of it runs inside the caller's transaction.
import { groupBy } from "@/lib/cluster/group-by";
import { statusIn } from "@/lib/report/cluster-state";
import { listFormerKeysIn, moveToFormer } from "@/lib/store/fleet/former";
import { deleteLatestRows, insertLatestRows, loadShown, type Shown } from "@/lib/store/fleet/latest-rows";
import { deleteRanks } from "@/lib/store/fleet/screen-ranks";
import { addTerms, dropUnusedTerms } from "@/lib/store/fleet/search-terms";
import { dropSightings, listSightings, loadHistories, type Sighting } from "@/lib/store/fleet/sightings";
import {
  type FleetClustersTable,
  type FleetFindingsTable,
  LATEST,
  type SightedState,
} from "@/lib/store/fleet/tables";
import { unpackReport } from "@/lib/store/packing";
import { findSnapshot, loadReport } from "@/lib/store/snapshots";
import type { Database } from "@/lib/store/tables";
import { findingRow } from "./finding-row";
import { chooseLatest } from "./latest-sightings";
import { recordArrival, recordRemoval, recordRestatement } from "./record";
import { forgetUnsighted, putBack, settleFleet } from "./set-aside";
import { addSightings, sinceOf } from "./sightings";
import { type ClusterSummary, MAX_TERM, summariseClusters } from "./summaries";
import { joinUnchecked, urgencyWith, withUnchecked } from "./unchecked";

export type Present = Sighting & { state: SightedState };

/** Without `summaries`, they are made from the snapshot's stored report. */
export async function clusterRows(
  db: Database,
  snapshotId: string,
  sightings: Present[],
  summaries?: ClusterSummary[],
): Promise<Omit<FleetClustersTable, "since" | "ranked_with">[]> {
  const snapshot = await findSnapshot(db, snapshotId);
  const report = summaries ? undefined : await loadReport(db, snapshotId);
  if (report) summaries = summariseClusters(unpackReport(report));
  if (!snapshot || !summaries) throw new Error(`The snapshot ${snapshotId} has sightings but no report.`);
  const byKey = new Map(sightings.map((sighting) => [sighting.key, sighting]));
  await addTerms(
    db,
    summaries.filter(({ key }) => byKey.has(key)),
  );
  return summaries.flatMap(({ key, servedBy, columns }) => {
    const sighting = byKey.get(key);
    if (!sighting) return [];
    return {
      ...columns,
      scope: LATEST,
      cluster_key: key,
      snapshot_id: snapshotId,
      source: sighting.live ? servedBy : snapshot.source.slice(0, MAX_TERM),
      live: sighting.live ? 1 : 0,
      stale: 0,
      seen_at: sighting.seenAt,
    };
  });
}

/** Such a cluster keeps its rows and ranks, which may be from a later analysis than its sighting. */
function staysWith(shown: Shown | undefined, next: Sighting | undefined): shown is Shown {
  return shown !== undefined && shown.sighting.snapshotId === next?.snapshotId;
}

/** The columns of a cluster that follow from its findings. */
function columnsFrom(
  findings: FleetFindingsTable[] = [],
  urgency: number,
): Pick<FleetClustersTable, "since" | "urgency"> {
  return {
    since: findings.flatMap(({ since }) => since ?? []).sort()[0] ?? null,
    urgency: urgencyWith(findings, urgency),
  };
}

/** Whether the row being replaced is enough to date each finding, so that the whole history need not be read. */
function canDateFrom(next: Present, shown: Shown | undefined, arrival: string): boolean {
  const before = shown?.sighting;
  const follows = before && next.snapshotId === arrival && before.seenAt <= next.seenAt;
  return next.state.findings.every(
    (finding) => follows && before.state && statusIn(before.state, finding) !== "not-collected",
  );
}

async function findingRows(
  db: Database,
  latest: Present[],
  shown: Map<string, Shown>,
  arrival: string,
): Promise<FleetFindingsTable[]> {
  const undated = latest.filter((next) => !canDateFrom(next, shown.get(next.key), arrival));
  const histories = await loadHistories(
    db,
    undated.map(({ key }) => key),
  );
  return latest.flatMap((next) => {
    const before = shown.get(next.key);
    const earlier = (histories.get(next.key) ?? (before ? [before.sighting] : [])).filter(
      ({ seenAt }) => seenAt <= next.seenAt,
    );
    const known = new Map(before?.findings.map((row) => [row.finding_id, row.since]));
    const rows = next.state.findings.map((finding, position) =>
      findingRow(next.key, finding, position, sinceOf(finding, [next, ...earlier], known.get(finding.id))),
    );
    if (!staysWith(before, next)) return rows;
    for (const row of rows) known.set(row.finding_id, row.since);
    return before.findings.map((row) => ({ ...row, since: known.get(row.finding_id) ?? null }));
  });
}

/** Replaces the rows of these clusters, and gives their findings. One with no latest sighting, or that is gone, leaves the fleet. */
async function replaceRows(
  db: Database,
  keys: string[],
  { latest, shown }: { latest: Map<string, Sighting>; shown: Map<string, Shown> },
  arrival?: { id: string; summaries: ClusterSummary[] },
): Promise<FleetFindingsTable[]> {
  const present = keys.map((key) => latest.get(key)).filter((each): each is Present => Boolean(each?.state));
  const own = await findingRows(db, present, shown, arrival?.id ?? "");
  const findings = await withUnchecked(db, own, { latest: present, shown, isArrival: Boolean(arrival) });
  const findingsOf = groupBy(findings, (row) => row.cluster_key);

  const staying = new Map(
    present.flatMap((next) => {
      const before = shown.get(next.key);
      return staysWith(before, next) ? [[next.key, before.row] as const] : [];
    }),
  );
  const rows: Omit<FleetClustersTable, "since">[] = [...staying.values()];
  const moving = present.filter(({ key }) => !staying.has(key));
  for (const [id, sightings] of groupBy(moving, (sighting) => sighting.snapshotId))
    for (const row of await clusterRows(
      db,
      id,
      sightings,
      id === arrival?.id ? arrival.summaries : undefined,
    ))
      rows.push({ ...row, ranked_with: "" });
  const clusters = rows.map((row) => ({
    ...row,
    ...columnsFrom(findingsOf.get(row.cluster_key), row.urgency),
  }));

  const arriving = new Set(moving.flatMap(({ key, snapshotId }) => (snapshotId === arrival?.id ? key : [])));
  const gone = keys
    .flatMap((key) => latest.get(key) ?? [])
    .filter(({ key, live, state }) => live && !state && shown.has(key));
  for (const [time, left] of groupBy(gone, ({ seenAt }) => seenAt))
    await moveToFormer(
      db,
      left.map(({ key }) => key),
      "left",
      time,
    );
  const deleted = await deleteLatestRows(db, keys);
  await deleteRanks(
    db,
    LATEST,
    // The arrival brings its own ranks, and most are the same as before.
    keys.filter((key) => !staying.has(key) && !arriving.has(key)),
  );
  await insertLatestRows(db, clusters, findings);
  await dropUnusedTerms(
    db,
    deleted.map((row) => row.terms_id),
  );
  return findings;
}

/** Retired and merged clusters are put back first, to be treated like any other until `settleFleet`. */
async function reconsider(
  db: Database,
  id: string,
  { without = "" } = {},
): Promise<{ latest: Map<string, Sighting>; shown: Map<string, Shown> }> {
  const latest = await chooseLatest(db, id, { without });
  await putBack(db, await listFormerKeysIn(db, id));
  return { latest, shown: await loadShown(db, id) };
}

export async function addToFleet(db: Database, id: string, summaries: ClusterSummary[]): Promise<void> {
  const snapshot = await findSnapshot(db, id);
  if (snapshot?.kind !== "upload" && snapshot?.kind !== "pull") return;
  await addSightings(db, snapshot, summaries);
  const { latest, shown } = await reconsider(db, id);
  const findings = await replaceRows(db, [...latest.keys()], { latest, shown }, { id, summaries });
  await recordArrival(db, id, { latest, shown }, findings);
  await settleFleet(db);
}

/** Decides again on the latest state of a snapshot's clusters, after its sightings came from a backup. `settleFleet` must follow. */
export async function refreshFleet(db: Database, id: string): Promise<void> {
  const { latest, shown } = await reconsider(db, id);
  await replaceRows(db, [...latest.keys()], { latest, shown });
}

/** Each cluster falls back to the snapshot before, as if this one had never come. */
export async function removeFromFleet(db: Database, id: string): Promise<void> {
  const own = await listSightings(db, [id]);
  const { latest, shown } = await reconsider(db, id, { without: id });
  await dropSightings(db, id);
  for (const { key, seenAt } of own)
    for (const finding of shown.get(key)?.findings ?? []) if (finding.since === seenAt) finding.since = null;
  // A cluster that another snapshot found to be gone stays gone, even if that snapshot has expired.
  const keys = own.filter(({ key, state }) => shown.has(key) || state === null).map(({ key }) => key);
  await replaceRows(db, keys, { latest, shown });
  await recordRemoval(db, id, own);
  await forgetUnsighted(
    db,
    own.map(({ key }) => key),
  );
  await settleFleet(db);
}

/**
 * Shows a later analysis of the snapshot `id`, for the clusters that the fleet still takes from it. Sightings stay as
 * first reported, and nothing is announced.
 */
export async function restateFleet(db: Database, id: string, summaries: ClusterSummary[]): Promise<void> {
  const shown = await loadShown(db, id);
  const restated = summaries.flatMap((summary) => {
    const before = shown.get(summary.key);
    if (before?.row.snapshot_id !== id) return [];
    const known = new Map(before.findings.map((row) => [row.finding_id, row.since]));
    const own = summary.state.findings.map((finding, position) =>
      findingRow(summary.key, finding, position, known.get(finding.id) ?? (before.row.seen_at || null)),
    );
    const findings = joinUnchecked(own, before.findings);
    const row = { ...before.row, ...summary.columns, ...columnsFrom(findings, summary.columns.urgency) };
    return { summary, findings, row };
  });
  await addTerms(
    db,
    restated.map(({ summary }) => summary),
  );
  const deleted = await deleteLatestRows(
    db,
    restated.map(({ summary }) => summary.key),
  );
  await insertLatestRows(
    db,
    restated.map(({ row }) => row),
    restated.flatMap(({ findings }) => findings),
  );
  await dropUnusedTerms(
    db,
    deleted.map((row) => row.terms_id),
  );
  await recordRestatement(db, shown, restated);
  await settleFleet(db);
}

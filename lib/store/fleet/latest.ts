// Keeps the fleet's rows in step as snapshots come and go. All of it runs inside the caller's transaction.
import { groupBy } from "@/lib/fleet/group-by";
import { statusIn } from "@/lib/report/cluster-state";
import { inBatches } from "../batches";
import { unpackReport } from "../packing";
import type { Database } from "../tables";
import { latestSightings } from "./latest-sightings";
import { addTerms, dropUnusedTerms } from "./search-terms";
import { addSightings, dropSightings, historiesOf, type Sighting, sightingOf, sinceOf } from "./sightings";
import {
  type ClusterSummary,
  MAX_TERM,
  screenUrgencies,
  type SightedState,
  summariseClusters,
} from "./summaries";
import { type FleetClustersTable, type FleetFindingsTable, LATEST, type PastFindingsTable } from "./tables";

/** A cluster as the fleet has it before a change. */
interface Shown {
  sighting: Sighting;
  termsId: string;
  findings: FleetFindingsTable[];
}

type Present = Sighting & { state: SightedState };

/** One writer at a time, so that two replicas cannot each decide on a latest state without the other's snapshot. */
export async function lockFleet(db: Database): Promise<void> {
  await db
    .insertInto("fleet_lock")
    .values({ scope: LATEST })
    .onConflict((conflict) => conflict.column("scope").doUpdateSet({ scope: LATEST }))
    .execute();
}

/** By key, for the clusters that a snapshot has sighted. */
async function shownOf(db: Database, snapshotId: string): Promise<Map<string, Shown>> {
  const keys = db.selectFrom("sightings").select("cluster_key").where("snapshot_id", "=", snapshotId);
  const clusters = await db
    .selectFrom("fleet_clusters as shown")
    .innerJoin("sightings", (join) =>
      join
        .onRef("sightings.snapshot_id", "=", "shown.snapshot_id")
        .onRef("sightings.cluster_key", "=", "shown.cluster_key"),
    )
    .selectAll("sightings")
    .select("terms_id")
    .where("scope", "=", LATEST)
    .where("shown.cluster_key", "in", keys)
    .execute();
  const findings = groupBy(
    await db
      .selectFrom("fleet_findings")
      .selectAll()
      .where("scope", "=", LATEST)
      .where("cluster_key", "in", keys)
      .execute(),
    (row) => row.cluster_key,
  );
  return new Map(
    clusters.map((row) => [
      row.cluster_key,
      { sighting: sightingOf(row), termsId: row.terms_id, findings: findings.get(row.cluster_key) ?? [] },
    ]),
  );
}

/** `summaries` spares reading the report, which is needed only when an earlier snapshot becomes the latest again. */
async function clusterRows(
  db: Database,
  snapshotId: string,
  sightings: Present[],
  summaries?: ClusterSummary[],
): Promise<Omit<FleetClustersTable, "since">[]> {
  const snapshot = db.selectFrom("snapshots").where("id", "=", snapshotId);
  const { source } = await snapshot.select("source").executeTakeFirstOrThrow();
  if (!summaries) {
    const { report } = await snapshot
      .select("report")
      .$narrowType<{ report: Uint8Array }>()
      .executeTakeFirstOrThrow();
    summaries = summariseClusters(unpackReport(report), () => []);
  }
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
      ...screenUrgencies(sighting.state),
      scope: LATEST,
      cluster_key: key,
      snapshot_id: snapshotId,
      source: sighting.live ? servedBy : source.slice(0, MAX_TERM),
      live: sighting.live ? 1 : 0,
      stale: 0,
      seen_at: sighting.seenAt,
    };
  });
}

/** What was shown before usually says since when each finding has been there, with no need for the whole history. */
function isExplainedBy(next: Present, shown: Shown | undefined, arrival: string): boolean {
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
  const unexplained = latest.filter((next) => !isExplainedBy(next, shown.get(next.key), arrival));
  const histories = await historiesOf(
    db,
    unexplained.map(({ key }) => key),
  );
  return latest.flatMap((next) => {
    const before = shown.get(next.key);
    const earlier = (histories.get(next.key) ?? (before ? [before.sighting] : [])).filter(
      ({ seenAt }) => seenAt <= next.seenAt,
    );
    return next.state.findings.map((finding, position) => ({
      scope: LATEST,
      cluster_key: next.key,
      finding_id: finding.id,
      position,
      check_id: finding.check,
      severity: finding.severity,
      summary: finding.summary,
      since: sinceOf(
        finding,
        [next, ...earlier],
        before?.findings.find((row) => row.finding_id === finding.id)?.since,
      ),
    }));
  });
}

/** Replaces the rows of these clusters. One with no latest sighting, or that is gone, leaves the fleet. */
async function replaceRows(
  db: Database,
  keys: string[],
  { latest, shown }: { latest: Map<string, Sighting>; shown: Map<string, Shown> },
  arrival?: { id: string; summaries: ClusterSummary[] },
): Promise<void> {
  const present = keys.map((key) => latest.get(key)).filter((each): each is Present => Boolean(each?.state));
  const findings = await findingRows(db, present, shown, arrival?.id ?? "");
  const findingsOf = groupBy(findings, (row) => row.cluster_key);

  for (const table of ["fleet_clusters", "fleet_findings"] as const)
    for (const batch of inBatches(keys))
      await db.deleteFrom(table).where("scope", "=", LATEST).where("cluster_key", "in", batch).execute();
  for (const [id, sightings] of groupBy(present, (sighting) => sighting.snapshotId)) {
    const rows = await clusterRows(db, id, sightings, id === arrival?.id ? arrival.summaries : undefined);
    const dated = rows.map((row) => ({
      ...row,
      since:
        findingsOf
          .get(row.cluster_key)
          ?.flatMap(({ since }) => since ?? [])
          .sort()[0] ?? null,
    }));
    for (const batch of inBatches(dated)) await db.insertInto("fleet_clusters").values(batch).execute();
  }
  for (const batch of inBatches(findings)) await db.insertInto("fleet_findings").values(batch).execute();
  await dropUnusedTerms(
    db,
    keys.flatMap((key) => shown.get(key)?.termsId ?? []),
  );
}

function endedFindings(
  { sighting: before, findings }: Shown,
  next: Sighting | undefined,
): PastFindingsTable[] {
  return findings.flatMap(({ finding_id, severity, since }) => {
    if (!next || since === null || next.state?.findings.some(({ id }) => id === finding_id)) return [];
    // Added files took the place of its snapshot. The finding goes on under another key.
    if (!next.live && !next.state) return [];
    const ending = { until: next.seenAt, last_seen_in: before.snapshotId, ended_in: next.snapshotId };
    return { scope: LATEST, finding_id, severity, since, ...ending };
  });
}

export async function addToFleet(db: Database, id: string, summaries: ClusterSummary[]): Promise<void> {
  const snapshot = await db
    .selectFrom("snapshots")
    .select(["id", "kind", "created_at"])
    .where("id", "=", id)
    .executeTakeFirstOrThrow();
  if (snapshot.kind !== "upload" && snapshot.kind !== "pull") return;
  await addSightings(db, snapshot, summaries);
  const [latest, shown] = [await latestSightings(db, id), await shownOf(db, id)];
  await replaceRows(db, [...latest.keys()], { latest, shown }, { id, summaries });

  const ended = [...shown].flatMap(([key, before]) => endedFindings(before, latest.get(key)));
  for (const batch of inBatches(ended))
    await db
      .insertInto("past_findings")
      .values(batch)
      .onConflict((conflict) =>
        conflict.columns(["scope", "finding_id", "since"]).doUpdateSet(({ ref }) => ({
          until: ref("excluded.until"),
          last_seen_in: ref("excluded.last_seen_in"),
          ended_in: ref("excluded.ended_in"),
        })),
      )
      .execute();
}

/** Decides again on the latest state of a snapshot's clusters, after its sightings came from a backup. */
export async function refreshFleet(db: Database, id: string): Promise<void> {
  const [latest, shown] = [await latestSightings(db, id), await shownOf(db, id)];
  await replaceRows(db, [...latest.keys()], { latest, shown });
}

/** Each cluster falls back to the snapshot before, as if this one had never come. */
export async function removeFromFleet(db: Database, id: string): Promise<void> {
  const own = await db
    .selectFrom("sightings")
    .select(["cluster_key", "seen_at", "state"])
    .where("snapshot_id", "=", id)
    .execute();
  const [latest, shown] = [await latestSightings(db, id, { without: id }), await shownOf(db, id)];
  await dropSightings(db, id);
  for (const { cluster_key, seen_at } of own)
    for (const finding of shown.get(cluster_key)?.findings ?? [])
      if (finding.since === seen_at) finding.since = null;
  // A cluster that another snapshot found to be gone stays gone, even if that snapshot has expired.
  const keys = own
    .filter((row) => shown.has(row.cluster_key) || row.state === null)
    .map((row) => row.cluster_key);
  await replaceRows(db, keys, { latest, shown });
  await db
    .deleteFrom("past_findings")
    .where("scope", "=", LATEST)
    .where((where) => where.or({ last_seen_in: id, ended_in: id }))
    .execute();
}

export async function forgetPastFindings(db: Database, endedBefore: Date): Promise<void> {
  await db
    .deleteFrom("past_findings")
    .where("scope", "=", LATEST)
    .where("until", "<", endedBefore.toISOString())
    .execute();
}

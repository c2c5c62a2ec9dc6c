// How sightings are stored, so that a cluster which did not change costs nothing. A moment is what one snapshot saw at
// one time. Moments that follow each other form a series, and a run gives a cluster one state for a stretch of it. The
// view `sightings` joins the two. Every write here needs the fleet's lock.
import { randomBytes } from "node:crypto";
import { groupBy } from "@/lib/cluster/group-by";
import { inBatches } from "../batches";
import type { Database } from "../tables";
import type { SightingMomentsTable, SightingsTable } from "./tables";

/** The end of a run that goes on. An unchanged pull then writes no run at all. */
const OPEN = 2 ** 31 - 1;

/** A record that a cluster is gone can outlive its snapshot, so it never shares a moment with the other sightings. */
const GONE = " gone";

type Place = Pick<SightingMomentsTable, "series" | "position">;

/** The name decides only how much is shared. Whatever it is, the view gives the same rows. */
async function seriesOf(db: Database, first: SightingsTable, isAlone: boolean): Promise<string> {
  if (first.state === null) return first.precedence + GONE;
  if (!first.live) return first.precedence;
  // A guest that is pulled directly has a time of its own, and a management cluster a precedence of its own.
  if (isAlone) return `${first.cluster_key} alone`;
  const snapshot = await db
    .selectFrom("snapshots")
    .select("source")
    .where("id", "=", first.snapshot_id)
    .executeTakeFirst();
  return `${first.precedence[0]} ${snapshot?.source.slice(0, 253)}`;
}

/** Precedence never falls within a series, so a run's last moment is its top one. A late arrival starts another. */
async function nextPlace(db: Database, series: string, precedence: string): Promise<Place> {
  const last = await db
    .selectFrom("sighting_moments")
    .select(["position", "precedence"])
    .where("series", "=", series)
    .orderBy("position", "desc")
    .limit(1)
    .executeTakeFirst();
  if (last && last.precedence > precedence) return nextPlace(db, precedence, precedence);
  return { series, position: (last?.position ?? 0) + 1 };
}

async function addMoment(db: Database, first: SightingsTable, rows: SightingsTable[]): Promise<void> {
  const { snapshot_id, live, seen_at, precedence } = first;
  const { series, position } = await nextPlace(db, await seriesOf(db, first, rows.length === 1), precedence);
  await db
    .insertInto("sighting_moments")
    .values({ series, position, snapshot_id, seen_at, precedence })
    .execute();

  // Besides the open runs, these are the ones that ended at the moment before, or at one that was deleted since.
  const reaching = await db
    .selectFrom("sighting_runs")
    .select(["cluster_key", "last_position", "state"])
    .where("series", "=", series)
    .where("last_position", ">=", position - 1)
    .execute();
  const states = new Map(rows.map((row) => [row.cluster_key, row.state]));
  const endOf = (run: (typeof reaching)[number]): number =>
    states.get(run.cluster_key) === run.state ? OPEN : position - 1;
  const moved = reaching.filter((run) => run.last_position !== endOf(run));
  for (const [last_position, runs] of groupBy(moved, endOf))
    for (const keys of inBatches(runs.map((run) => run.cluster_key)))
      await db
        .updateTable("sighting_runs")
        .set({ last_position })
        .where("series", "=", series)
        .where("last_position", ">=", position - 1)
        .where("cluster_key", "in", keys)
        .execute();

  for (const run of reaching) if (endOf(run) === OPEN) states.delete(run.cluster_key);
  const span = { series, first_position: position, last_position: OPEN, live };
  const begun = [...states].map(([cluster_key, state]) => ({ ...span, cluster_key, state }));
  for (const batch of inBatches(begun)) await db.insertInto("sighting_runs").values(batch).execute();
}

export async function insertSightings(db: Database, rows: SightingsTable[]): Promise<void> {
  for (const moment of groupBy(rows, (row) => row.precedence + (row.state === null ? GONE : "")).values())
    if (moment[0]) await addMoment(db, moment[0], moment);
}

/** Deletes a snapshot's moments, and the runs that are left with none. */
export async function dropMoments(db: Database, id: string, { keepGone = false } = {}): Promise<void> {
  const places = await db
    .deleteFrom("sighting_moments")
    .where("snapshot_id", "=", id)
    .$if(keepGone, (query) =>
      query.where((where) => where("series", "!=", where("precedence", "||", GONE).$castTo<string>())),
    )
    .returning(["series", "position"])
    .execute();
  for (const { series, position } of places)
    await db
      .deleteFrom("sighting_runs")
      .where("series", "=", series)
      .where("last_position", ">=", position)
      .where("first_position", "<=", position)
      .where(({ not, exists, selectFrom }) =>
        not(
          exists(
            selectFrom("sighting_moments")
              .select("position")
              .where("series", "=", series)
              .whereRef("position", ">=", "first_position")
              .whereRef("position", "<=", "last_position"),
          ),
        ),
      )
      .execute();
}

/** Deletes single records that a cluster is gone. Each is a run of its own. */
export async function dropGoneRecords(
  db: Database,
  records: Pick<SightingsTable, "cluster_key" | "precedence">[],
): Promise<void> {
  for (const [series, ofSeries] of groupBy(records, ({ precedence }) => precedence + GONE)) {
    for (const keys of inBatches(ofSeries.map((record) => record.cluster_key)))
      await db
        .deleteFrom("sighting_runs")
        .where("series", "=", series)
        .where("cluster_key", "in", keys)
        .execute();
    await db
      .deleteFrom("sighting_moments")
      .where("series", "=", series)
      .where(({ not, exists, selectFrom }) =>
        not(exists(selectFrom("sighting_runs").select("series").where("series", "=", series))),
      )
      .execute();
  }
}

/** For each cluster of a snapshot, its top pull but for the snapshot `without`. It reads one moment of each run. */
export async function findTopPulls(
  db: Database,
  snapshotId: string,
  without: string,
): Promise<Omit<SightingsTable, "precedence">[]> {
  const keys = db.selectFrom("sightings").select("cluster_key").where("snapshot_id", "=", snapshotId);
  const ranked = db
    .selectFrom("sighting_runs as run")
    .innerJoin("sighting_moments as moment", (join) =>
      join
        .onRef("moment.series", "=", "run.series")
        .on("moment.position", "=", (query) =>
          query
            .selectFrom("sighting_moments as within")
            .select("within.position")
            .whereRef("within.series", "=", "run.series")
            .whereRef("within.position", ">=", "run.first_position")
            .whereRef("within.position", "<=", "run.last_position")
            .where("within.snapshot_id", "!=", without)
            .orderBy("within.position", "desc")
            .limit(1),
        ),
    )
    .select(["snapshot_id", "cluster_key", "live", "seen_at", "state"])
    .select(({ fn }) =>
      fn
        .agg<number>("row_number")
        .over((over) => over.partitionBy("cluster_key").orderBy("precedence", "desc"))
        .as("place"),
    )
    .where("cluster_key", "in", keys)
    .where("live", "=", 1);
  return db.selectFrom(ranked.as("ranked")).selectAll().where("place", "=", 1).execute();
}

/**
 * Readies a backup's sightings to be copied into `store`, row by row. Those of the snapshots `held` are left out, and
 * a series that both have is renamed, since each may have continued it in its own way.
 */
export async function setRunsApart(backup: Database, store: Database, held: Set<string>): Promise<void> {
  const sighted = await backup.selectFrom("sighting_moments").select("snapshot_id").distinct().execute();
  for (const { snapshot_id } of sighted) if (held.has(snapshot_id)) await dropMoments(backup, snapshot_id);
  const taken = await store.selectFrom("sighting_moments").select("series").distinct().execute();
  const suffix = ` ${randomBytes(8).toString("hex")}`;
  for (const batch of inBatches(taken.map((row) => row.series)))
    for (const table of ["sighting_moments", "sighting_runs"] as const)
      await backup
        .updateTable(table)
        .set((set) => ({ series: set("series", "||", suffix) }))
        .where("series", "in", batch)
        .execute();
}

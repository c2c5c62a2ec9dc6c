// A cluster that left, was retired or was merged keeps its rows under the scope FORMER, where nothing counts them.
import type { DepartureReason } from "@/lib/report/standing";
import { inBatches } from "../batches";
import type { Database } from "../tables";
import { count } from "./counts";
import { deleteRanks } from "./screen-ranks";
import { dropUnusedTerms } from "./search-terms";
import { type FleetClustersTable, FORMER, LATEST } from "./tables";

async function moveFindings(db: Database, keys: string[], from: string, to: string): Promise<void> {
  if (keys.length === 0) return;
  // An import can leave findings beside the row of a cluster that left.
  await db.deleteFrom("fleet_findings").where("scope", "=", to).where("cluster_key", "in", keys).execute();
  await db
    .updateTable("fleet_findings")
    .set({ scope: to })
    .where("scope", "=", from)
    .where("cluster_key", "in", keys)
    .execute();
}

/** One that left cannot be put back, so its findings are not kept: they are left to the caller. */
export async function moveToFormer(
  db: Database,
  keys: string[],
  departure: DepartureReason,
  departed_at: string,
): Promise<void> {
  await forgetLeft(db, keys);
  await deleteRanks(db, LATEST, keys);
  for (const batch of inBatches(keys)) {
    await db
      .updateTable("fleet_clusters")
      .set({ scope: FORMER, departure, departed_at, ranked_with: "" })
      .where("scope", "=", LATEST)
      .where("cluster_key", "in", batch)
      .execute();
    if (departure !== "left") await moveFindings(db, batch, LATEST, FORMER);
  }
}

/** The former clusters that a snapshot has sighted. */
export async function listFormerKeysIn(db: Database, snapshotId: string): Promise<string[]> {
  const rows = await db
    .selectFrom("fleet_clusters")
    .select("cluster_key")
    .where("scope", "=", FORMER)
    .where(
      "cluster_key",
      "in",
      db.selectFrom("sightings").select("cluster_key").where("snapshot_id", "=", snapshotId),
    )
    .execute();
  return rows.map((row) => row.cluster_key);
}

/** Puts back those of these clusters that were retired or merged, and gives their keys. */
export async function moveToLatest(db: Database, keys: string[]): Promise<string[]> {
  const moved = [];
  for (const batch of inBatches(keys)) {
    const rows = await db
      .updateTable("fleet_clusters")
      .set({ scope: LATEST, departure: null, departed_at: null })
      .where("scope", "=", FORMER)
      .where("departure", "!=", "left")
      .where("cluster_key", "in", batch)
      .returning("cluster_key")
      .execute();
    const back = rows.map((row) => row.cluster_key);
    await moveFindings(db, back, FORMER, LATEST);
    moved.push(...back);
  }
  return moved;
}

const left = (db: Database) =>
  db.deleteFrom("fleet_clusters").where((where) => where.and({ scope: FORMER, departure: "left" }));

async function forget(db: Database, deletion: ReturnType<typeof left>): Promise<string[]> {
  const rows = await deletion.returning(["cluster_key", "terms_id"]).execute();
  await dropUnusedTerms(
    db,
    rows.map((row) => row.terms_id),
  );
  return rows.map((row) => row.cluster_key);
}

export async function forgetLeft(db: Database, keys: string[]): Promise<void> {
  for (const batch of inBatches(keys)) await forget(db, left(db).where("cluster_key", "in", batch));
}

export function forgetLeftBefore(db: Database, time: Date): Promise<string[]> {
  return forget(db, left(db).where("departed_at", "<", time.toISOString()));
}

/** Of those that had left and are in the fleet again. */
export async function forgetLeftThatAreBack(db: Database): Promise<void> {
  const shown = db.selectFrom("fleet_clusters").select("cluster_key").where("scope", "=", LATEST);
  await forget(db, left(db).where("cluster_key", "in", shown));
}

/** These clusters' rows, whether they are in the fleet or were. */
export async function loadRows(db: Database, keys: string[]): Promise<FleetClustersTable[]> {
  const known = db.selectFrom("fleet_clusters").selectAll().where("scope", "in", [LATEST, FORMER]);
  const rows = [];
  for (const batch of inBatches(keys)) rows.push(await known.where("cluster_key", "in", batch).execute());
  return rows.flat();
}

/** The rows that were pulled from a source: those in the fleet, and those that are retired. */
export function loadRowsOfSource(db: Database, source: string): Promise<FleetClustersTable[]> {
  return db
    .selectFrom("fleet_clusters")
    .selectAll()
    .where("scope", "in", [LATEST, FORMER])
    .where((where) => where.and({ live: 1, source }))
    .where((where) => where("departure", "is", null).or("departure", "=", "retired"))
    .execute();
}

export function countFormer(
  db: Database,
): Promise<(Pick<FleetClustersTable, "live" | "source" | "departure"> & { count: number })[]> {
  return db
    .selectFrom("fleet_clusters")
    .select(["live", "source", "departure", count])
    .where("scope", "=", FORMER)
    .groupBy(["live", "source", "departure"])
    .execute();
}

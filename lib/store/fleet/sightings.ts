// Every cluster's history: one sighting for each snapshot that speaks of it.
import { sql } from "kysely";
import { groupBy } from "@/lib/cluster/group-by";
import { inBatches } from "../batches";
import type { Database } from "../tables";
import { dropGoneRecords, dropMoments, findTopPulls } from "./sighting-runs";
import { LATEST, type SightedState, type SightingsTable } from "./tables";

export { insertSightings } from "./sighting-runs";

export interface Sighting {
  snapshotId: string;
  key: string;
  live: boolean;
  seenAt: string;
  /** Null: the cluster is gone. */
  state: SightedState | null;
}

export function sightingOf(row: Omit<SightingsTable, "precedence">): Sighting {
  return {
    snapshotId: row.snapshot_id,
    key: row.cluster_key,
    live: row.live === 1,
    seenAt: row.seen_at,
    state: JSON.parse(row.state ?? "null") as Sighting["state"],
  };
}

/** In the order of their capture times. */
export async function listSightings(db: Database, snapshotIds: string[]): Promise<Sighting[]> {
  if (snapshotIds.length === 0) return [];
  const rows = await db
    .selectFrom("sightings")
    .selectAll()
    .where("snapshot_id", "in", snapshotIds)
    .orderBy("seen_at")
    .execute();
  return rows.map(sightingOf);
}

/**
 * Deletes a snapshot's sightings. With `keepGone`, those that record a cluster as gone stay, since an earlier sighting
 * would otherwise bring it back. Such a record is deleted with the last sighting that is older than it.
 */
export async function dropSightings(db: Database, id: string, { keepGone = false } = {}): Promise<void> {
  const staying = db
    .selectFrom("fleet_clusters as shown")
    .select("shown.scope")
    .where("shown.scope", "=", LATEST)
    .where("shown.cluster_key", "=", sql.ref<string>("sightings.cluster_key"))
    .where("shown.snapshot_id", "!=", id);
  // Only a cluster that is not in the fleet can have such a record. Skipping the rest spares reading their history.
  const leaving = await db
    .selectFrom("sightings")
    .select("cluster_key")
    .where("snapshot_id", "=", id)
    .where((where) => where("state", "is", null).or(where.not(where.exists(staying))))
    .execute();
  const keys = leaving.map((row) => row.cluster_key);
  await dropMoments(db, id, { keepGone });
  for (const batch of inBatches(keys)) {
    const needless = await db
      .selectFrom("sightings")
      .select(["cluster_key", "precedence"])
      .where("cluster_key", "in", batch)
      .where("state", "is", null)
      .where(({ and, exists, not, selectFrom }) => {
        const expired = selectFrom("snapshots")
          .select("id")
          .whereRef("id", "=", "sightings.snapshot_id")
          .where((where) => where.or({ id, status: "deleted" }));
        const earlier = selectFrom("sightings as earlier")
          .select("earlier.live")
          .whereRef("earlier.cluster_key", "=", "sightings.cluster_key")
          .whereRef("earlier.seen_at", "<=", "sightings.seen_at")
          .where("earlier.state", "is not", null);
        return and([exists(expired), not(exists(earlier))]);
      })
      .execute();
    await dropGoneRecords(db, needless);
  }
}

/** Each cluster's sightings, the newest first. */
export async function loadHistories(db: Database, keys: string[]): Promise<Map<string, Sighting[]>> {
  const sightings: Sighting[][] = [];
  for (const batch of inBatches(keys)) {
    const rows = await db
      .selectFrom("sightings")
      .selectAll()
      .where("cluster_key", "in", batch)
      .orderBy("seen_at", "desc")
      .orderBy("precedence", "desc")
      .execute();
    sightings.push(rows.map(sightingOf));
  }
  return groupBy(sightings.flat(), (sighting) => sighting.key);
}

/** For each cluster of a snapshot: its top pull, and all of its uploads, by precedence. The snapshot `without` is left out. */
export async function loadCandidates(
  db: Database,
  snapshotId: string,
  without: string,
): Promise<{ pulls: Sighting[]; uploads: Sighting[] }> {
  const pulls = await findTopPulls(db, snapshotId, without);
  const uploads = await db
    .selectFrom("sightings")
    .selectAll()
    .where(
      "cluster_key",
      "in",
      db.selectFrom("sightings").select("cluster_key").where("snapshot_id", "=", snapshotId),
    )
    .where("snapshot_id", "!=", without)
    .where("live", "=", 0)
    .orderBy("precedence", "desc")
    .execute();
  return { pulls: pulls.map(sightingOf), uploads: uploads.map(sightingOf) };
}

/** The top pull of the same cluster among those captured later. The snapshot `without` is left out. */
export async function findLaterPull(
  db: Database,
  { key, seenAt }: Sighting,
  without: string,
): Promise<Sighting | undefined> {
  const row = await db
    .selectFrom("sightings")
    .selectAll()
    .where((where) => where.and({ cluster_key: key, live: 1 }))
    .where("seen_at", ">", seenAt)
    .where("snapshot_id", "!=", without)
    .orderBy("precedence", "desc")
    .limit(1)
    .executeTakeFirst();
  return row && sightingOf(row);
}

export async function listSightedKeys(db: Database): Promise<string[]> {
  const rows = await db.selectFrom("sighting_runs").select("cluster_key").distinct().execute();
  return rows.map((row) => row.cluster_key);
}

export async function listSnapshotsRecordingGone(db: Database): Promise<string[]> {
  const rows = await db.selectFrom("sightings").select("snapshot_id").where("state", "is", null).execute();
  return rows.map((row) => row.snapshot_id);
}

// The lasting record of what each cluster ran: a row for each change, which outlives the pull that showed it.
import { sql } from "kysely";
import type { Presence } from "@/lib/report/changes";
import { inBatches } from "../batches";
import type { Database } from "../tables";

export interface ClusterVersionsTable {
  cluster_key: string;
  /** The capture time from which it holds, or when the cluster was retired. */
  at: string;
  /** "" for a retirement. */
  snapshot_id: string;
  /** 0: it is from an upload, so it can always be worked out again. */
  live: 0 | 1;
  name: string;
  presence: Presence;
  version: string | null;
  /** JSON: pairs of a pool's name and its version. */
  pools: string;
}

/** A store from before the record, or its imported backup. */
export interface RecordGapsTable {
  id: string;
  /** Pulls before this had expired by then. Null if none had. */
  complete_from: string | null;
  /** The last key whose sightings have been read into the record. Null once all have. */
  filled_to: string | null;
}

/** Each takes the place of a row of the same cluster and time. */
export async function saveVersions(db: Database, rows: ClusterVersionsTable[]): Promise<void> {
  const distinct = [...new Map(rows.map((row) => [`${row.cluster_key} ${row.at}`, row])).values()];
  const columns = ["snapshot_id", "live", "name", "presence", "version", "pools"];
  const given = Object.fromEntries(columns.map((column) => [column, sql.ref(`excluded.${column}`)]));
  for (const batch of inBatches(distinct))
    await db
      .insertInto("cluster_versions")
      .values(batch)
      .onConflict((conflict) => conflict.columns(["cluster_key", "at"]).doUpdateSet(given))
      .execute();
}

function lastRows(db: Database, { keys, by }: { keys?: string[]; by?: string }) {
  let times = db
    .selectFrom("cluster_versions")
    .select(({ fn }) => ["cluster_key", fn.max("at").as("at")])
    .groupBy("cluster_key");
  if (keys) times = times.where("cluster_key", "in", keys);
  // As an expression, so that SQLite walks the primary key instead of sorting what the index on time finds.
  if (by) times = times.where(sql`at || ''`, "<=", by);
  return db
    .selectFrom(times.as("last"))
    .innerJoin("cluster_versions as row", (join) =>
      join.onRef("row.cluster_key", "=", "last.cluster_key").onRef("row.at", "=", "last.at"),
    )
    .selectAll("row");
}

/** By key. */
export async function loadLastVersions(
  db: Database,
  keys: string[],
): Promise<Map<string, ClusterVersionsTable>> {
  const rows = [];
  for (const batch of inBatches(keys)) rows.push(await lastRows(db, { keys: batch }).execute());
  return new Map(rows.flat().map((row) => [row.cluster_key, row]));
}

/** Each cluster's row as of `from`, then every row up to `to`, the oldest first. */
export async function* readVersionsDuring(
  db: Database,
  from: string,
  to: string,
): AsyncGenerator<ClusterVersionsTable[]> {
  yield lastRows(db, { by: from }).execute();
  const page = db
    .selectFrom("cluster_versions")
    .selectAll()
    .where("at", "<=", to)
    .orderBy("at")
    .orderBy("cluster_key")
    .limit(5000);
  let rows = await page.where("at", ">", from).execute();
  for (let last = rows.at(-1); last; last = rows.at(-1)) {
    yield rows;
    rows = await page.where(sql<boolean>`(at, cluster_key) > (${last.at}, ${last.cluster_key})`).execute();
  }
}

/** Takes out this snapshot's rows, and gives their clusters' keys. */
export async function forgetVersionsFrom(db: Database, id: string): Promise<string[]> {
  const own = db.selectFrom("cluster_versions").select("cluster_key").where("snapshot_id", "=", id);
  const keys = (await own.execute()).map((row) => row.cluster_key);
  for (const batch of inBatches(keys))
    await db
      .deleteFrom("cluster_versions")
      .where("cluster_key", "in", batch)
      // Another upload's row may have carried over a version that it lacked itself.
      .where((where) => where.or({ snapshot_id: id, live: 0 }))
      .execute();
  return keys;
}

/** With `unlessSeen`, only of the clusters of which no more is recorded than that they went. */
export async function forgetVersionsOf(
  db: Database,
  keys: string[],
  { unlessSeen = false } = {},
): Promise<void> {
  for (const batch of inBatches(keys)) {
    const seen = db
      .selectFrom("cluster_versions")
      .select("cluster_key")
      .where("cluster_key", "in", batch)
      .where("presence", "=", "present");
    const rows = db.deleteFrom("cluster_versions").where("cluster_key", "in", batch);
    await (unlessSeen ? rows.where("cluster_key", "not in", seen) : rows).execute();
  }
}

export async function deleteVersion(db: Database, { cluster_key, at }: ClusterVersionsTable): Promise<void> {
  await db
    .deleteFrom("cluster_versions")
    .where((where) => where.and({ cluster_key, at }))
    .execute();
}

/** Keeps, of the pulls' rows before that time, only the one that says what a cluster still ran then. */
export async function forgetOldVersions(db: Database, before: Date): Promise<void> {
  const time = before.toISOString();
  await db
    .deleteFrom("cluster_versions")
    .where("at", "<", time)
    .where("live", "=", 1)
    .where(({ exists, selectFrom }) =>
      exists(
        selectFrom("cluster_versions as later")
          .select("later.at")
          .whereRef("later.cluster_key", "=", "cluster_versions.cluster_key")
          .whereRef("later.at", ">", "cluster_versions.at")
          .where("later.at", "<", time),
      ),
    )
    .execute();
}

/** The time of the first row, or of the first from a pull. */
export async function findFirstVersion(db: Database, { live = false } = {}): Promise<string | undefined> {
  const rows = db
    .selectFrom("cluster_versions")
    .select("at")
    .where("presence", "=", "present")
    .orderBy("at")
    .limit(1);
  return (await (live ? rows.where("live", "=", 1) : rows).executeTakeFirst())?.at;
}

export function listRecordGaps(db: Database): Promise<RecordGapsTable[]> {
  return db.selectFrom("record_gaps").selectAll().execute();
}

export async function markFilled(db: Database, id: string, filled_to: string | null): Promise<void> {
  await db.updateTable("record_gaps").set({ filled_to }).where("id", "=", id).execute();
}

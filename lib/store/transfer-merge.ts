// Joins a backup, held in a temporary store, to a store that may be in use. Where they differ, the store is right.
import { inBatches } from "./batches";
import { lockFleet, refreshFleet } from "./fleet/latest";
import { dropUnusedTerms } from "./fleet/search-terms";
import { LATEST } from "./fleet/tables";
import { deleteSnapshot } from "./snapshots";
import type { Database, SnapshotsTable } from "./tables";
import { addRows, batchesOf, tablesOf } from "./transfer-tables";

/** Counts of the backup's snapshots. */
export interface Imported {
  added: number;
  present: number;
  deletedSince: number;
}

async function statusesIn(db: Database): Promise<Map<string, SnapshotsTable["status"]>> {
  const rows = await db.selectFrom("snapshots").select(["id", "status"]).execute();
  return new Map(rows.map(({ id, status }) => [id, status]));
}

/** Takes out of the backup's fleet the clusters that the store knows too: mixed, their rows would revive old findings. */
async function withdrawClusters(
  backup: Database,
  db: Database,
): Promise<{ snapshot_id: string; terms_id: string }[]> {
  const known = await db.selectFrom("sightings").select("cluster_key").distinct().execute();
  const withdrawn = [];
  for (const keys of inBatches(known.map((row) => row.cluster_key))) {
    const from = (table: "fleet_findings" | "fleet_clusters") =>
      backup.deleteFrom(table).where("scope", "=", LATEST).where("cluster_key", "in", keys);
    await from("fleet_findings").execute();
    withdrawn.push(...(await from("fleet_clusters").returning(["snapshot_id", "terms_id"]).execute()));
  }
  return withdrawn;
}

export function merge(backup: Database, store: Database): Promise<Imported> {
  return store.transaction().execute(async (db) => {
    await lockFleet(db);
    const held = await statusesIn(db);
    const imported = { added: 0, present: 0, deletedSince: 0 };
    for (const [id, status] of await statusesIn(backup)) {
      if (status === "deleted") continue;
      const there = held.get(id);
      imported[there === undefined ? "added" : there === "deleted" ? "deletedSince" : "present"]++;
      // A deleted snapshot's Captures must not return, and an unfinished one makes its own rows.
      if (there !== undefined && there !== "ready") await deleteSnapshot(backup, id);
    }
    // Nor must a sign-in that has ended.
    if (held.size > 0) await backup.deleteFrom("sessions").execute();
    const withdrawn = await withdrawClusters(backup, db);

    for (const table of await tablesOf(backup))
      for await (const rows of batchesOf(backup, table)) await addRows(db, table.name, rows);

    // A cluster that has left the backup's fleet has no row there to withdraw.
    const gone = await backup
      .selectFrom("sightings")
      .select("snapshot_id")
      .where("state", "is", null)
      .execute();
    for (const id of new Set([...withdrawn, ...(held.size > 0 ? gone : [])].map((row) => row.snapshot_id)))
      if (!held.has(id)) await refreshFleet(db, id);
    await dropUnusedTerms(
      db,
      withdrawn.map((row) => row.terms_id),
    );
    return imported;
  });
}

// Joins a backup, held in a temporary store, to a store that may be in use. Where they differ, the store is right.
import type { Readable } from "node:stream";
import { releaseWorsened } from "@/lib/store/fleet/acknowledged";
import { dropUnusedDrawings } from "@/lib/store/fleet/drawings";
import { moveToLatest } from "@/lib/store/fleet/former";
import { type DeletedCluster, deleteLatestRows } from "@/lib/store/fleet/latest-rows";
import { changeFleet } from "@/lib/store/fleet/lock";
import { deleteRanks } from "@/lib/store/fleet/screen-ranks";
import { dropUnusedTerms } from "@/lib/store/fleet/search-terms";
import { setRunsApart } from "@/lib/store/fleet/sighting-runs";
import { listSightedKeys, listSnapshotsRecordingGone } from "@/lib/store/fleet/sightings";
import { LATEST } from "@/lib/store/fleet/tables";
import { recountPieces } from "@/lib/store/pieces";
import { deleteAllSessions } from "@/lib/store/sessions";
import { loadStatuses } from "@/lib/store/snapshots";
import type { Database } from "@/lib/store/tables";
import { withBackup } from "@/lib/store/transfer-import";
import { addRows, listTables, readBatches } from "@/lib/store/transfer-tables";
import { refreshFleet } from "./latest";
import { settleFleet } from "./set-aside";
import { deleteSnapshot } from "./snapshots";

/** Counts of the backup's snapshots. */
export interface Imported {
  added: number;
  present: number;
  deletedSince: number;
}

/** Takes out of the backup's fleet the clusters that the store knows too. Mixed rows would bring back old findings. */
async function withdrawClusters(backup: Database, db: Database): Promise<DeletedCluster[]> {
  const known = await listSightedKeys(db);
  await moveToLatest(backup, known);
  await deleteRanks(backup, LATEST, known);
  return deleteLatestRows(backup, known);
}

function merge(backup: Database, store: Database): Promise<Imported> {
  return changeFleet(store, async (db) => {
    const held = await loadStatuses(db);
    const imported = { added: 0, present: 0, deletedSince: 0 };
    for (const [id, status] of await loadStatuses(backup)) {
      if (status === "deleted") continue;
      const there = held.get(id);
      imported[there === undefined ? "added" : there === "deleted" ? "deletedSince" : "present"]++;
      // Skip what the store has deleted, so that it stays deleted, and what it is still analysing.
      if (there !== undefined && there !== "ready") await deleteSnapshot(backup, id);
    }
    // A store in use may have ended sign-ins that the backup still holds.
    if (held.size > 0) await deleteAllSessions(backup);
    const withdrawn = await withdrawClusters(backup, db);
    await setRunsApart(backup, db, new Set(held.keys()));

    for (const table of await listTables(backup))
      for await (const rows of readBatches(backup, table)) await addRows(db, table.name, rows);
    // Where both had a row the store's stayed, so some of what the backup's row named may be unused.
    if (held.size > 0) {
      await recountPieces(db);
      await dropUnusedDrawings(db);
    }

    // The store may still show a cluster that the backup records as gone, so those are decided again too.
    const gone = held.size > 0 ? await listSnapshotsRecordingGone(backup) : [];
    for (const id of new Set([...withdrawn.map((row) => row.snapshot_id), ...gone]))
      if (!held.has(id)) await refreshFleet(db, id);
    await settleFleet(db);
    await dropUnusedTerms(
      db,
      withdrawn.map((row) => row.terms_id),
    );
    await releaseWorsened(db);
    return imported;
  });
}

/** Adds all of a backup to the store, or none of it. Nothing that the store holds is changed. */
export function importStore(db: Database, input: Readable): Promise<Imported> {
  return withBackup(input, (backup) => merge(backup, db));
}

// The names of clusters that left the fleet: where an earlier release kept none, and when they are given up.
import { groupBy } from "@/lib/cluster/group-by";
import { KEEP_LEFT_DAYS } from "@/lib/report/standing";
import { forgetLeftBefore, loadRows } from "@/lib/store/fleet/former";
import { insertLatestRows } from "@/lib/store/fleet/latest-rows";
import { changeFleet } from "@/lib/store/fleet/lock";
import { listSightings, listSnapshotsRecordingGone, loadHistories } from "@/lib/store/fleet/sightings";
import { FORMER } from "@/lib/store/fleet/tables";
import type { Database } from "@/lib/store/tables";
import { clusterRows, type Present } from "./latest";
import { forgetAllDecisions } from "./set-aside";

async function nameThoseGoneIn(db: Database, id: string): Promise<void> {
  const gone = (await listSightings(db, [id])).filter(({ live, state }) => live && !state);
  const leftAt = new Map(gone.map(({ key, seenAt }) => [key, seenAt]));
  for (const { cluster_key } of await loadRows(db, [...leftAt.keys()])) leftAt.delete(cluster_key);
  const histories = await loadHistories(db, [...leftAt.keys()]);
  const last = [...histories.values()].flatMap(
    (each) => each.find((one): one is Present => one.state !== null) ?? [],
  );
  for (const [part, sightings] of groupBy(last, (sighting) => sighting.snapshotId)) {
    const rows = await clusterRows(db, part, sightings);
    const former = { scope: FORMER, departure: "left", since: null, ranked_with: "" } as const;
    await insertLatestRows(
      db,
      rows.map((row) => ({ ...row, ...former, departed_at: leftAt.get(row.cluster_key) })),
      [],
    );
  }
}

/** Takes each name from the last snapshot that had the cluster, so it must run before pulls expire. */
export async function nameDeparted(store: Database): Promise<void> {
  for (const id of new Set(await listSnapshotsRecordingGone(store)))
    await changeFleet(store, (db) => nameThoseGoneIn(db, id));
}

export function forgetDeparted(store: Database): Promise<void> {
  const limit = new Date(Date.now() - KEEP_LEFT_DAYS * 86_400_000);
  return changeFleet(store, async (db) => forgetAllDecisions(db, await forgetLeftBefore(db, limit)));
}

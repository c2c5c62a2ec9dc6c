// What an editor can decide about clusters. Each is one transaction.
import {
  endRetirements,
  loadSameClusters,
  saveRetirements,
  saveSameClusters,
} from "@/lib/store/fleet/decisions";
import { loadRows, loadRowsOfSource } from "@/lib/store/fleet/former";
import { changeFleet } from "@/lib/store/fleet/lock";
import { type FleetClustersTable, LATEST } from "@/lib/store/fleet/tables";
import { deleteSource } from "@/lib/store/sources";
import type { Database } from "@/lib/store/tables";
import { conflictOf, groupOf, join } from "./duplicates";
import { putBack, settleFleet } from "./set-aside";
import { loadStaleness } from "./stale";

/** Why nothing was changed. */
export type Refusal =
  | "not_found"
  | "not_in_fleet"
  | "still_pulled"
  | "not_retired"
  | "different_ids"
  | "both_pulled"
  | "not_merged";

export type Outcome = { keys: string[] } | { refusal: Refusal };

export interface Reason {
  by: string;
  note?: string;
}

const keysOf = (rows: { cluster_key: string }[]): string[] => rows.map((row) => row.cluster_key);

async function retire(db: Database, rows: FleetClustersTable[], { by, note }: Reason): Promise<string[]> {
  const decision = { decided_at: new Date().toISOString(), decided_by: by, note: note || null };
  await saveRetirements(
    db,
    rows.map(({ cluster_key, snapshot_id, seen_at }) => ({
      ...decision,
      status: "retired",
      cluster_key,
      snapshot_id,
      seen_at,
    })),
  );
  await settleFleet(db);
  return keysOf(rows);
}

/** The next pull would bring it back, and until then a live fault would be hidden. */
async function retireUnlessPulled(
  db: Database,
  rows: FleetClustersTable[],
  reason: Reason,
): Promise<Outcome> {
  const shown = rows.filter(({ departure }) => !departure);
  if (shown.length === 0) return { refusal: rows.length === 0 ? "not_found" : "not_in_fleet" };
  const { isStale } = await loadStaleness(db, LATEST);
  if (shown.some((row) => row.live === 1 && !isStale(row))) return { refusal: "still_pulled" };
  return { keys: await retire(db, shown, reason) };
}

async function restore(db: Database, rows: FleetClustersTable[]): Promise<Outcome> {
  const keys = keysOf(rows.filter(({ departure }) => departure === "retired"));
  if (keys.length === 0) return { refusal: rows.length === 0 ? "not_found" : "not_retired" };
  await endRetirements(db, keys, "undone");
  await putBack(db, keys);
  await settleFleet(db);
  return { keys };
}

export function retireCluster(store: Database, key: string, reason: Reason): Promise<Outcome> {
  return changeFleet(store, async (db) => retireUnlessPulled(db, await loadRows(db, [key]), reason));
}

export function restoreCluster(store: Database, key: string): Promise<Outcome> {
  return changeFleet(store, async (db) => restore(db, await loadRows(db, [key])));
}

export function retireSource(store: Database, name: string, reason: Reason): Promise<Outcome> {
  return changeFleet(store, async (db) => retireUnlessPulled(db, await loadRowsOfSource(db, name), reason));
}

export function restoreSource(store: Database, name: string): Promise<Outcome> {
  return changeFleet(store, async (db) => restore(db, await loadRowsOfSource(db, name)));
}

/** Takes a source that is no longer configured off the list, and retires its clusters. Gives their keys. */
export function removeSource(store: Database, name: string, by: string): Promise<string[]> {
  return changeFleet(store, async (db) => {
    await deleteSource(db, name);
    const shown = (await loadRowsOfSource(db, name)).filter(({ departure }) => !departure);
    return retire(db, shown, { by, note: "Its source was removed." });
  });
}

export function mergeClusters(store: Database, keys: [string, string], by: string): Promise<Outcome> {
  return changeFleet(store, async (db) => {
    const named = await loadRows(db, keys);
    if (named.length < 2) return { refusal: "not_found" };
    if (named.some(({ departure }) => departure)) return { refusal: "not_in_fleet" };
    const groups = await loadSameClusters(db);
    const changed = join(groups, keys, by);
    const conflict = conflictOf(await loadRows(db, keysOf(groupOf(keys[0], [...groups.values()], groups))));
    if (conflict) return { refusal: conflict };
    await saveSameClusters(db, changed);
    await settleFleet(db);
    return { keys };
  });
}

/** Takes one key out of its group. The names of its nodes then join nothing. */
export function separateCluster(store: Database, key: string, by: string): Promise<Outcome> {
  return changeFleet(store, async (db) => {
    if ((await loadRows(db, [key])).length === 0) return { refusal: "not_found" };
    if (!(await loadSameClusters(db)).get(key)?.group_id) return { refusal: "not_merged" };
    const decided_at = new Date().toISOString();
    await saveSameClusters(db, [{ cluster_key: key, group_id: null, decided_at, decided_by: by }]);
    await settleFleet(db);
    return { keys: [key] };
  });
}

// Keeps retired and merged clusters out of the latest fleet. All of it runs inside the caller's transaction.
import { groupBy } from "@/lib/cluster/group-by";
import type { DepartureReason } from "@/lib/report/standing";
import { forgetAcknowledged } from "@/lib/store/acknowledgements";
import {
  endRetirements,
  forgetDecisions,
  listUnappliedRetirements,
  loadSameClusters,
  saveSameClusters,
} from "@/lib/store/fleet/decisions";
import {
  forgetLeft,
  forgetLeftThatAreBack,
  loadRows,
  moveToFormer,
  moveToLatest,
} from "@/lib/store/fleet/former";
import { loadLookalikes } from "@/lib/store/fleet/lookalikes";
import { loadHistories } from "@/lib/store/fleet/sightings";
import type { Database } from "@/lib/store/tables";
import { forgetCleared } from "./announcements";
import { chooseMerged, joinTwins } from "./duplicates";
import { recordDeparture, recordReturn, recordVanishing } from "./record";

async function setAside(
  db: Database,
  keys: string[],
  reason: "retired" | "merged",
  time: string,
): Promise<void> {
  if (keys.length === 0) return;
  await recordDeparture(db, keys, reason, time);
  await moveToFormer(db, keys, reason, time);
}

export async function putBack(db: Database, keys: string[]): Promise<void> {
  if (keys.length > 0) await recordReturn(db, await moveToLatest(db, keys));
}

/** A retired cluster returns as soon as another snapshot, which is no older, is its latest. */
async function applyRetirements(db: Database): Promise<void> {
  const byFate = groupBy(await listUnappliedRetirements(db), (each) =>
    each.shownFrom !== each.snapshot_id && each.shownAt >= each.seen_at ? null : each.decided_at,
  );
  for (const [time, retirements] of byFate) {
    const keys = retirements.map((each) => each.cluster_key);
    if (time === null) await endRetirements(db, keys, "returned");
    else {
      await setAside(db, keys, "retired", time);
      // If it returns with a critical finding, that is news.
      await forgetCleared(
        db,
        keys.map((key) => ({ key, name: null, state: null })),
      );
    }
  }
}

async function applyGroups(db: Database): Promise<void> {
  const rows = await loadLookalikes(db);
  if (rows.length === 0) return;
  const groups = await loadSameClusters(db);
  await saveSameClusters(db, joinTwins(rows, groups));
  const merged = chooseMerged(rows, groups);
  const keysWhere = (departure: DepartureReason | null, isMerged: boolean): string[] =>
    rows.flatMap(({ cluster_key: key, ...row }) =>
      row.departure === departure && merged.has(key) === isMerged ? key : [],
    );
  await putBack(db, keysWhere("merged", false));
  await setAside(db, keysWhere(null, true), "merged", new Date().toISOString());
}

/** Applies every decision to the fleet as it is now. It ends each change to the fleet's rows. */
export async function settleFleet(db: Database): Promise<void> {
  await forgetLeftThatAreBack(db);
  await applyRetirements(db);
  await applyGroups(db);
}

export async function forgetAllDecisions(db: Database, keys: string[]): Promise<void> {
  for (const table of ["retirements", "same_clusters"] as const) await forgetDecisions(db, table, keys);
}

/** After a deletion: of a cluster that no snapshot holds any more, only the record of its expired pulls stays. */
export async function forgetUnsighted(db: Database, keys: string[]): Promise<void> {
  const standing = (await loadRows(db, keys)).filter(({ departure }) => departure !== "left");
  const kept = new Set(standing.map((row) => row.cluster_key));
  const absent = keys.filter((key) => !kept.has(key));
  const histories = await loadHistories(db, absent);
  const unsighted = absent.filter((key) => !histories.get(key)?.some(({ state }) => state));
  await recordVanishing(db, unsighted);
  await forgetLeft(db, unsighted);
  await forgetAllDecisions(db, unsighted);
  await forgetAcknowledged(db, unsighted);
}

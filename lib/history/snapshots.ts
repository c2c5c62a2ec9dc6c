// The changes to a snapshot that also change the fleet. Each is one transaction.
import { listed } from "@/lib/cluster/wording";
import { dropUnusedAcknowledgements } from "@/lib/store/acknowledgements";
import { dropFrozenFleet, freezeFleet } from "@/lib/store/fleet/frozen";
import { changeFleet } from "@/lib/store/fleet/lock";
import { type Ranking, replaceRanks } from "@/lib/store/fleet/screen-ranks";
import { dropSightings } from "@/lib/store/fleet/sightings";
import { LATEST } from "@/lib/store/fleet/tables";
import type { PackedReport } from "@/lib/store/packing";
import { emptySnapshot, findUnusedPull, insertSnapshot, markReady } from "@/lib/store/snapshots";
import { listSources } from "@/lib/store/sources";
import type { Database } from "@/lib/store/tables";
import { neverPulled } from "./freshness";
import { addToFleet, removeFromFleet } from "./latest";
import { loadStaleness } from "./stale";
import type { ClusterSummary } from "./summaries";

export interface FirstReport extends PackedReport {
  /** Given, with `ranking`, when its clusters are to join the fleet. */
  clusters?: ClusterSummary[];
  ranking?: Ranking;
}

/** The first report stands: a second analysis of the same snapshot changes nothing, and gives false. */
export function saveReport(db: Database, id: string, report: FirstReport): Promise<boolean> {
  return changeFleet(db, async (transaction) => {
    if (!(await markReady(transaction, id, report))) return false;
    if (report.clusters) await addToFleet(transaction, id, report.clusters);
    if (report.ranking) await replaceRanks(transaction, LATEST, id, report.ranking);
    return true;
  });
}

/** Commits the fleet as it is now, ready to be analysed. `guard` sees that very state, and may throw. */
export function shareFleet(db: Database, guard?: (transaction: Database) => Promise<void>): Promise<string> {
  return changeFleet(db, async (transaction) => {
    await guard?.(transaction);
    const missing = neverPulled(await listSources(transaction));
    const id = await insertSnapshot(transaction, {
      kind: "shared",
      source: "shared from the fleet",
      title: "The fleet, frozen",
      note:
        missing.length > 0
          ? `It lacks the clusters of ${listed(missing)}, of which no pull had succeeded.`
          : undefined,
    });
    await freezeFleet(transaction, id, (await loadStaleness(transaction, LATEST)).isStale);
    return id;
  });
}

export function deleteSnapshot(db: Database, id: string): Promise<void> {
  return changeFleet(db, async (transaction) => {
    await removeFromFleet(transaction, id);
    await dropFrozenFleet(transaction, id);
    await dropUnusedAcknowledgements(transaction);
    await emptySnapshot(transaction, id);
  });
}

/** Deletes one pull that has outlived its time, if there is one, and gives its id. */
export function expireSnapshot(db: Database, createdBefore: Date): Promise<string | undefined> {
  return changeFleet(db, async (transaction) => {
    const id = await findUnusedPull(transaction, createdBefore);
    if (id === undefined) return undefined;
    await dropSightings(transaction, id, { keepGone: true });
    await emptySnapshot(transaction, id);
    return id;
  });
}

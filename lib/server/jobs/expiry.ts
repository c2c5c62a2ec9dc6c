import { setImmediate } from "node:timers/promises";
import { forgetOldChanges } from "@/lib/history/changes";
import { forgetDeparted } from "@/lib/history/departed";
import { fillRecord } from "@/lib/history/record-replay";
import { expireSnapshot } from "@/lib/history/snapshots";
import { expireProposals } from "@/lib/store/proposals";
import type { Snapshot } from "@/lib/store/snapshots";
import type { Services } from "../services";
import type { Settings } from "../settings";

const DAY = 86_400_000;
const KEEP_PROPOSAL_DAYS = 365;

/** From when a snapshot may be deleted. A pull stays beyond that while it is some cluster's latest. */
export function expiryOf(
  { kind, pinned, createdAt }: Pick<Snapshot, "kind" | "pinned" | "createdAt">,
  { keepPulls }: Settings,
): string | null {
  return kind === "pull" && !pinned ? new Date(Date.parse(createdAt) + keepPulls * DAY).toISOString() : null;
}

export async function expirePulls({ db, log, settings }: Services): Promise<void> {
  // No pull may go before the record has what it showed.
  await fillRecord(db);
  const cutOff = new Date(Date.now() - settings.keepPulls * DAY);
  let snapshot;
  while ((snapshot = await expireSnapshot(db, cutOff))) {
    log.debug({ snapshot }, "expired");
    // SQLite blocks this thread, so requests get a turn between deletions.
    await setImmediate();
  }
  await forgetOldChanges(db);
  await forgetDeparted(db);
  await expireProposals(db, new Date(Date.now() - KEEP_PROPOSAL_DAYS * DAY));
}

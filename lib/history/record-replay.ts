// Adds to the lasting record what the sightings that are kept can tell, and it lacks.
import { setImmediate } from "node:timers/promises";
import { groupBy } from "@/lib/cluster/group-by";
import { inBatches } from "@/lib/store/batches";
import {
  type ClusterVersionsTable,
  listRecordGaps,
  loadLastVersions,
  markFilled,
  saveVersions,
} from "@/lib/store/fleet/cluster-versions";
import { loadRows } from "@/lib/store/fleet/former";
import { changeFleet } from "@/lib/store/fleet/lock";
import { listOpenFindings } from "@/lib/store/fleet/open-findings";
import { deletePastFindings, type Ended, listRuns, savePastFindings } from "@/lib/store/fleet/past-findings";
import { listSightedKeys, loadHistories, type Sighting } from "@/lib/store/fleet/sightings";
import type { PastFindingsTable } from "@/lib/store/fleet/tables";
import type { Database } from "@/lib/store/tables";
import { end, settle, type Unended, versionsAfter } from "./endings";
import { rulesLookup } from "./rules";

/** A cluster can have thousands of sightings. */
const CLUSTERS_AT_ONCE = 20;

interface Replayed {
  versions: ClusterVersionsTable[];
  ended: Ended[];
  open: Unended[];
}

async function replay(
  oldestFirst: Sighting[],
  name: string,
  rulesOf: ReturnType<typeof rulesLookup>,
): Promise<Replayed> {
  const versions: ClusterVersionsTable[] = [];
  const ended: Ended[] = [];
  let [open, unsettled] = [new Map<string, Unended>(), new Map<string, Ended>()];
  for (const [index, step] of oldestFirst.entries()) {
    const changed = versionsAfter(versions.at(-1), step);
    if (changed) versions.push({ ...changed, name });
    const now = new Map(
      step.state?.findings.map((finding) => {
        const since = (open.get(finding.id) ?? unsettled.get(finding.id))?.since ?? step.seenAt;
        return [
          finding.id,
          { cluster_key: step.key, cluster_name: name, since, last_seen_in: step.snapshotId, finding },
        ];
      }),
    );
    const absent = [...unsettled.values()]
      .filter((row) => !now.has(row.finding_id))
      .map((row) => settle(row, step) ?? row);
    for (const each of open.values()) {
      if (now.has(each.finding.id)) continue;
      const row = end(each, step);
      // Between two uploads there can be months, and so new rules are no reason to doubt a fix.
      const mayBeWithdrawn = row.outcome === "fixed" && step.live && oldestFirst[index - 1]?.live;
      const isWithdrawn =
        mayBeWithdrawn && (await rulesOf(row.last_seen_in)) !== (await rulesOf(row.ended_in));
      absent.push(isWithdrawn ? { ...row, outcome: "withdrawn" } : row);
    }
    const isSettled = ({ outcome }: Ended): boolean => outcome === "fixed" || outcome === "withdrawn";
    ended.push(...absent.filter(isSettled));
    [open, unsettled] = [
      now,
      new Map(absent.filter((row) => !isSettled(row)).map((row) => [row.finding_id, row])),
    ];
  }
  return { versions, ended: [...ended, ...unsettled.values()], open: [...open.values()] };
}

function overlap(a: PastFindingsTable, b: PastFindingsTable): boolean {
  return a.since === b.since || (a.since < (b.settled_at ?? b.until) && b.since < (a.settled_at ?? a.until));
}

/** What was recorded as it happened stands, since the sightings may have gaps. A row of release 0.1.0 is completed. */
async function addEndings(db: Database, replayed: Ended[]): Promise<void> {
  const ids = replayed.map((row) => row.finding_id);
  const recorded = groupBy(await listRuns(db, ids), (row) => row.finding_id);
  const missing = replayed.flatMap((row) => {
    const same = recorded.get(row.finding_id)?.filter((each) => overlap(each, row)) ?? [];
    const [since = row.since] = [row, ...same].map((each) => each.since).sort();
    return same.some(({ outcome }) => outcome) ? [] : { row: { ...row, since }, same };
  });
  await deletePastFindings(
    db,
    missing.flatMap(({ same }) => same),
  );
  await savePastFindings(
    db,
    missing.map(({ row }) => row),
  );
}

/** Runs inside the caller's transaction. */
export async function replayClusters(db: Database, keys: string[]): Promise<void> {
  const rulesOf = rulesLookup(db);
  for (const batch of inBatches(keys, CLUSTERS_AT_ONCE)) {
    const rows = new Map((await loadRows(db, batch)).map((row) => [row.cluster_key, row]));
    const recorded = await loadLastVersions(db, batch);
    const sinceOf = new Map(
      (await listOpenFindings(db, batch)).map((row) => [row.finding_id, row.since ?? ""]),
    );
    const [versions, ended]: [ClusterVersionsTable[], Ended[]] = [[], []];
    for (const [key, newestFirst] of await loadHistories(db, batch)) {
      const row = rows.get(key);
      if (row?.departure === "merged") continue;
      const shownIn = row?.departure === "left" ? undefined : row?.snapshot_id;
      // A sighting that is newer than the one shown was too partial to take its place.
      const start = Math.max(
        0,
        newestFirst.findIndex(({ snapshotId }) => snapshotId === shownIn),
      );
      const [last, ...earlier] = newestFirst.slice(start).filter(({ seenAt }) => seenAt !== "");
      if (!last || (!last.live && !last.state)) continue;
      const steps = [last, ...earlier.filter(({ live, state }) => live || state)].reverse();
      const told = await replay(steps, (row ?? recorded.get(key))?.name ?? key, rulesOf);
      const withdrawn = told.open.filter(({ finding }) => row && !row.departure && !sinceOf.has(finding.id));
      versions.push(...told.versions);
      ended.push(
        ...told.ended.filter(({ finding_id, until }) => (sinceOf.get(finding_id) ?? until) >= until),
        ...withdrawn.map((each) => end(each, last, "withdrawn")),
      );
    }
    await saveVersions(db, versions);
    await addEndings(db, ended);
  }
}

/** Reads a store from before the record into it. Usually there is nothing to do. Callers that come meanwhile share the work. */
export async function fillRecord(db: Database): Promise<void> {
  const findGap = async (store: Database) =>
    (await listRecordGaps(store)).find((gap) => gap.filled_to !== null);
  if (!(await findGap(db))) return;
  const all = (await listSightedKeys(db)).sort();
  async function fillSome(transaction: Database): Promise<boolean> {
    const gap = await findGap(transaction);
    if (!gap) return false;
    const keys = all.filter((key) => key > (gap.filled_to ?? "")).slice(0, CLUSTERS_AT_ONCE);
    await replayClusters(transaction, keys);
    await markFilled(transaction, gap.id, keys.at(-1) ?? null);
    return true;
  }
  // SQLite blocks this thread, so requests get a turn between batches.
  while (await changeFleet(db, fillSome)) await setImmediate();
}

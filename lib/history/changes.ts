// Reads from the lasting record what changed in a period.
import { setImmediate } from "node:timers/promises";
import { type Changes, findingChanges, type Period, type Run, type VersionFact } from "@/lib/report/changes";
import { CHECKS } from "@/lib/report/checks";
import { VersionTally } from "@/lib/report/version-changes";
import { loadMarks } from "@/lib/store/fleet/acknowledged";
import {
  findFirstVersion,
  forgetOldVersions,
  listRecordGaps,
  readVersionsDuring,
} from "@/lib/store/fleet/cluster-versions";
import { listOpenFindings } from "@/lib/store/fleet/open-findings";
import { type Ended, forgetPastFindings, listRunsDuring } from "@/lib/store/fleet/past-findings";
import { LATEST } from "@/lib/store/fleet/tables";
import { listOldBesidePulls } from "@/lib/store/fleet/upload-age";
import type { Database } from "@/lib/store/tables";
import { findingOf, isExplained } from "./endings";
import { listStale } from "./stale";

/** Long enough to set a month beside the same one of the year before. */
const KEEP_DAYS = 400;

const cutOff = (): Date => new Date(Date.now() - KEEP_DAYS * 86_400_000);

export async function forgetOldChanges(db: Database): Promise<void> {
  await forgetPastFindings(db, cutOff());
  await forgetOldVersions(db, cutOff());
}

const titleOf = (id: string): string => CHECKS.find((check) => check.id === id)?.title ?? id;

function runOf(row: Ended): Run {
  const { pools, workloads, ...headline } = findingOf(row);
  return {
    ...headline,
    cluster: row.cluster_key,
    clusterName: row.cluster_name,
    since: row.since || null,
    end: { outcome: row.outcome, until: row.until, settledAt: row.settled_at ?? null },
  };
}

async function coverageOf(db: Database): Promise<Pick<Changes, "completeFrom" | "filling">> {
  const [gaps, first, firstPull] = [
    await listRecordGaps(db),
    await findFirstVersion(db),
    await findFirstVersion(db, { live: true }),
  ];
  const kept = cutOff().toISOString();
  // An upload can be years older than the server.
  const bounds = [
    firstPull ?? first,
    firstPull && firstPull < kept && kept,
    ...gaps.map((gap) => gap.complete_from),
  ];
  return {
    completeFrom:
      bounds
        .flatMap((time) => time || [])
        .sort()
        .at(-1) ?? null,
    filling: gaps.some((gap) => gap.filled_to !== null),
  };
}

async function tallyVersions(db: Database, { from, to }: Period, limit: number): Promise<VersionTally> {
  const tally = new VersionTally(from, limit);
  for await (const rows of readVersionsDuring(db, from, to)) {
    for (const { cluster_key, name, at, presence, version, pools } of rows)
      tally.add({
        cluster: cluster_key,
        clusterName: name,
        at,
        presence,
        version,
        pools: JSON.parse(pools) as VersionFact["pools"],
      });
    // SQLite blocks this thread, so other requests get a turn.
    await setImmediate();
  }
  return tally;
}

export async function loadChanges(db: Database, period: Period, limit: number): Promise<Changes> {
  const { from, to } = period;
  const marks = await loadMarks(db, LATEST);
  const old = await listOldBesidePulls(db, LATEST, to);
  const open = (await listOpenFindings(db)).map((row): Run => ({
    id: row.finding_id,
    check: row.check_id,
    causeId: row.cause_id,
    severity: row.severity,
    summary: row.summary,
    cluster: row.cluster_key,
    clusterName: row.name,
    since: row.since,
    unchecked: row.unchecked === 1 || undefined,
    acknowledged: marks.has(row.finding_id) || undefined,
    old: old.has(row.cluster_key) || undefined,
  }));
  const past = await listRunsDuring(db, from, to);
  const versions = await tallyVersions(db, period, limit);
  const listing = { limit, titleOf, firstSeen: (key: string) => versions.firstSeen(key) };
  const openIds = new Set(open.map(({ id }) => id));
  return {
    ...period,
    ...findingChanges([...open, ...past.filter(isExplained).map(runOf)], period, listing),
    ...versions.result(),
    ...(await coverageOf(db)),
    unexplained: past.filter((row) => !isExplained(row) && row.until <= to && !openIds.has(row.finding_id))
      .length,
    stale: (await listStale(db, LATEST)).filter((row) => row.seen_at < to).length,
  };
}

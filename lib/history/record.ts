// Keeps the lasting record behind "What changed" in step with the fleet. All of it runs inside the caller's transaction.
// A snapshot that changes nothing writes nothing.
import { groupBy } from "@/lib/cluster/group-by";
import { type FindingSummary, statusIn } from "@/lib/report/cluster-state";
import {
  deleteVersion,
  forgetVersionsFrom,
  forgetVersionsOf,
  loadLastVersions,
  saveVersions,
} from "@/lib/store/fleet/cluster-versions";
import { loadRows } from "@/lib/store/fleet/former";
import { loadShown, type Shown } from "@/lib/store/fleet/latest-rows";
import { listOpenFindings } from "@/lib/store/fleet/open-findings";
import {
  deletePastFindings,
  type Ended,
  forgetEndingsFrom,
  listUnsettled,
  restoreSince,
  savePastFindings,
} from "@/lib/store/fleet/past-findings";
import type { Sighting } from "@/lib/store/fleet/sightings";
import type { FleetFindingsTable } from "@/lib/store/fleet/tables";
import type { Database } from "@/lib/store/tables";
import { end, settle, type Step, type Unended, versionsAfter } from "./endings";
import { replayClusters } from "./record-replay";
import { rulesLookup } from "./rules";
import type { ClusterSummary } from "./summaries";

function unendedIn({ row, sighting, findings }: Shown): Unended[] {
  return findings.map(
    ({ finding_id: id, check_id, cause_id, severity, summary, since, last_seen_in, carried }) => {
      // The sighting lacks one that was carried over from an earlier pull, or that newer facts raised.
      const known = carried
        ? (JSON.parse(carried) as FindingSummary)
        : sighting.state?.findings.find((each) => each.id === id);
      const { pools = [], workloads, isPartial } = known ?? {};
      return {
        cluster_key: row.cluster_key,
        cluster_name: row.name,
        since: since ?? "",
        last_seen_in: last_seen_in ?? row.snapshot_id,
        finding: { id, check: check_id, causeId: cause_id, severity, summary, pools, workloads, isPartial },
      };
    },
  );
}

/** Findings that had gone out of sight: each is open again and has its old start back, has an outcome now, or stays. */
async function recordUnsettled(db: Database, steps: Step[], open: FleetFindingsTable[]): Promise<void> {
  const stepOf = new Map(steps.map((step) => [step.key, step]));
  const sinceOf = new Map(open.map((row) => [row.finding_id, row.since]));
  const rows = await listUnsettled(db, [...stepOf.keys()]);
  const back = rows.filter((row) => {
    if (!sinceOf.has(row.finding_id)) return false;
    // After a later snapshot did not have a withdrawn finding, it begins anew.
    return row.outcome !== "withdrawn" || (sinceOf.get(row.finding_id) ?? "") <= row.until;
  });
  await deletePastFindings(db, back);
  for (const row of back)
    if (row.since && row.since < (sinceOf.get(row.finding_id) ?? "")) await restoreSince(db, row);
  await savePastFindings(
    db,
    rows.flatMap((row) => {
      const step = stepOf.get(row.cluster_key);
      return (step && !sinceOf.has(row.finding_id) && settle(row, step)) || [];
    }),
  );
}

async function recordVersions(db: Database, steps: Step[]): Promise<void> {
  const lasts = await loadLastVersions(
    db,
    steps.map(({ key }) => key),
  );
  const changed = [];
  for (const step of steps) {
    let last = lasts.get(step.key);
    // A retirement that is undone never happened.
    if (step.state && last?.presence === "retired" && last.at >= step.seenAt) {
      await deleteVersion(db, last);
      last = (await loadLastVersions(db, [step.key])).get(step.key);
    }
    // The latest state can have been captured before the one that it replaces.
    const seenAt = last && step.seenAt && step.seenAt < last.at ? last.at : step.seenAt;
    const next = versionsAfter(last, { ...step, seenAt });
    if (next) changed.push(next);
  }
  const rows = await loadRows(
    db,
    changed.map((row) => row.cluster_key),
  );
  const shown = new Map(rows.map((row) => [row.cluster_key, row]));
  await saveVersions(
    db,
    changed.map((row) => ({
      ...row,
      name: (shown.get(row.cluster_key) ?? lasts.get(row.cluster_key))?.name ?? row.cluster_key,
    })),
  );
}

/** For keys that turned out to be another cluster's. Their findings go on there, and only what was seen fixed stays. */
async function forgetClusters(db: Database, keys: string[]): Promise<void> {
  await deletePastFindings(db, await listUnsettled(db, keys));
  await forgetVersionsOf(db, keys);
}

/** Call it once the snapshot `id` has replaced the rows `shown` with those of `latest`, whose findings are `open`. */
export async function recordArrival(
  db: Database,
  id: string,
  { latest, shown }: { latest: Map<string, Sighting>; shown: Map<string, Shown> },
  open: FleetFindingsTable[],
): Promise<void> {
  const isRekeyed = ({ live, state }: Sighting): boolean => !live && !state;
  const keysOf = (sightings: Sighting[]): string[] => sightings.map(({ key }) => key);
  const all = [...latest.values()];
  const steps = all.filter(
    (next) => !isRekeyed(next) && next.snapshotId !== shown.get(next.key)?.row.snapshot_id,
  );
  await forgetClusters(db, keysOf(all.filter(isRekeyed)));
  await recordUnsettled(db, steps, open);
  await recordVersions(db, steps);

  const [openIds, rulesOf] = [new Set(open.map((row) => row.finding_id)), rulesLookup(db)];
  const ended: Ended[] = [];
  for (const step of steps) {
    const before = shown.get(step.key);
    if (!before) continue;
    for (const each of unendedIn(before).filter(({ finding }) => !openIds.has(finding.id))) {
      const row = end(each, { ...step, seenAt: step.seenAt || new Date().toISOString() });
      // The snapshot came before new facts had reached this cluster's rows, so the facts may be why the finding went.
      const rules = before.row.ranked_with || (await rulesOf(before.row.snapshot_id));
      const isDoubtful = row.outcome === "fixed" && rules !== (await rulesOf(step.snapshotId));
      ended.push(isDoubtful ? { ...row, outcome: "withdrawn" } : row);
    }
  }
  await savePastFindings(db, ended);

  // Uploads come in any order, and an older one still adds to its cluster's past.
  await replayClusters(db, keysOf(all.filter(({ live, snapshotId }) => !live && snapshotId !== id)));
}

/** Call it once a later analysis has replaced some of the rows `shown`. */
export async function recordRestatement(
  db: Database,
  shown: Map<string, Shown>,
  replacements: { summary: ClusterSummary; findings: FleetFindingsTable[] }[],
): Promise<void> {
  const open = replacements.flatMap(({ findings }) => findings);
  const [seenAt, openIds] = [new Date().toISOString(), new Set(open.map((row) => row.finding_id))];
  const restated = replacements.flatMap(({ summary: { key, state } }) => {
    const before = shown.get(key);
    return before ? { before, step: { ...before.sighting, state } } : [];
  });
  await recordUnsettled(
    db,
    restated.map(({ step }) => step),
    open,
  );
  await savePastFindings(
    db,
    restated.flatMap(({ before, step }) =>
      unendedIn(before)
        .filter(({ finding }) => !openIds.has(finding.id))
        .map((each) =>
          end(
            each,
            { ...step, seenAt },
            statusIn(step.state, each.finding) === "clear" ? "withdrawn" : "not-collected",
          ),
        ),
    ),
  );
}

async function loadShownOf(db: Database, keys: string[]): Promise<Shown[]> {
  const rows = (await loadRows(db, keys)).filter(({ departure }) => !departure);
  const shown: Shown[] = [];
  for (const [id, ofPart] of groupBy(rows, (row) => row.snapshot_id)) {
    const loaded = await loadShown(db, id);
    shown.push(...ofPart.flatMap((row) => loaded.get(row.cluster_key) ?? []));
  }
  return shown;
}

/** Call it before these clusters' rows are deleted. */
export async function recordDeparture(
  db: Database,
  keys: string[],
  why: "retired" | "merged",
  time: string,
): Promise<void> {
  if (why === "merged") return forgetClusters(db, keys);
  const stepOf = (key: string): Step => ({
    key,
    snapshotId: "",
    live: true,
    seenAt: time,
    state: null,
    absence: why,
  });
  const shown = await loadShownOf(db, keys);
  const steps = shown.map(({ row }) => stepOf(row.cluster_key));
  await recordUnsettled(db, steps, []);
  await recordVersions(db, steps);
  await savePastFindings(
    db,
    shown.flatMap(unendedIn).map((each) => end(each, stepOf(each.cluster_key))),
  );
}

/** For clusters whose last snapshot was deleted. Expired pulls would otherwise show them as present for good. */
export async function recordVanishing(db: Database, keys: string[]): Promise<void> {
  const seenAt = new Date().toISOString();
  const steps = keys.map((key) => ({ key, snapshotId: "", live: true, seenAt, state: null }));
  await recordUnsettled(db, steps, []);
  await recordVersions(db, steps);
}

/** Call it after these clusters' rows were put back, or decided again. */
export async function recordReturn(db: Database, keys: string[]): Promise<void> {
  await replayClusters(db, keys);
  const steps = (await loadShownOf(db, keys)).map(({ sighting }) => sighting);
  await recordUnsettled(db, steps, await listOpenFindings(db, keys));
  await recordVersions(db, steps);
}

/** Call it once the snapshot `id`, whose sightings were `own`, has left the fleet. */
export async function recordRemoval(db: Database, id: string, own: Sighting[]): Promise<void> {
  const returned = own.filter(({ state }) => !state).map(({ key }) => key);
  const keys = [
    ...new Set([
      ...(await forgetEndingsFrom(db, id, own)),
      ...(await forgetVersionsFrom(db, id)),
      ...returned,
    ]),
  ];
  await recordReturn(db, keys);
  await forgetVersionsOf(db, keys, { unlessSeen: true });
}

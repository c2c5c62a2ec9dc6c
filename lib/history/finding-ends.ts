// What became of single findings, from the lasting record.
import { groupBy } from "@/lib/cluster/group-by";
import type { Ending, Named } from "@/lib/report/changes";
import type { FindingHeadline } from "@/lib/report/cluster-state";
import type { ComparedFinding } from "@/lib/report/compare";
import { findFrozenWith, listRuns } from "@/lib/store/fleet/past-findings";
import { loadHistories } from "@/lib/store/fleet/sightings";
import type { PastFindingsTable } from "@/lib/store/fleet/tables";
import { findSnapshot } from "@/lib/store/snapshots";
import type { Database } from "@/lib/store/tables";
import { findingOf, isExplained } from "./endings";

interface End extends Pick<FindingHeadline, "severity">, Partial<Named> {
  since: string | null;
  endedAt: string;
  evidenceIn: string | null;
  outcome?: Ending;
  summary?: string;
}

/** The last snapshot that had it or, if that has expired, a pinned pull, an upload or a frozen fleet. */
async function findEvidence(db: Database, row: PastFindingsTable): Promise<string | undefined> {
  if ((await findSnapshot(db, row.last_seen_in))?.status === "ready") return row.last_seen_in;
  const [history = []] = (await loadHistories(db, row.cluster_key ? [row.cluster_key] : [])).values();
  const kept = history.find(({ state }) => state?.findings.some(({ id }) => id === row.finding_id));
  return kept?.snapshotId ?? findFrozenWith(db, row.finding_id);
}

/** Of the last time that it was open. */
export async function findEnd(db: Database, findingId: string): Promise<End | undefined> {
  const [row] = await listRuns(db, [findingId]);
  if (!row) return undefined;
  return {
    severity: row.severity,
    since: row.since || null,
    endedAt: row.settled_at ?? row.until,
    evidenceIn: (await findEvidence(db, row)) ?? null,
    ...(isExplained(row) && {
      outcome: row.outcome,
      summary: findingOf(row).summary,
      cluster: row.cluster_key,
      clusterName: row.cluster_name,
    }),
  };
}

/** Two first reports cannot show that it was new facts that took a finding away. `earlierAt` is the first one's capture time. */
export async function markWithdrawn(
  db: Database,
  comparisons: { findings: ComparedFinding[]; earlierAt: string | null | undefined }[],
): Promise<void> {
  const fixed = comparisons.flatMap(({ findings, earlierAt }) =>
    findings
      .filter(({ outcome }) => outcome === "fixed")
      .map((finding) => ({ finding, time: earlierAt ?? "" })),
  );
  const runs = await listRuns(
    db,
    fixed.map(({ finding }) => finding.id),
  );
  const withdrawn = groupBy(
    runs.filter(({ outcome }) => outcome === "withdrawn"),
    (row) => row.finding_id,
  );
  for (const { finding, time } of fixed)
    if (withdrawn.get(finding.id)?.some(({ since, until }) => since <= time && time <= until))
      finding.outcome = "withdrawn";
}

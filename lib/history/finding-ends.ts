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
  as?: "current";
  outcome?: Ending;
  summary?: string;
}

/** The last snapshot that had it or, if that has expired, a pinned pull, an upload or a frozen fleet. */
async function findEvidence(db: Database, row: PastFindingsTable): Promise<Pick<End, "evidenceIn" | "as">> {
  const [history = []] = (await loadHistories(db, row.cluster_key ? [row.cluster_key] : [])).values();
  const kept = history.find(({ state }) => state?.findings.some(({ id }) => id === row.finding_id));
  const evidenceIn = kept?.snapshotId ?? (await findFrozenWith(db, row.finding_id));
  if (evidenceIn) return { evidenceIn };
  // No first report has it, so later facts raised it. Unless they were taken back, they still do.
  const isKept =
    row.outcome !== "withdrawn" && (await findSnapshot(db, row.last_seen_in))?.status === "ready";
  return isKept ? { evidenceIn: row.last_seen_in, as: "current" } : { evidenceIn: null };
}

/** Of the last time that it was open. */
export async function findEnd(db: Database, findingId: string): Promise<End | undefined> {
  const [row] = await listRuns(db, [findingId]);
  if (!row) return undefined;
  return {
    severity: row.severity,
    since: row.since || null,
    endedAt: row.settled_at ?? row.until,
    ...(await findEvidence(db, row)),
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

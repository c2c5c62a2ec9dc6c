import { type ClusterState, statusIn } from "@/lib/report/cluster-state";
import { lastAcknowledgements } from "@/lib/store/acknowledgements";
import {
  type AnnouncementsTable,
  type CriticalFinding,
  deleteAnnouncements,
  listAnnouncements,
  type PulledCluster,
} from "@/lib/store/announcements";
import { loadMarks } from "@/lib/store/fleet/acknowledged";
import { listOpenFindings } from "@/lib/store/fleet/open-findings";
import { LATEST } from "@/lib/store/fleet/tables";
import type { Database } from "@/lib/store/tables";

function isOver(row: AnnouncementsTable, state: ClusterState | null): boolean {
  if (!state) return true;
  // One that was never sent is forgotten as soon as there is nothing to send.
  if (row.claimed_until)
    return !state.findings.some(({ id, severity }) => id === row.finding_id && severity === "critical");
  return (
    statusIn(state, { id: row.finding_id, check: row.check_id, pools: JSON.parse(row.pools) as string[] }) ===
    "clear"
  );
}

/** Forgets that a finding was announced once it is seen to clear, so that it is announced again if it comes back. */
export async function forgetCleared(db: Database, clusters: PulledCluster[]): Promise<void> {
  const states = new Map(clusters.map(({ key, state }) => [key, state]));
  const rows = await listAnnouncements(db, [...states.keys()]);
  const over = rows.filter((row) => isOver(row, states.get(row.cluster_key) ?? null));
  await deleteAnnouncements(
    db,
    over.map((row) => row.finding_id),
  );
}

/** What a partial pull finds beside an unchecked critical finding of the same check is likely that fault under another id. */
async function withoutDoubles(db: Database, findings: CriticalFinding[]): Promise<CriticalFinding[]> {
  const keys = findings.flatMap(({ isPartial, clusterKey }) => (isPartial ? clusterKey : []));
  const open = await listOpenFindings(db, [...new Set(keys)]);
  const known = new Set(
    open
      .filter(({ unchecked, severity }) => unchecked && severity === "critical")
      .map((row) => `${row.check_id} ${row.cluster_key}`),
  );
  return findings.filter(({ check, clusterKey }) => !known.has(`${check} ${clusterKey}`));
}

/** A pull's critical findings, without the acknowledged ones. Those are forgotten, so that they are news when they return. */
export async function findingsToAnnounce(
  db: Database,
  clusters: PulledCluster[],
): Promise<CriticalFinding[]> {
  const critical = clusters.flatMap(({ key, name, state }) =>
    (state?.findings ?? [])
      .filter(({ severity }) => severity === "critical")
      .map((finding) => ({ ...finding, clusterKey: key, clusterName: name ?? key })),
  );
  const ids = critical.map(({ id }) => id);
  const [marks, earlier] = [await loadMarks(db, LATEST, ids), await lastAcknowledgements(db, ids)];
  await deleteAnnouncements(db, [...marks.keys()]);
  return (await withoutDoubles(db, critical))
    .filter(({ id }) => !marks.has(id))
    .map((finding) => ({ ...finding, returned: earlier.get(finding.id)?.why }));
}

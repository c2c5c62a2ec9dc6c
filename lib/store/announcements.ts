// Which critical findings the webhook has been told of, as every replica sees it.
import { type ClusterState, type FindingSummary, statusIn } from "@/lib/report/cluster-state";
import { inBatches } from "./batches";
import { LATEST } from "./fleet/tables";
import type { Database } from "./tables";

export interface AnnouncementsTable {
  finding_id: string;
  cluster_key: string;
  check_id: string;
  /** JSON: the pools at fault. With the check, they tell a finding that cleared from one that went uncollected. */
  pools: string;
  /** Null once it has been sent. Until this time one replica is sending it, and afterwards another may try. */
  claimed_until: string | null;
}

export interface CriticalFinding extends FindingSummary {
  clusterKey: string;
  clusterName: string;
}

export interface PulledCluster {
  key: string;
  name: string | null;
  /** Null if the pull found that the cluster is gone. */
  state: ClusterState | null;
}

export async function pulledClusters(db: Database, snapshotId: string): Promise<PulledCluster[]> {
  const rows = await db
    .selectFrom("sightings")
    .leftJoin("fleet_clusters as shown", (join) =>
      join.onRef("shown.cluster_key", "=", "sightings.cluster_key").on("scope", "=", LATEST),
    )
    .select(["sightings.cluster_key as key", "name", "state"])
    .where("sightings.snapshot_id", "=", snapshotId)
    .orderBy("name")
    .execute();
  return rows.map((row) => ({ ...row, state: JSON.parse(row.state ?? "null") as ClusterState | null }));
}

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

/** A fault that comes back after it was seen to clear is new again. */
export async function forgetCleared(db: Database, clusters: PulledCluster[]): Promise<void> {
  for (const batch of inBatches(clusters)) {
    const states = new Map(batch.map(({ key, state }) => [key, state]));
    const rows = await db
      .selectFrom("announcements")
      .selectAll()
      .where("cluster_key", "in", [...states.keys()])
      .execute();
    const over = rows
      .filter((row) => isOver(row, states.get(row.cluster_key) ?? null))
      .map((row) => row.finding_id);
    for (const ids of inBatches(over))
      await db.deleteFrom("announcements").where("finding_id", "in", ids).execute();
  }
}

/** Gives those of the findings that are this caller's to send: not sent yet, and not being sent by another replica. */
export async function claimAnnouncements(
  db: Database,
  findings: CriticalFinding[],
  until: Date,
): Promise<CriticalFinding[]> {
  const claimed_until = until.toISOString();
  const claimed = new Set<string>();
  // In one order, so that two replicas cannot each hold a row that the other is waiting for.
  for (const batch of inBatches(findings.toSorted((a, b) => (a.id < b.id ? -1 : 1)))) {
    const rows = await db
      .insertInto("announcements")
      .values(
        batch.map(({ id, clusterKey, check, pools }) => ({
          finding_id: id,
          cluster_key: clusterKey,
          check_id: check,
          pools: JSON.stringify(pools),
          claimed_until,
        })),
      )
      .onConflict((conflict) =>
        conflict
          .column("finding_id")
          .doUpdateSet({ claimed_until })
          .where("announcements.claimed_until", "<=", new Date().toISOString()),
      )
      .returning("finding_id")
      .execute();
    for (const row of rows) claimed.add(row.finding_id);
  }
  return findings.filter(({ id }) => claimed.has(id));
}

/** Ends a claim. What was not sent is left for the next pull. */
export async function settleAnnouncements(
  db: Database,
  findings: CriticalFinding[],
  sent: boolean,
): Promise<void> {
  const claimed_until = sent ? null : new Date(0).toISOString();
  for (const ids of inBatches(findings.map(({ id }) => id)))
    await db
      .updateTable("announcements")
      .set({ claimed_until })
      .where("finding_id", "in", ids)
      .where("claimed_until", "is not", null)
      .execute();
}

/** Only the next pull sends a finding again, so those of a source that is no longer configured do not count. */
export async function countUnsent(db: Database): Promise<number> {
  const now = new Date().toISOString();
  const stillPulled = db
    .selectFrom("fleet_clusters")
    .innerJoin("sources", "sources.name", "fleet_clusters.source")
    .select("cluster_key")
    .where("scope", "=", LATEST)
    .where("configured_until", ">", now);
  const { count } = await db
    .selectFrom("announcements")
    .select(({ fn }) => fn.countAll().as("count"))
    .where("claimed_until", "<=", now)
    .where("cluster_key", "in", stillPulled)
    .executeTakeFirstOrThrow();
  return Number(count);
}

// Which critical findings the webhook has been told of, as every replica sees it.
import type { ClusterState, FindingSummary } from "@/lib/report/cluster-state";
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
  /** If it was acknowledged, why it no longer is. */
  returned?: string;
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

export async function listAnnouncements(db: Database, clusterKeys: string[]): Promise<AnnouncementsTable[]> {
  const rows = [];
  for (const keys of inBatches(clusterKeys))
    rows.push(await db.selectFrom("announcements").selectAll().where("cluster_key", "in", keys).execute());
  return rows.flat();
}

export async function deleteAnnouncements(db: Database, findingIds: string[]): Promise<void> {
  for (const ids of inBatches(findingIds))
    await db.deleteFrom("announcements").where("finding_id", "in", ids).execute();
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

// The queries with which lib/history keeps the latest fleet's rows up to date.
import { groupBy } from "@/lib/cluster/group-by";
import { inBatches } from "../batches";
import type { Database } from "../tables";
import { releaseWorsened } from "./acknowledged";
import { type Sighting, sightingOf } from "./sightings";
import { type FleetClustersTable, type FleetFindingsTable, LATEST } from "./tables";

/** A cluster as the fleet has it before a change. */
export interface Shown {
  sighting: Sighting;
  row: FleetClustersTable;
  findings: FleetFindingsTable[];
}

/** By key, for the clusters that a snapshot has sighted. */
export async function loadShown(db: Database, snapshotId: string): Promise<Map<string, Shown>> {
  const keys = db.selectFrom("sightings").select("cluster_key").where("snapshot_id", "=", snapshotId);
  const clusters = await db
    .selectFrom("fleet_clusters as shown")
    .innerJoin("sightings", (join) =>
      join
        .onRef("sightings.snapshot_id", "=", "shown.snapshot_id")
        .onRef("sightings.cluster_key", "=", "shown.cluster_key"),
    )
    .selectAll("shown")
    .select("state")
    .where("scope", "=", LATEST)
    .where("shown.cluster_key", "in", keys)
    .execute();
  const findings = groupBy(
    await db
      .selectFrom("fleet_findings")
      .selectAll()
      .where("scope", "=", LATEST)
      .where("cluster_key", "in", keys)
      .execute(),
    (row) => row.cluster_key,
  );
  return new Map(
    clusters.map(({ state, ...row }) => [
      row.cluster_key,
      {
        sighting: sightingOf({ ...row, state }),
        row,
        findings: findings.get(row.cluster_key) ?? [],
      },
    ]),
  );
}

/** The clusters that the fleet takes from pulls of this source, captured before this time. */
export async function listKeysPulledBefore(db: Database, source: string, time: string): Promise<string[]> {
  const rows = await db
    .selectFrom("fleet_clusters")
    .select("cluster_key")
    .where((where) => where.and({ scope: LATEST, live: 1, source }))
    .where("seen_at", "<", time)
    .execute();
  return rows.map((row) => row.cluster_key);
}

export type DeletedCluster = Pick<FleetClustersTable, "snapshot_id" | "terms_id">;

/** Deletes these clusters with their findings. Their ranks and search terms are left to the caller. */
export async function deleteLatestRows(db: Database, keys: string[]): Promise<DeletedCluster[]> {
  const deleted = [];
  for (const batch of inBatches(keys)) {
    const from = (table: "fleet_findings" | "fleet_clusters") =>
      db.deleteFrom(table).where("scope", "=", LATEST).where("cluster_key", "in", batch);
    await from("fleet_findings").execute();
    deleted.push(...(await from("fleet_clusters").returning(["snapshot_id", "terms_id"]).execute()));
  }
  return deleted;
}

export async function insertLatestRows(
  db: Database,
  clusters: FleetClustersTable[],
  findings: FleetFindingsTable[],
): Promise<void> {
  for (const batch of inBatches(clusters)) await db.insertInto("fleet_clusters").values(batch).execute();
  for (const batch of inBatches(findings)) await db.insertInto("fleet_findings").values(batch).execute();
  await releaseWorsened(db);
}

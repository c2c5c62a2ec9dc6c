import type { Database } from "../tables";
import type { FleetClustersTable } from "./tables";

const COLUMNS = ["cluster_key", "snapshot_id", "live", "source", "stale", "seen_at"] as const;

export type OriginRow = Pick<FleetClustersTable, (typeof COLUMNS)[number]>;

/** Where each of a fleet's clusters is from, and when, but for those of the snapshots in `except`. */
export function listOrigins(db: Database, scope: string, except: string[] = []): Promise<OriginRow[]> {
  return db
    .selectFrom("fleet_clusters")
    .select(COLUMNS)
    .where("scope", "=", scope)
    .where("snapshot_id", "not in", ["", ...except])
    .orderBy("cluster_key")
    .execute();
}

// The latest fleet in the figures that /metrics gives.
import { sql } from "kysely";
import { LATEST } from "./fleet/tables";
import type { Database } from "./tables";

const count = sql<number>`cast(count(*) as integer)`.as("count");

type Count<Labels extends string> = Record<Labels, string> & { live: 0 | 1; count: number };

export function countOpenFindings(
  db: Database,
): Promise<Count<"check" | "severity" | "cluster" | "cluster_key">[]> {
  return db
    .selectFrom("fleet_findings as found")
    .innerJoin("fleet_clusters as shown", (join) =>
      join.onRef("shown.scope", "=", "found.scope").onRef("shown.cluster_key", "=", "found.cluster_key"),
    )
    .select(["check_id as check", "severity", "name as cluster", "found.cluster_key", "live", count])
    .where("found.scope", "=", LATEST)
    .groupBy(["check_id", "severity", "name", "found.cluster_key", "live"])
    .execute();
}

export function countClusters(db: Database): Promise<{ urgency: number; live: 0 | 1; count: number }[]> {
  return db
    .selectFrom("fleet_clusters")
    .select(["urgency", "live", count])
    .where("scope", "=", LATEST)
    .groupBy(["urgency", "live"])
    .execute();
}

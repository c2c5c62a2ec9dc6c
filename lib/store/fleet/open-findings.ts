// The latest fleet's rows, as the record of changes reads them.
import { inBatches } from "../batches";
import type { Database } from "../tables";
import { type FleetClustersTable, type FleetFindingsTable, LATEST } from "./tables";

export type OpenRow = FleetFindingsTable & Pick<FleetClustersTable, "name">;

/** Of these clusters, or of all. */
export async function listOpenFindings(db: Database, keys?: string[]): Promise<OpenRow[]> {
  const all = db
    .selectFrom("fleet_findings as found")
    .innerJoin("fleet_clusters as shown", (join) =>
      join.onRef("shown.scope", "=", "found.scope").onRef("shown.cluster_key", "=", "found.cluster_key"),
    )
    .selectAll("found")
    .select("name")
    .where("found.scope", "=", LATEST);
  if (!keys) return all.execute();
  const rows = [];
  for (const batch of inBatches(keys)) rows.push(await all.where("found.cluster_key", "in", batch).execute());
  return rows.flat();
}

/** What the fleet's pages say, without the times and ids that every pull renews. In no order. */
export async function listEssentials(db: Database): Promise<string[]> {
  const clusters = await db
    .selectFrom("fleet_clusters")
    .select(["cluster_key", "urgency", "terms_id"])
    .where("scope", "=", LATEST)
    .execute();
  const findings = await db
    .selectFrom("fleet_findings")
    .select(["finding_id", "severity", "unchecked"])
    .where("scope", "=", LATEST)
    .execute();
  return [...clusters, ...findings].map((row) => Object.values(row).join(" "));
}

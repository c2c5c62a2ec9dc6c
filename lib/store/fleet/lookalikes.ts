// Finds the rows that may be one cluster under several keys.
import { groupBy } from "@/lib/cluster/group-by";
import { NO_ID, UNNAMED } from "@/lib/cluster/identity";
import { inBatches } from "../batches";
import type { Database } from "../tables";
import { count } from "./counts";
import { type FleetClustersTable, FORMER, LATEST } from "./tables";

const SCOPES = [LATEST, FORMER];

export interface Lookalike extends FleetClustersTable {
  /** When its snapshot was stored. */
  arrived_at: string;
  /** Each finding's check and severity. */
  faults: string[];
}

/** The rows that are in a group or were taken out of one, and all that have the nodes of an upload without an id. */
export async function loadLookalikes(db: Database): Promise<Lookalike[]> {
  const known = db.selectFrom("fleet_clusters").where("scope", "in", SCOPES);
  const sets = known.select("node_set").where("live", "=", 0).where("cluster_key", "like", `${NO_ID}%`);
  const chosen = known
    .innerJoin("snapshots", "snapshots.id", "snapshot_id")
    .selectAll("fleet_clusters")
    .select("created_at as arrived_at");
  // A union, since neither database searches two indexes for an "or" of subqueries.
  const rows = await chosen
    .where("node_set", "in", sets)
    .union(chosen.where("cluster_key", "in", db.selectFrom("same_clusters").select("cluster_key")))
    .execute();
  const findings = [];
  for (const keys of inBatches(rows.map((row) => row.cluster_key)))
    findings.push(
      await db
        .selectFrom("fleet_findings")
        .select(["cluster_key", "check_id", "severity"])
        .where("scope", "in", SCOPES)
        .where("cluster_key", "in", keys)
        .execute(),
    );
  const byKey = groupBy(findings.flat(), (finding) => finding.cluster_key);
  return rows.map((row) => ({
    ...row,
    faults: (byKey.get(row.cluster_key) ?? []).map(({ check_id, severity }) => `${check_id} ${severity}`),
  }));
}

export interface Likeness {
  key: string;
  /** How many node names they share. */
  nodes: number;
}

/** The fleet's clusters that share node names with this one, the most first, and then those of its name. */
export async function listLikenesses(
  db: Database,
  { cluster_key, terms_id, name, live }: FleetClustersTable,
  limit: number,
): Promise<Likeness[]> {
  const others = db
    .selectFrom("fleet_clusters")
    .select("cluster_key as key")
    .where("scope", "=", LATEST)
    .where("cluster_key", "!=", cluster_key)
    .$if(!cluster_key.startsWith(NO_ID), (query) => query.where("cluster_key", "like", `${NO_ID}%`))
    .$if(live === 1, (query) => query.where("live", "=", 0))
    .limit(limit);
  const nodes = db
    .selectFrom("search_terms")
    .select("term")
    .where((where) => where.and({ terms_id, field: "node" }));
  const sharing = await others
    .innerJoin("search_terms", "search_terms.terms_id", "fleet_clusters.terms_id")
    .select(count)
    .where("field", "=", "node")
    .where("term", "in", nodes)
    .groupBy("cluster_key")
    .orderBy("count", "desc")
    .orderBy("cluster_key")
    .execute();
  const namesakes =
    name === UNNAMED
      ? []
      : await others.where("name", "=", name).orderBy("live", "desc").orderBy("cluster_key").execute();
  const shared = new Map(sharing.map(({ key, count }) => [key, count]));
  return [...new Set([...sharing, ...namesakes].map(({ key }) => key))].map((key) => ({
    key,
    nodes: shared.get(key) ?? 0,
  }));
}

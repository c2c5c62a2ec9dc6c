// Reads the fleet's rows. `scope` is "latest", or the id of a frozen fleet.
import { type SelectQueryBuilder, sql } from "kysely";
import type { Screen } from "@/lib/fleet/check";
import { groupBy } from "@/lib/fleet/group-by";
import {
  type ClusterDetails,
  type FleetCluster,
  type FleetFilters,
  type FleetQuery,
  type SearchHit,
  URGENCIES,
} from "@/lib/report/fleet";
import type { Database, Tables } from "../tables";
import { termsStartingWith } from "./search-terms";
import { stalenessOf } from "./stale";
import type { FleetClustersTable } from "./tables";
import { versionBounds } from "./version-order";

type Matching = SelectQueryBuilder<Tables, "fleet_clusters", object>;

function matching(db: Database, scope: string, filters: FleetFilters): Matching {
  const { q, cluster, minVersion, maxVersion, check, severity, kind, source } = filters;
  let query = db.selectFrom("fleet_clusters").where("scope", "=", scope);
  if (q?.trim()) query = query.where("terms_id", "in", termsStartingWith(db, q).select("terms_id"));
  if (cluster) query = query.where("cluster_key", "=", cluster);
  if (minVersion) query = query.where("version_order", ">=", versionBounds(minVersion).lowest);
  if (maxVersion) query = query.where("version_order", "<=", versionBounds(maxVersion).highest);
  if (kind) query = query.where("live", "=", kind === "live" ? 1 : 0);
  if (source) query = query.where("source", "=", source);
  if (!check && !severity) return query;
  const findings = db
    .selectFrom("fleet_findings")
    .select("cluster_key")
    .where((where) => where.and({ scope, check_id: check || undefined, severity }));
  return query.where("cluster_key", "in", findings);
}

async function countOf(query: Matching): Promise<number> {
  const { total } = await query
    .select((select) => select.fn.countAll().as("total"))
    .executeTakeFirstOrThrow();
  return Number(total);
}

async function withFindings(
  db: Database,
  scope: string,
  rows: FleetClustersTable[],
): Promise<FleetCluster[]> {
  if (rows.length === 0) return [];
  const { isStale } = await stalenessOf(db, scope);
  const found = await db
    .selectFrom("fleet_findings")
    .select(["cluster_key", "finding_id as id", "check_id as check", "severity", "summary", "since"])
    .where("scope", "=", scope)
    .where(
      "cluster_key",
      "in",
      rows.map((row) => row.cluster_key),
    )
    .orderBy("cluster_key")
    .orderBy("position")
    .execute();
  const findings = groupBy(found, (finding) => finding.cluster_key);
  return rows.map((row) => ({
    key: row.cluster_key,
    name: row.name,
    version: row.version,
    ...(JSON.parse(row.details) as ClusterDetails),
    snapshotId: row.snapshot_id,
    source: row.source,
    live: row.live === 1,
    stale: isStale(row),
    urgency: URGENCIES[row.urgency] ?? "unchecked",
    findings: (findings.get(row.cluster_key) ?? []).map(({ cluster_key, ...finding }) => finding),
    since: row.since,
  }));
}

function sorted(query: Matching, { sort, order }: Pick<FleetQuery, "sort" | "order">): Matching {
  if (sort === "findings" || sort === "name") {
    const first = sort === "findings" ? query.orderBy("urgency", order) : query;
    return first.orderBy("name", order).orderBy("cluster_key", order);
  }
  const column = (
    { version: "version_order", pool: "pool_order", since: "since", captured: "seen_at" } as const
  )[sort];
  return query
    .orderBy(column, (by) => by[order]().nullsLast())
    .orderBy("name")
    .orderBy("cluster_key");
}

export async function listClusters(
  db: Database,
  scope: string,
  query: FleetQuery,
): Promise<{ total: number; items: FleetCluster[] }> {
  const chosen = matching(db, scope, query);
  const rows = await sorted(chosen, query).selectAll().offset(query.offset).limit(query.limit).execute();
  return { total: await countOf(chosen), items: await withFindings(db, scope, rows) };
}

export async function findCluster(
  db: Database,
  scope: string,
  key: string,
): Promise<FleetCluster | undefined> {
  const rows = await db
    .selectFrom("fleet_clusters")
    .selectAll()
    .where((where) => where.and({ scope, cluster_key: key }))
    .execute();
  return (await withFindings(db, scope, rows))[0];
}

/** A cluster of exactly that name comes first, and then problems. */
export async function searchClusters(
  db: Database,
  scope: string,
  q: string,
  limit: number,
): Promise<{ total: number; items: SearchHit[] }> {
  const chosen = matching(db, scope, { q });
  const exactFirst = chosen.orderBy(sql`case when lower(name) = ${q.trim().toLowerCase()} then 0 else 1 end`);
  const rows = await sorted(exactFirst, { sort: "findings", order: "asc" })
    .selectAll()
    .limit(limit)
    .execute();
  const matched = await termsStartingWith(db, q)
    .selectAll()
    .where("terms_id", "in", ["", ...rows.map((row) => row.terms_id)])
    .orderBy("term")
    .execute();
  const items = (await withFindings(db, scope, rows)).map((cluster, index) => {
    const terms = matched.filter((each) => each.terms_id === rows[index]?.terms_id);
    const [first] = terms.some(({ field }) => field === "name") ? [] : terms;
    return {
      ...cluster,
      match: first ? { field: first.field, value: Buffer.from(first.term).toString() } : null,
    };
  });
  return { total: await countOf(chosen), items };
}

/** One page of a screen. Clusters of one snapshot stay together, so that a page needs few Captures. */
export async function clustersOnScreen(
  db: Database,
  scope: string,
  query: Pick<FleetQuery, "q" | "cluster" | "offset" | "limit"> & { screen: Screen },
): Promise<{ total: number; items: { key: string; part: string }[] }> {
  const urgency = `${query.screen}_urgency` as const;
  const chosen = matching(db, scope, query).where(urgency, "is not", null);
  const items = await chosen
    .select(["cluster_key as key", "snapshot_id as part"])
    .orderBy(urgency)
    .orderBy("source")
    .orderBy("name")
    .orderBy("cluster_key")
    .offset(query.offset)
    .limit(query.limit)
    .execute();
  return { total: await countOf(chosen), items };
}

/** The keys of the fleet's clusters, by the snapshot that each is from. */
export async function clustersByPart(db: Database, scope: string): Promise<Map<string, string[]>> {
  const rows = await db
    .selectFrom("fleet_clusters")
    .select(["snapshot_id", "cluster_key"])
    .where("scope", "=", scope)
    .orderBy("source")
    .execute();
  const parts = groupBy(rows, (row) => row.snapshot_id);
  return new Map([...parts].map(([part, ofPart]) => [part, ofPart.map((row) => row.cluster_key)]));
}

/** The snapshot whose report holds one of the fleet's findings. */
export async function partWithFinding(
  db: Database,
  scope: string,
  findingId: string,
): Promise<string | undefined> {
  const row = await db
    .selectFrom("fleet_findings as findings")
    .innerJoin("fleet_clusters as clusters", (join) =>
      join
        .onRef("clusters.scope", "=", "findings.scope")
        .onRef("clusters.cluster_key", "=", "findings.cluster_key"),
    )
    .select("snapshot_id")
    .where("findings.scope", "=", scope)
    .where("finding_id", "=", findingId)
    .executeTakeFirst();
  return row?.snapshot_id;
}

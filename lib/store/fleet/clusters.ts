// Reads the fleet's rows. `scope` is "latest", or the id of a frozen fleet.
import { type SelectQueryBuilder, sql } from "kysely";
import { groupBy } from "@/lib/cluster/group-by";
import type { FleetFilters, FleetQuery, OpenFinding, SearchHit } from "@/lib/report/fleet";
import type { Database, Tables } from "../tables";
import { loadMarks, openUrgency } from "./acknowledged";
import { count } from "./counts";
import { filterOf, timeOfFleet } from "./filters";
import { termsStartingWith } from "./search-terms";
import type { FleetClustersTable } from "./tables";
import { isOldUpload, uploadTier } from "./upload-age";

type Matching = SelectQueryBuilder<Tables, "fleet_clusters", object>;

async function matching(db: Database, scope: string, filters: FleetFilters): Promise<Matching> {
  const filter = await filterOf(db, scope, filters);
  return db.selectFrom("fleet_clusters").where("scope", "=", scope).where(filter);
}

async function countRows(query: Matching): Promise<number> {
  return (await query.select(count).executeTakeFirstOrThrow()).count;
}

export interface StoredCluster {
  row: FleetClustersTable & { old: 0 | 1 };
  /** The worst first. */
  findings: OpenFinding[];
}

async function withFindings(
  db: Database,
  scope: string,
  rows: StoredCluster["row"][],
): Promise<StoredCluster[]> {
  if (rows.length === 0) return [];
  const found = await db
    .selectFrom("fleet_findings")
    .select(["cluster_key", "finding_id as id", "check_id as check", "severity", "summary", "since"])
    .select(["cause_id as causeId", "last_seen_in"])
    .where("scope", "=", scope)
    .where(
      "cluster_key",
      "in",
      rows.map((row) => row.cluster_key),
    )
    .orderBy("cluster_key")
    .orderBy("position")
    .execute();
  const marks = await loadMarks(
    db,
    scope,
    found.map(({ id }) => id),
  );
  const marked = found.map((finding) =>
    marks.has(finding.id) ? { ...finding, acknowledged: marks.get(finding.id) } : finding,
  );
  const findings = groupBy(marked, (finding) => finding.cluster_key);
  return rows.map((row) => ({
    row,
    findings: (findings.get(row.cluster_key) ?? []).map(({ cluster_key, last_seen_in, ...finding }) =>
      last_seen_in ? { ...finding, unchecked: true, lastSeenIn: last_seen_in } : finding,
    ),
  }));
}

async function sorted(
  db: Database,
  scope: string,
  query: Matching,
  { sort, order }: Pick<FleetQuery, "sort" | "order">,
): Promise<Matching> {
  if (sort === "findings") {
    const urgency = await openUrgency(db, scope);
    const tier = await uploadTier(db, scope, await timeOfFleet(db, scope), urgency);
    query = (tier ? query.orderBy(tier, order) : query).orderBy(urgency, order);
  }
  if (sort === "findings" || sort === "name")
    return query.orderBy("name", order).orderBy("cluster_key", order);
  const column = (
    { version: "version_order", pool: "pool_order", since: "since", captured: "seen_at" } as const
  )[sort];
  return query
    .orderBy(column, (by) => by[order]().nullsLast())
    .orderBy("name")
    .orderBy("cluster_key");
}

async function loadPage(
  db: Database,
  scope: string,
  chosen: Matching,
  page: FleetQuery,
): Promise<StoredCluster["row"][]> {
  const isOld = isOldUpload(await timeOfFleet(db, scope));
  return (await sorted(db, scope, chosen, page))
    .selectAll()
    .select(sql<0 | 1>`case when ${isOld} then 1 else 0 end`.as("old"))
    .offset(page.offset)
    .limit(page.limit)
    .execute();
}

export async function listClusterRows(
  db: Database,
  scope: string,
  query: FleetQuery,
): Promise<{ total: number; items: StoredCluster[] }> {
  const chosen = await matching(db, scope, query);
  const rows = await loadPage(db, scope, chosen, query);
  return { total: await countRows(chosen), items: await withFindings(db, scope, rows) };
}

/** A cluster of exactly that name comes first, and then those with the worst findings. */
export async function searchClusterRows(
  db: Database,
  scope: string,
  q: string,
  limit: number,
): Promise<{ total: number; items: (StoredCluster & Pick<SearchHit, "match">)[] }> {
  const chosen = await matching(db, scope, { q });
  const exactFirst = chosen.orderBy(sql`case when lower(name) = ${q.trim().toLowerCase()} then 0 else 1 end`);
  const rows = await loadPage(db, scope, exactFirst, { sort: "findings", order: "asc", offset: 0, limit });
  const matched = await termsStartingWith(db, q)
    .selectAll()
    .where("terms_id", "in", ["", ...rows.map((row) => row.terms_id)])
    .orderBy("term")
    .execute();
  const items = (await withFindings(db, scope, rows)).map((cluster) => {
    const terms = matched.filter((each) => each.terms_id === cluster.row.terms_id);
    const [first] = terms.some(({ field }) => field === "name") ? [] : terms;
    return {
      ...cluster,
      match: first ? { field: first.field, value: Buffer.from(first.term).toString() } : null,
    };
  });
  return { total: await countRows(chosen), items };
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

/** The ids of the fleet's unchecked findings, by the pull that last saw them. */
export async function uncheckedByPull(db: Database, scope: string): Promise<Map<string, string[]>> {
  const rows = await db
    .selectFrom("fleet_findings")
    .select(["last_seen_in", "finding_id"])
    .where("scope", "=", scope)
    .where("last_seen_in", "is not", null)
    .$narrowType<{ last_seen_in: string }>()
    .execute();
  const pulls = groupBy(rows, (row) => row.last_seen_in);
  return new Map([...pulls].map(([pull, ofPull]) => [pull, ofPull.map((row) => row.finding_id)]));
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
    .select(["snapshot_id", "last_seen_in"])
    .where("findings.scope", "=", scope)
    .where("finding_id", "=", findingId)
    .executeTakeFirst();
  return row?.last_seen_in ?? row?.snapshot_id;
}

// The fleet's open findings, by cause.
import { type Expression, type RawBuilder, sql } from "kysely";
import { SEVERITIES } from "@/lib/cluster/check";
import { groupBy } from "@/lib/cluster/group-by";
import type { FleetCause, FleetFilters } from "@/lib/report/fleet";
import type { Database } from "../tables";
import { isAcknowledged, loadMarks, openRank } from "./acknowledged";
import { clusterCount, count } from "./counts";
import { filterOf, findingFilter, timeOfFleet } from "./filters";
import { oldBesidePulls } from "./upload-age";

const MOST_NAMED = 5;

const clustersWhere = (condition: Expression<unknown>): RawBuilder<number> =>
  sql<number>`cast(count(distinct case when ${condition} then cluster_key end) as integer)`;

export interface CauseQuery extends FleetFilters {
  minClusters: number;
  offset: number;
  limit: number;
}

/**
 * The worst first, then the most widespread. Those that only old uploads have follow, and last those that are wholly
 * acknowledged. Only clusters that the filters let through are counted.
 */
export async function listCauseRows(
  db: Database,
  scope: string,
  query: CauseQuery,
): Promise<{ total: number; items: FleetCause[] }> {
  const { minClusters, offset, limit } = query;
  const isKnown = isAcknowledged(db, scope);
  const isOld = sql`cluster_key in ${oldBesidePulls(db, scope, await timeOfFleet(db, scope))}`;
  const tier = sql`case when ${isKnown} then 2 when ${isOld} then 1 else 0 end`;
  const rank = sql`${tier} * ${sql.lit(SEVERITIES.length)} + ${openRank(db, scope)}`;
  const clusters = db
    .selectFrom("fleet_clusters")
    .where("scope", "=", scope)
    .where(await filterOf(db, scope, query))
    .select(["cluster_key as key", "name"]);
  const findings = db
    .selectFrom("fleet_findings")
    .innerJoin(clusters.as("shown"), "key", "cluster_key")
    .where("scope", "=", scope)
    .where(findingFilter(query));
  const grouped = findings
    .select(({ fn }) => ["cause_id", clusterCount.as("clusters"), fn.min("since").as("since")])
    .select([clustersWhere(sql`not (${isKnown})`).as("open"), clustersWhere(isOld).as("old")])
    .groupBy("cause_id")
    .having(clusterCount, ">=", minClusters);
  const page = await grouped
    .orderBy(sql`min(${rank})`)
    .orderBy(clusterCount, "desc")
    .orderBy("cause_id")
    .offset(offset)
    .limit(limit)
    .execute();
  const total = await db.selectFrom(grouped.as("causes")).select(count).executeTakeFirstOrThrow();

  const numbered = findings
    .where("cause_id", "in", ["", ...page.map((each) => each.cause_id)])
    .select(["cause_id", "check_id", "finding_id", "severity", "summary", "key", "name"])
    .select(
      sql<number>`row_number() over (partition by cause_id order by ${rank}, name, finding_id)`.as("place"),
    );
  const named = groupBy(
    await db
      .selectFrom(numbered.as("numbered"))
      .selectAll()
      .where("place", "<=", MOST_NAMED)
      .orderBy("place")
      .execute(),
    (row) => row.cause_id,
  );
  const marks = await loadMarks(
    db,
    scope,
    [...named.values()].map(([first]) => first.finding_id),
  );
  const items = page.flatMap(({ cause_id, clusters, open, old, since }) => {
    const rows = named.get(cause_id);
    if (!rows) return [];
    const [{ check_id, finding_id, severity, summary }] = rows;
    const examples = [...groupBy(rows, ({ key }) => key).values()].map(([{ key, name, finding_id }]) => ({
      key,
      name,
      findingId: finding_id,
    }));
    // The open ones come first, so the first has a mark only if all do.
    const known = { acknowledgedClusters: clusters - open, acknowledged: marks.get(finding_id) };
    return {
      causeId: cause_id,
      check: check_id,
      severity,
      summary,
      since,
      clusters,
      oldClusters: old,
      examples,
      ...known,
    };
  });
  return { total: total.count, items };
}

// The fleet's open findings, by cause.
import { sql } from "kysely";
import { SEVERITIES } from "@/lib/cluster/check";
import { groupBy } from "@/lib/cluster/group-by";
import type { FleetCause, FleetFilters } from "@/lib/report/fleet";
import type { Database } from "../tables";
import { count } from "./counts";
import { filterOf } from "./filters";

const MOST_NAMED = 5;

const rank = sql<number>`case severity ${sql.join(
  SEVERITIES.map((severity, index) => sql`when ${sql.lit(severity)} then ${sql.lit(index)}`),
  sql` `,
)} end`;
const clusterCount = sql<number>`cast(count(distinct cluster_key) as integer)`;

export interface CauseQuery extends FleetFilters {
  minClusters: number;
  offset: number;
  limit: number;
}

/** The worst first, and then the most widespread. Only clusters that the filters let through are counted. */
export async function listCauseRows(
  db: Database,
  scope: string,
  query: CauseQuery,
): Promise<{ total: number; items: FleetCause[] }> {
  const { check, cause, severity, minClusters, offset, limit } = query;
  const clusters = db
    .selectFrom("fleet_clusters")
    .where("scope", "=", scope)
    .where(await filterOf(db, scope, query))
    .select(["cluster_key as key", "name"]);
  const findings = db
    .selectFrom("fleet_findings")
    .innerJoin(clusters.as("shown"), "key", "cluster_key")
    .where((where) =>
      where.and({ scope, check_id: check || undefined, cause_id: cause || undefined, severity }),
    );
  const grouped = findings
    .select(({ fn }) => ["cause_id", clusterCount.as("clusters"), fn.min("since").as("since")])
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
  const items = page.flatMap(({ cause_id, clusters, since }) => {
    const rows = named.get(cause_id);
    if (!rows) return [];
    const [{ check_id, severity, summary }] = rows;
    const examples = [...groupBy(rows, ({ key }) => key).values()].map(([{ key, name, finding_id }]) => ({
      key,
      name,
      findingId: finding_id,
    }));
    return { causeId: cause_id, check: check_id, severity, summary, since, clusters, examples };
  });
  return { total: total.count, items };
}

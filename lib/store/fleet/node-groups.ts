// Reads what the fleet's nodes run. The store only counts and selects values: lib/report/nodes judges them.
import { type Expression, expressionBuilder, type SqlBool, sql } from "kysely";
import { chartedField, type NodeQuery, type Tally } from "@/lib/report/nodes/answer";
import { fieldOfSort, type PoolSort, sortValues } from "@/lib/report/nodes/pool-order";
import { type Condition, fieldsOf, type NodeField } from "@/lib/report/nodes/question";
import { type Verdict, verdictOn } from "@/lib/report/nodes/verdict";
import type { Database, Tables } from "../tables";
import { count } from "./counts";
import type { FleetClustersTable, NodeGroupsTable } from "./tables";

const where = expressionBuilder<Tables, "node_groups">();

/** The groups with this verdict, as `judge` gives it. `known` holds every value of the fields asked about. */
function having(show: Verdict, conditions: Condition[], known: Partial<Tally>[]): Expression<SqlBool> {
  const fields = fieldsOf(conditions).map((field) => {
    const values = [...new Set(known.flatMap((each) => each[field] ?? []))];
    const judged = values.map((value) => ({ value, verdict: verdictOn(field, value, conditions) }));
    const is = (...verdicts: Verdict[]): Expression<SqlBool> => {
      const chosen = judged.filter(({ verdict }) => verdicts.includes(verdict)).map(({ value }) => value);
      return chosen.length > 0 ? where(field, "in", chosen) : where.or([]);
    };
    return { is, isNull: where(field, "is", null) };
  });
  if (show === "match") return where.and(fields.map(({ is }) => is("match")));
  if (show === "clear") return where.or(fields.map(({ is }) => is("clear")));
  if (show === "apart")
    return where.and([
      ...fields.map(({ is }) => is("match", "apart")),
      where.or(fields.map(({ is }) => is("apart"))),
    ]);
  return where.and([
    ...fields.map(({ is, isNull }) => where.or([isNull, is("match", "apart")])),
    where.or(fields.map(({ isNull }) => isNull)),
    where("nodes", "is", null).or("nodes", ">", 0),
  ]);
}

/** For a table with a `terms_id`: its cluster has a node or a pool that meets all of the conditions. */
export async function runsMatch(db: Database, conditions: Condition[]): Promise<Expression<SqlBool>> {
  const groups = db.selectFrom("node_groups");
  const known = await groups.select(fieldsOf(conditions)).distinct().execute();
  return sql`terms_id in ${groups.select("terms_id").where(having("match", conditions, known))}`;
}

/** A fleet's clusters, and what they must meet. */
export interface Chosen {
  scope: string;
  filter: Expression<SqlBool>;
}

const ORIGIN = ["live", "source", "stale", "snapshot_id", "seen_at"] as const;
type Origin = Pick<FleetClustersTable, (typeof ORIGIN)[number]>;
export type GroupRow = NodeGroupsTable & Origin & Pick<FleetClustersTable, "cluster_key" | "name">;

function clustersIn(db: Database, { scope, filter }: Chosen) {
  return db.selectFrom("fleet_clusters").where("scope", "=", scope).where(filter);
}

function groupsIn(db: Database, chosen: Chosen) {
  const clusters = clustersIn(db, chosen).select(["cluster_key", "name", "terms_id", ...ORIGIN]);
  return db
    .selectFrom(clusters.as("clusters"))
    .innerJoin("node_groups", "node_groups.terms_id", "clusters.terms_id");
}

export function countOrigins(db: Database, chosen: Chosen): Promise<(Origin & { count: number })[]> {
  return clustersIn(db, chosen)
    .select([...ORIGIN, count])
    .groupBy([...ORIGIN])
    .execute();
}

export async function allNamesHold(db: Database, chosen: Chosen, text: string): Promise<boolean> {
  const lacks = sql<SqlBool>`replace(lower(name), ${text.toLowerCase()}, '') = lower(name)`;
  return !(await clustersIn(db, chosen).select("cluster_key").where(lacks).limit(1).executeTakeFirst());
}

export function listGroupRows(db: Database, chosen: Chosen): Promise<GroupRow[]> {
  return groupsIn(db, chosen).selectAll().orderBy("cluster_key").orderBy("position").execute();
}

export function tallyGroups(db: Database, chosen: Chosen, conditions: Condition[]): Promise<Tally[]> {
  const fields = [...new Set<NodeField>([...fieldsOf(conditions), "release"])];
  return groupsIn(db, chosen)
    .select([
      ...fields,
      sql<number>`cast(coalesce(sum(nodes), 0) as integer)`.as("nodes"),
      sql<number>`cast(count(*) - count(nodes) as integer)`.as("uncounted"),
    ])
    .groupBy(fields)
    .execute();
}

export async function pageOfGroups(
  db: Database,
  chosen: Chosen,
  { conditions, show, build, offset, limit }: NodeQuery,
  tallies: Tally[],
): Promise<{ total: number; clusters: number; rows: GroupRow[] }> {
  let shown = groupsIn(db, chosen).where(having(show, conditions, tallies));
  if (build) shown = shown.where(chartedField(conditions), "=", build);
  const { count: total, clusters } = await shown
    .select([count, sql<number>`cast(count(distinct cluster_key) as integer)`.as("clusters")])
    .executeTakeFirstOrThrow();
  const ordered = shown.selectAll().orderBy("name").orderBy("cluster_key").orderBy("position");
  return { total, clusters, rows: await ordered.offset(offset).limit(limit).execute() };
}

/** One page of pools, in the order of `sortPools`. */
export async function pageOfPools(
  db: Database,
  chosen: Chosen,
  { sort, offset, limit }: { sort: PoolSort; offset: number; limit: number },
): Promise<{ total: number; rows: Pick<GroupRow, "cluster_key" | "snapshot_id" | "matrix_row">[] }> {
  const field = fieldOfSort(sort);
  const known = await db.selectFrom("node_groups").select(field).distinct().execute();
  const values = sortValues(
    known.map((row) => row[field]),
    sort,
  );
  const places = values.map((value, place) => sql`when ${value} then ${sql.lit(place)}`);
  const last = sql.lit(values.length);
  const place =
    places.length > 0 ? sql`case ${sql.ref(field)} ${sql.join(places, sql` `)} else ${last} end` : last;
  const pools = groupsIn(db, chosen)
    .select(["cluster_key", "snapshot_id", "matrix_row"])
    .groupBy(["cluster_key", "matrix_row", "snapshot_id", "source", "name"]);
  const { count: total } = await db.selectFrom(pools.as("pools")).select(count).executeTakeFirstOrThrow();
  const ordered = pools
    .orderBy(sql`min(${place})`)
    .orderBy("source")
    .orderBy("name")
    .orderBy("cluster_key")
    .orderBy("matrix_row");
  return { total, rows: await ordered.offset(offset).limit(limit).execute() };
}

// The fleet in figures, for its overview and for /metrics.
import { type Expression, type RawBuilder, type SqlBool, sql } from "kysely";
import type { FleetOverview } from "@/lib/report/fleet";
import type { Span } from "@/lib/report/trend";
import type { Database } from "../tables";
import { clustersWithMarks, isAcknowledged } from "./acknowledged";
import { type FleetClustersTable, LATEST } from "./tables";
import { oldBesidePulls } from "./upload-age";

// PostgreSQL counts in 64 bits, which its driver gives as text.
export const count = sql<number>`cast(count(*) as integer)`.as("count");

export const clusterCount = sql<number>`cast(count(distinct cluster_key) as integer)`;

const countIf = (condition: Expression<SqlBool>): RawBuilder<number> =>
  sql<number>`cast(count(case when ${condition} then 1 end) as integer)`;

type Count<Labels extends string> = Record<Labels, string> & { live: 0 | 1; count: number };

type FindingCount = Count<"check" | "severity" | "cluster" | "cluster_key"> & {
  /** How many of `count` are so. */
  acknowledged: number;
  unchecked: number;
};

export function countOpenFindings(db: Database): Promise<FindingCount[]> {
  return db
    .selectFrom("fleet_findings as found")
    .innerJoin("fleet_clusters as shown", (join) =>
      join.onRef("shown.scope", "=", "found.scope").onRef("shown.cluster_key", "=", "found.cluster_key"),
    )
    .select(["check_id as check", "severity", "name as cluster", "found.cluster_key", "live", count])
    .select(countIf(isAcknowledged(db, LATEST, "found")).as("acknowledged"))
    .select(countIf(sql`found.unchecked = 1`).as("unchecked"))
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

/** How many findings are acknowledged, and how many clusters have no other. */
export async function countAcknowledged(
  db: Database,
  scope: string,
): Promise<{ findings: number; clusters: number }> {
  const rows = await db
    .selectFrom("fleet_findings")
    .select([count, countIf(isAcknowledged(db, scope)).as("marked")])
    .where("scope", "=", scope)
    .where("cluster_key", "in", clustersWithMarks(db, scope))
    .groupBy("cluster_key")
    .execute();
  return {
    findings: rows.reduce((sum, { marked }) => sum + marked, 0),
    clusters: rows.filter((row) => row.count === row.marked).length,
  };
}

/** How many clusters with a finding that is not acknowledged are old uploads, in a fleet that is pulled. */
export async function countOldWithFindings(db: Database, scope: string, time: string): Promise<number> {
  const { clusters } = await db
    .selectFrom("fleet_findings")
    .select(clusterCount.as("clusters"))
    .where("scope", "=", scope)
    .where("cluster_key", "in", oldBesidePulls(db, scope, time))
    .where(({ not }) => not(isAcknowledged(db, scope)))
    .executeTakeFirstOrThrow();
  return clusters;
}

export function countVersions(
  db: Database,
): Promise<{ version: string | null; live: 0 | 1; count: number }[]> {
  return db
    .selectFrom("fleet_clusters")
    .select(["version", "live", count])
    .where("scope", "=", LATEST)
    .groupBy(["version", "live"])
    .execute();
}

type Tally<Column extends keyof FleetClustersTable> = Pick<FleetClustersTable, Column> & { count: number };

interface Tallies {
  spread: Tally<"version_order" | "version" | "urgency">[];
  sources: (Tally<"live" | "source" | "stale"> & { newest: string })[];
  checks: FleetOverview["checks"];
}

export async function tallyFleet(db: Database, scope: string): Promise<Tallies> {
  const clusters = db.selectFrom("fleet_clusters").where("scope", "=", scope);
  const spread = await clusters
    .select(["version_order", "version", "urgency", count])
    .groupBy(["version_order", "version", "urgency"])
    .orderBy("version_order")
    .execute();
  const sources = await clusters
    .select(({ fn }) => [
      "live",
      "source",
      count,
      fn.min("stale").as("stale"),
      fn.max("seen_at").as("newest"),
    ])
    .groupBy(["live", "source"])
    .orderBy("live")
    .orderBy("source")
    .execute();
  const checks = await db
    .selectFrom("fleet_findings")
    .select(["check_id as check", clusterCount.as("clusters")])
    .where("scope", "=", scope)
    .groupBy("check_id")
    .orderBy("check_id")
    .execute();
  return { spread, sources, checks };
}

/** How long each finding, open or past, has lasted. */
export async function loadSpans(db: Database, scope: string, time: string): Promise<Span[]> {
  const isOld = sql<0 | 1>`case when cluster_key in ${oldBesidePulls(db, scope, time)} then 1 else 0 end`;
  const open = await db
    .selectFrom("fleet_findings")
    .select(["severity", "since", isOld.as("old"), count])
    .where("scope", "=", scope)
    .where("since", "is not", null)
    .$narrowType<{ since: string }>()
    .groupBy(["severity", "since", "old"])
    .execute();
  const past = await db
    .selectFrom("past_findings")
    .select(["severity", "since", "until", "outcome", "settled_at as settledAt", count])
    .where("scope", "=", scope)
    .where("since", "!=", "")
    // Release 0.1.0 kept the row of one that only went uncollected for a while, and is counted above from the same start.
    .where(({ eb, not, exists, selectFrom }) =>
      eb("outcome", "is not", null).or(
        not(
          exists(
            selectFrom("fleet_findings as open")
              .select("open.scope")
              .whereRef("open.scope", "=", "past_findings.scope")
              .whereRef("open.finding_id", "=", "past_findings.finding_id")
              .whereRef("open.since", "<", "past_findings.until"),
          ),
        ),
      ),
    )
    .groupBy(["severity", "since", "until", "outcome", "settled_at"])
    .execute();
  return [...open.map((span) => ({ ...span, until: null })), ...past];
}

import { sql } from "kysely";
import { SEVERITIES } from "@/lib/fleet/check";
import { groupBy } from "@/lib/fleet/group-by";
import { type FleetOverview, URGENCIES } from "@/lib/report/fleet";
import { type Span, trendOf } from "@/lib/report/trend";
import type { Database } from "../tables";
import { stalenessOf } from "./stale";

// PostgreSQL counts in 64 bits, which its driver gives as text.
const count = sql<number>`cast(count(*) as integer)`.as("count");

const sum = (rows: { count: number }[]): number => rows.reduce((total, row) => total + row.count, 0);

async function spansOf(db: Database, scope: string): Promise<Span[]> {
  const open = await db
    .selectFrom("fleet_findings")
    .select(["severity", "since", count])
    .where("scope", "=", scope)
    .where("since", "is not", null)
    .$narrowType<{ since: string }>()
    .groupBy(["severity", "since"])
    .execute();
  const past = await db
    .selectFrom("past_findings")
    .select(["severity", "since", "until", count])
    .where("scope", "=", scope)
    // A finding that went uncollected for a while is open again, from the same start.
    .where(({ not, exists, selectFrom }) =>
      not(
        exists(
          selectFrom("fleet_findings as open")
            .select("open.scope")
            .whereRef("open.scope", "=", "past_findings.scope")
            .whereRef("open.finding_id", "=", "past_findings.finding_id")
            .whereRef("open.since", "<", "past_findings.until"),
        ),
      ),
    )
    .groupBy(["severity", "since", "until"])
    .execute();
  return [...open.map((span) => ({ ...span, until: null })), ...past];
}

export async function overviewOf(db: Database, scope: string): Promise<FleetOverview> {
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
    .select(["check_id as check", sql<number>`cast(count(distinct cluster_key) as integer)`.as("clusters")])
    .where("scope", "=", scope)
    .groupBy("check_id")
    .orderBy("check_id")
    .execute();
  const { isSourceStale } = await stalenessOf(db, scope);
  const capturedAt =
    sources
      .map(({ newest }) => newest)
      .sort()
      .at(-1) || null;
  const byVersion = groupBy(spread, (row) => (row.version_order === null ? null : row.version));
  return {
    total: sum(spread),
    urgencies: Object.fromEntries(
      URGENCIES.map((urgency, index) => [urgency, sum(spread.filter((row) => row.urgency === index))]),
    ) as FleetOverview["urgencies"],
    versions: [...byVersion].flatMap(([version, rows]) =>
      version === null
        ? []
        : {
            version,
            clusters: sum(rows),
            withFindings: sum(rows.filter((row) => row.urgency < SEVERITIES.length)),
          },
    ),
    checks,
    sources: sources
      .filter(({ live }) => live === 1)
      .map((row) => ({ name: row.source, clusters: row.count, stale: isSourceStale(row) })),
    capturedAt,
    trend: trendOf(await spansOf(db, scope), capturedAt),
  };
}

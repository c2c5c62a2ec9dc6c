// An upload is never renewed, so one that is old or names no cluster must not head a fleet that is pulled.
import { type Expression, expressionBuilder, type SelectQueryBuilder, type SqlBool, sql } from "kysely";
import { SEVERITIES } from "@/lib/cluster/check";
import { NO_ID } from "@/lib/cluster/identity";
import { OLD_AFTER_DAYS } from "@/lib/report/standing";
import type { Database, Tables } from "../tables";

const where = expressionBuilder<Tables, "fleet_clusters">();

/** One without a capture time ages from when it was uploaded. `time` is the fleet's. */
export function isOldUpload(time: string): Expression<SqlBool> {
  const limit = new Date(Date.parse(time) - OLD_AFTER_DAYS * 86_400_000).toISOString();
  const arrivedAt = where.selectFrom("snapshots").select("created_at").whereRef("id", "=", "snapshot_id");
  return where.and([
    where("live", "=", 0),
    sql<SqlBool>`case when seen_at = '' then ${arrivedAt} else seen_at end < ${limit}`,
  ]);
}

/** The keys of the old uploads in a fleet that is pulled. In a fleet of uploads alone they stand beside nothing newer. */
export function oldBesidePulls(
  db: Database,
  scope: string,
  time: string,
): SelectQueryBuilder<Tables, "fleet_clusters", { cluster_key: string }> {
  const keys = db.selectFrom("fleet_clusters").select("cluster_key").where("scope", "=", scope);
  return keys.where(isOldUpload(time)).where(where.exists(keys.where("live", "=", 1)));
}

export async function listOldBesidePulls(db: Database, scope: string, time: string): Promise<Set<string>> {
  return new Set((await oldBesidePulls(db, scope, time).execute()).map((row) => row.cluster_key));
}

/** What to order by before `urgency`. Undefined unless the fleet has both pulls and uploads, so that an index serves. */
export async function uploadTier(
  db: Database,
  scope: string,
  time: string,
  urgency: Expression<number>,
): Promise<Expression<number> | undefined> {
  const any = db.selectFrom("fleet_clusters").select("live").where("scope", "=", scope).limit(1);
  for (const live of [0, 1] as const)
    if (!(await any.where("live", "=", live).executeTakeFirst())) return undefined;
  return sql<number>`case when ${isOldUpload(time)} then 4 else
    case when ${urgency} < ${sql.lit(SEVERITIES.length)} then 0 else 2 end +
    case when live = 0 and cluster_key like ${`${NO_ID}%`} then 1 else 0 end end`;
}

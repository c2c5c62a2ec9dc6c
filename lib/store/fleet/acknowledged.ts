// Which of a fleet's findings are acknowledged. The latest fleet works that out on each read, so an expiry needs no job.
import { type Expression, type SelectQueryBuilder, type SqlBool, sql } from "kysely";
import { type Finding, SEVERITIES } from "@/lib/cluster/check";
import { howWorse, type Mark } from "@/lib/report/acknowledgements";
import { inBatches } from "../batches";
import type { Database, Tables } from "../tables";
import { LATEST } from "./tables";

type Joined = Tables & { given: Tables["acknowledgements"]; covered: Tables["acknowledged_findings"] };

/** Each finding that an acknowledgement covers now, whether or not it is open. */
export function inForce(db: Database): SelectQueryBuilder<Joined, "given" | "covered", object> {
  return db
    .selectFrom("acknowledgements as given")
    .innerJoin("acknowledged_findings as covered", "covered.acknowledgement_id", "given.id")
    .where("given.until", ">", new Date().toISOString())
    .where("given.withdrawn_at", "is", null)
    .where("covered.worse", "is", null)
    .where("covered.replaced", "=", 0);
}

/** A condition on a row of `fleet_findings`, which the query knows as `table`. */
export function isAcknowledged(db: Database, scope: string, table = "fleet_findings"): Expression<SqlBool> {
  return scope === LATEST
    ? sql`${sql.ref(`${table}.finding_id`)} in ${inForce(db).select("covered.finding_id")}`
    : sql`${sql.ref(`${table}.acknowledgement_id`)} is not null`;
}

export const MARK_COLUMNS = ["given.id", "created_by as by", "reason", "ticket", "given.until"] as const;

/** By finding id. Without `findingIds`, all of them. */
export async function loadMarks(
  db: Database,
  scope: string,
  findingIds?: string[],
): Promise<Map<string, Mark>> {
  const read = (ids?: string[]) =>
    scope === LATEST
      ? inForce(db)
          .select([...MARK_COLUMNS, "covered.finding_id"])
          .$if(ids !== undefined, (all) => all.where("covered.finding_id", "in", ids ?? []))
          .orderBy("created_at")
          .execute()
      : db
          .selectFrom("fleet_findings as found")
          .innerJoin("acknowledgements as given", "given.id", "found.acknowledgement_id")
          .select([...MARK_COLUMNS, "found.finding_id"])
          .where("scope", "=", scope)
          .$if(ids !== undefined, (all) => all.where("found.finding_id", "in", ids ?? []))
          .execute();
  const marks = new Map<string, Mark>();
  for (const ids of findingIds ? inBatches(findingIds) : [undefined])
    for (const { finding_id, ticket, ...mark } of await read(ids))
      marks.set(finding_id, { ...mark, ticket: ticket ?? undefined });
  return marks;
}

export function findOpenFinding(
  db: Database,
  scope: string,
  id: string,
): Promise<(Pick<Finding, "severity" | "summary"> & { causeId: string }) | undefined> {
  return db
    .selectFrom("fleet_findings")
    .select(["cause_id as causeId", "severity", "summary"])
    .where((where) => where.and({ scope, finding_id: id }))
    .executeTakeFirst();
}

export function clustersWithMarks(
  db: Database,
  scope: string,
): SelectQueryBuilder<Tables, "fleet_findings", { cluster_key: string }> {
  return db
    .selectFrom("fleet_findings")
    .select("cluster_key")
    .where("scope", "=", scope)
    .where(isAcknowledged(db, scope));
}

/** After the least of the severities, and before the clusters with no finding. */
const ONLY_ACKNOWLEDGED = SEVERITIES.length - 0.5;

/** An index into SEVERITIES for a row of `fleet_findings`, or just past them if it is acknowledged. */
export function openRank(db: Database, scope: string): Expression<number> {
  const ranks = SEVERITIES.map(
    (severity, rank) => sql`when severity = ${sql.lit(severity)} then ${sql.lit(rank)}`,
  );
  return sql`case when ${isAcknowledged(db, scope)} then ${sql.lit(ONLY_ACKNOWLEDGED)} ${sql.join(ranks, sql` `)} end`;
}

/** What "problems first" orders `fleet_clusters` by: its urgency, leaving out what is acknowledged. */
export async function openUrgency(db: Database, scope: string): Promise<Expression<number>> {
  const affected = clustersWithMarks(db, scope);
  // The plain column has an index.
  if (!(await affected.limit(1).executeTakeFirst())) return sql.ref("urgency");
  const worstOpen = sql`select min(${openRank(db, scope)}) from fleet_findings
    where scope = ${scope} and cluster_key = fleet_clusters.cluster_key`;
  return sql`case when fleet_clusters.cluster_key in ${affected} then (${worstOpen}) else urgency end`;
}

/** For good: a finding that flaps between bad and worse would else come and go, and be announced each time. */
export async function releaseWorsened(db: Database): Promise<void> {
  const rows = await inForce(db)
    .innerJoin("fleet_findings as found", "found.finding_id", "covered.finding_id")
    .selectAll("covered")
    .select([
      "found.severity as nowSeverity",
      "found.confidence as nowConfidence",
      "found.subjects as nowSubjects",
    ])
    .where("found.scope", "=", LATEST)
    .execute();
  for (const { acknowledgement_id, finding_id, nowSeverity, nowConfidence, nowSubjects, ...was } of rows) {
    const worse = howWorse(was, { severity: nowSeverity, confidence: nowConfidence, subjects: nowSubjects });
    if (worse)
      await db
        .updateTable("acknowledged_findings")
        .set({ worse })
        .where((where) => where.and({ acknowledgement_id, finding_id }))
        .execute();
  }
}

/** A frozen fleet keeps the marks that it was shared with, whatever is acknowledged or withdrawn later. */
export async function freezeMarks(db: Database, scope: string): Promise<void> {
  const mark = inForce(db)
    .select("given.id")
    .where("covered.finding_id", "=", sql.ref<string>("fleet_findings.finding_id"))
    .orderBy("created_at", "desc")
    .limit(1);
  await db
    .updateTable("fleet_findings")
    .set({ acknowledgement_id: mark })
    .where("scope", "=", scope)
    .where(isAcknowledged(db, LATEST))
    .execute();
}

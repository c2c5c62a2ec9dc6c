// An acknowledgement outlasts its expiry, since frozen fleets and the audit log refer to it. It goes with its clusters.
import { randomBytes } from "node:crypto";
import { sql } from "kysely";
import type { Finding } from "@/lib/cluster/check";
import { groupBy } from "@/lib/cluster/group-by";
import type { Entry } from "@/lib/report/acknowledgement-file";
import type { Acknowledgement, Mark } from "@/lib/report/acknowledgements";
import { deleteAnnouncements } from "./announcements";
import { inBatches } from "./batches";
import { inForce, MARK_COLUMNS } from "./fleet/acknowledged";
import { count } from "./fleet/counts";
import { changeFleet } from "./fleet/lock";
import { LATEST } from "./fleet/tables";
import type { Database } from "./tables";

export interface AcknowledgementsTable {
  id: string;
  cause_id: string;
  /** Null if it was given for a whole cause. */
  finding_id: string | null;
  reason: string;
  ticket: string | null;
  until: string;
  created_by: string;
  created_at: string;
  withdrawn_by: string | null;
  withdrawn_at: string | null;
}

/** A finding that an acknowledgement was given for, as bad as it was then. */
export interface AcknowledgedFindingsTable {
  acknowledgement_id: string;
  finding_id: string;
  cluster_key: string;
  severity: Finding["severity"];
  confidence: Finding["confidence"] | null;
  subjects: number | null;
  /** How it got worse, which ended the acknowledgement for this finding. */
  worse: string | null;
  /** It has a later acknowledgement. */
  replaced: 0 | 1;
}

type Request = Pick<Acknowledgement, "reason" | "ticket" | "until" | "by"> & {
  finding?: string;
  cause?: string;
};

/** Covers the findings that are open now, so a cluster that gets the cause later is news. Undefined if there is none. */
export function addAcknowledgement(store: Database, request: Request): Promise<string | undefined> {
  const { finding, cause = "", reason, ticket, until, by } = request;
  return changeFleet(store, async (db) => {
    const open = await db
      .selectFrom("fleet_findings")
      .select(["finding_id", "cluster_key", "cause_id", "severity", "confidence", "subjects"])
      .where("scope", "=", LATEST)
      .where(finding ? "finding_id" : "cause_id", "=", finding ?? cause)
      .execute();
    if (!open[0]) return undefined;
    const id = randomBytes(8).toString("hex");
    await db
      .insertInto("acknowledgements")
      .values({
        id,
        cause_id: open[0].cause_id,
        finding_id: finding,
        reason,
        ticket: ticket || null,
        until,
        created_by: by,
        created_at: new Date().toISOString(),
      })
      .execute();
    for (const batch of inBatches(open)) {
      const ids = batch.map((row) => row.finding_id);
      await db
        .updateTable("acknowledged_findings")
        .set({ replaced: 1 })
        .where("finding_id", "in", ids)
        .execute();
      await db
        .insertInto("acknowledged_findings")
        .values(batch.map(({ cause_id, ...row }) => ({ ...row, acknowledgement_id: id, replaced: 0 })))
        .onConflict((conflict) => conflict.doNothing())
        .execute();
      // So that it is announced when it returns.
      await deleteAnnouncements(db, ids);
    }
    return id;
  });
}

/** One that is withdrawn already, or has expired, stays as it is. */
export async function withdrawAcknowledgement(db: Database, id: string, by: string): Promise<void> {
  const now = new Date().toISOString();
  await db
    .updateTable("acknowledgements")
    .set({ withdrawn_by: by, withdrawn_at: now })
    .where("id", "=", id)
    .where("withdrawn_at", "is", null)
    .where("until", ">", now)
    .execute();
}

/** For clusters of which nothing is kept. `dropUnusedAcknowledgements` must follow. */
export async function forgetAcknowledged(db: Database, keys: string[]): Promise<void> {
  for (const batch of inBatches(keys))
    await db.deleteFrom("acknowledged_findings").where("cluster_key", "in", batch).execute();
}

/** Those that have no finding left, and that no frozen fleet shows. */
export async function dropUnusedAcknowledgements(db: Database): Promise<void> {
  const frozen = db
    .selectFrom("fleet_findings")
    .select("acknowledgement_id")
    .where("acknowledgement_id", "is not", null);
  await db
    .deleteFrom("acknowledgements")
    .where("id", "not in", db.selectFrom("acknowledged_findings").select("acknowledgement_id"))
    .where("id", "not in", frozen.$narrowType<{ acknowledgement_id: string }>())
    .execute();
}

const NAMED_CLUSTERS = 4;

async function described(db: Database, rows: AcknowledgementsTable[]): Promise<Acknowledgement[]> {
  const isOpen = sql<0 | 1>`case when covered.finding_id in
    (select finding_id from fleet_findings where scope = ${LATEST}) then 1 else 0 end`;
  const covered = await db
    .selectFrom("acknowledged_findings as covered")
    .leftJoin("fleet_clusters as shown", (join) =>
      join.onRef("shown.cluster_key", "=", "covered.cluster_key").on("shown.scope", "=", LATEST),
    )
    .select(["acknowledgement_id", "covered.cluster_key as key", "name", "worse", "replaced"])
    .select(isOpen.as("open"))
    .where("acknowledgement_id", "in", ["", ...rows.map(({ id }) => id)])
    .orderBy("name")
    .execute();
  const findingsOf = groupBy(covered, (row) => row.acknowledgement_id);
  const now = new Date().toISOString();
  return rows.map((row) => {
    const findings = findingsOf.get(row.id) ?? [];
    const covering = findings.filter(({ worse, replaced }) => !worse && !replaced);
    const running = row.until <= now ? "expired" : covering.length > 0 ? "active" : "ended";
    const state = row.withdrawn_at ? "withdrawn" : running;
    const clusters = [...new Map(findings.map(({ key, name }) => [key, name]))];
    return {
      id: row.id,
      cause: row.cause_id,
      finding: row.finding_id ?? undefined,
      reason: row.reason,
      ticket: row.ticket ?? undefined,
      until: row.until,
      by: row.created_by,
      createdAt: row.created_at,
      state,
      withdrawnBy: row.withdrawn_by ?? undefined,
      withdrawnAt: row.withdrawn_at ?? undefined,
      findings: findings.length,
      held: state === "active" ? covering.filter(({ open }) => open).length : 0,
      worse: findings.filter(({ worse }) => worse).length,
      clusters: clusters.flatMap(([key, name]) => (name ? { key, name } : [])).slice(0, NAMED_CLUSTERS),
      clusterCount: clusters.length,
    };
  });
}

export async function findAcknowledgement(db: Database, id: string): Promise<Acknowledgement | undefined> {
  const rows = await db.selectFrom("acknowledgements").selectAll().where("id", "=", id).execute();
  return (await described(db, rows))[0];
}

/** The active ones with the soonest expiry first, or the past ones with the newest first. */
export async function listAcknowledgements(
  db: Database,
  { state, offset, limit }: { state: "active" | "past"; offset: number; limit: number },
): Promise<{ total: number; items: Acknowledgement[] }> {
  const chosen = db
    .selectFrom("acknowledgements")
    .where("id", state === "active" ? "in" : "not in", inForce(db).select("given.id"));
  const ordered = state === "active" ? chosen.orderBy("until") : chosen.orderBy("created_at", "desc");
  const rows = await ordered.orderBy("id").selectAll().offset(offset).limit(limit).execute();
  const { count: total } = await chosen.select(count).executeTakeFirstOrThrow();
  return { total, items: await described(db, rows) };
}

/** By finding id: the last acknowledgement of each of these findings that has had one, and why it no longer holds. */
export async function lastAcknowledgements(
  db: Database,
  findingIds: string[],
): Promise<Map<string, Mark & { why: string }>> {
  const last = new Map<string, Mark & { why: string }>();
  for (const ids of inBatches(findingIds)) {
    const rows = await db
      .selectFrom("acknowledged_findings as covered")
      .innerJoin("acknowledgements as given", "given.id", "covered.acknowledgement_id")
      .select([...MARK_COLUMNS, "covered.finding_id", "worse", "withdrawn_at"])
      .where("covered.finding_id", "in", ids)
      .where("replaced", "=", 0)
      .orderBy("created_at")
      .execute();
    for (const { finding_id, worse, withdrawn_at, ticket, ...mark } of rows) {
      const why = worse ?? `that ${withdrawn_at ? "was withdrawn" : "expired"}`;
      last.set(finding_id, { ...mark, ticket: ticket ?? undefined, why });
    }
  }
  return last;
}

/** An entry for each finding that is covered now, so that a pipeline puts aside no more than the server does. */
export async function listEntries(db: Database): Promise<Entry[]> {
  const rows = await inForce(db)
    .select(["covered.finding_id as id", "reason", "until", "ticket", "created_by as by"])
    .select(["severity", "confidence", "subjects"])
    .orderBy("created_at")
    .orderBy("covered.finding_id")
    .execute();
  return rows.map((row) => ({ ...row, ticket: row.ticket ?? undefined }));
}

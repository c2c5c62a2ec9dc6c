import { expressionBuilder } from "kysely";
import { UNSETTLED } from "@/lib/report/changes";
import { inBatches } from "../batches";
import type { Database, Tables } from "../tables";
import type { Sighting } from "./sightings";
import { LATEST, type PastFindingsTable } from "./tables";

/** A row that says whose finding it was, and how it ended. Release 0.1.0 recorded neither. */
export type Ended = PastFindingsTable & {
  [Column in "cluster_key" | "cluster_name" | "finding" | "outcome"]: NonNullable<PastFindingsTable[Column]>;
};

const where = expressionBuilder<Tables, "past_findings">();
const latest = (db: Database) => db.selectFrom("past_findings").selectAll().where("scope", "=", LATEST);
const uploads = (db: Database) => db.selectFrom("snapshots").select("id").where("kind", "=", "upload");

export async function deletePastFindings(
  db: Database,
  rows: Pick<PastFindingsTable, "finding_id" | "since">[],
): Promise<void> {
  for (const batch of inBatches(rows, 200))
    await db
      .deleteFrom("past_findings")
      .where("scope", "=", LATEST)
      .where(
        "finding_id",
        "in",
        batch.map((row) => row.finding_id),
      )
      .where(where.or(batch.map(({ finding_id, since }) => where.and({ finding_id, since }))))
      .execute();
}

/** Each takes the place of an earlier row of the same finding and start. */
export async function savePastFindings(db: Database, ended: Ended[]): Promise<void> {
  const distinct = [...new Map(ended.map((row) => [`${row.finding_id} ${row.since}`, row])).values()];
  await deletePastFindings(db, distinct);
  for (const batch of inBatches(distinct)) await db.insertInto("past_findings").values(batch).execute();
}

/** These clusters' findings that may still be there, or may be reported again. */
export async function listUnsettled(db: Database, keys: string[]): Promise<Ended[]> {
  const rows = [];
  for (const batch of inBatches(keys))
    rows.push(
      await latest(db)
        .where("cluster_key", "in", batch)
        .where("outcome", "in", [...UNSETTLED, "withdrawn"])
        .$castTo<Ended>()
        .execute(),
    );
  return rows.flat();
}

/** Every ended run of these findings, the newest first. */
export async function listRuns(db: Database, findingIds: string[]): Promise<PastFindingsTable[]> {
  const rows = [];
  for (const batch of inBatches([...new Set(findingIds)]))
    rows.push(await latest(db).where("finding_id", "in", batch).orderBy("until", "desc").execute());
  return rows.flat();
}

/** Those that were open, or out of sight, at some time in a period. */
export function listRunsDuring(db: Database, from: string, to: string): Promise<PastFindingsTable[]> {
  return latest(db)
    .where("since", "<=", to)
    .where(
      where.or([
        where("until", ">", from),
        where("settled_at", ">", from),
        where("outcome", "=", "not-collected"),
      ]),
    )
    .execute();
}

/** Takes out what was worked out from this snapshot, and gives the keys of the clusters that lost something. */
export async function forgetEndingsFrom(db: Database, id: string, own: Sighting[]): Promise<string[]> {
  // Those that began in it, if an upload can tell the rest again.
  const uploaded = await latest(db).where("ended_in", "in", uploads(db)).$castTo<Ended>().execute();
  const seenAt = new Map(own.map((sighting) => [sighting.key, sighting.seenAt]));
  const begun = uploaded.filter(
    (row) => row.outcome !== "withdrawn" && seenAt.get(row.cluster_key) === row.since,
  );
  await deletePastFindings(db, begun);
  const deleted = await db
    .deleteFrom("past_findings")
    .where("scope", "=", LATEST)
    .where(where.or({ last_seen_in: id, ended_in: id }))
    .returning("cluster_key")
    .execute();
  const reopened = await db
    .updateTable("past_findings")
    .set({ outcome: "not-collected", settled_at: null, settled_in: null })
    .where(where.and({ scope: LATEST, settled_in: id }))
    .returning("cluster_key")
    .execute();
  return [...begun, ...deleted, ...reopened].flatMap((row) => row.cluster_key ?? []);
}

/** What an upload showed stays for as long as the upload does. */
export async function forgetPastFindings(db: Database, endedBefore: Date): Promise<void> {
  const time = endedBefore.toISOString();
  await db
    .deleteFrom("past_findings")
    .where("scope", "=", LATEST)
    .where("until", "<", time)
    .where(where.or([where("settled_at", "is", null), where("settled_at", "<", time)]))
    .where("ended_in", "not in", uploads(db))
    .execute();
}

/** Dates an open finding from before a time in which it was out of sight. */
export async function restoreSince(db: Database, { cluster_key, finding_id, since }: Ended): Promise<void> {
  await db
    .updateTable("fleet_findings")
    .set({ since })
    .where((each) => each.and({ scope: LATEST, cluster_key, finding_id }))
    .execute();
  await db
    .updateTable("fleet_clusters")
    .set({ since })
    .where((each) => each.and({ scope: LATEST, cluster_key }))
    .where("since", ">", since)
    .execute();
}

/** The newest frozen fleet that has this finding. */
export async function findFrozenWith(db: Database, findingId: string): Promise<string | undefined> {
  const row = await db
    .selectFrom("snapshots")
    .innerJoin("fleet_findings", "scope", "id")
    .select("id")
    .where((each) => each.and({ kind: "shared", status: "ready", finding_id: findingId }))
    .orderBy("created_at", "desc")
    .limit(1)
    .executeTakeFirst();
  return row?.id;
}

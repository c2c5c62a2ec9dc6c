// What was decided about clusters: that one is retired, or that several are the same.
// An undone decision keeps its row, so that importing an older backup does not make it again.
import { inBatches } from "../batches";
import type { Database } from "../tables";
import { LATEST } from "./tables";

interface Decision {
  cluster_key: string;
  decided_at: string;
  /** Null if Skewscope decided it from the names of the nodes. */
  decided_by: string | null;
}

export interface RetirementsTable extends Decision {
  /** "returned": a later snapshot brought it back. */
  status: "retired" | "returned" | "undone";
  note: string | null;
  /** What the fleet showed of it then, and that snapshot's capture time. */
  snapshot_id: string;
  seen_at: string;
}

export interface SameClustersTable extends Decision {
  /** Shared by the keys of one cluster. Null once an editor has taken this one out of its group. */
  group_id: string | null;
}

export interface DecisionTables {
  retirements: RetirementsTable;
  same_clusters: SameClustersTable;
}

export async function forgetDecisions(
  db: Database,
  table: keyof DecisionTables,
  keys: string[],
): Promise<void> {
  for (const batch of inBatches(keys)) await db.deleteFrom(table).where("cluster_key", "in", batch).execute();
}

export async function saveRetirements(db: Database, rows: RetirementsTable[]): Promise<void> {
  await forgetDecisions(
    db,
    "retirements",
    rows.map((row) => row.cluster_key),
  );
  for (const batch of inBatches(rows)) await db.insertInto("retirements").values(batch).execute();
}

export async function endRetirements(
  db: Database,
  keys: string[],
  status: "returned" | "undone",
): Promise<void> {
  for (const batch of inBatches(keys))
    await db.updateTable("retirements").set({ status }).where("cluster_key", "in", batch).execute();
}

/** By key. Those that were undone are left out. */
export async function loadRetirements(db: Database, keys: string[]): Promise<Map<string, RetirementsTable>> {
  const made = db.selectFrom("retirements").selectAll().where("status", "!=", "undone");
  const rows = [];
  for (const batch of inBatches(keys)) rows.push(await made.where("cluster_key", "in", batch).execute());
  return new Map(rows.flat().map((row) => [row.cluster_key, row]));
}

/** The retirements that are in force for a cluster of the latest fleet, with what the fleet shows of it. */
export function listUnappliedRetirements(
  db: Database,
): Promise<(RetirementsTable & { shownFrom: string; shownAt: string })[]> {
  return db
    .selectFrom("retirements")
    .innerJoin("fleet_clusters as shown", "shown.cluster_key", "retirements.cluster_key")
    .selectAll("retirements")
    .select(["shown.snapshot_id as shownFrom", "shown.seen_at as shownAt"])
    .where("scope", "=", LATEST)
    .where("status", "=", "retired")
    .execute();
}

export async function loadSameClusters(db: Database): Promise<Map<string, SameClustersTable>> {
  const rows = await db.selectFrom("same_clusters").selectAll().execute();
  return new Map(rows.map((row) => [row.cluster_key, row]));
}

export async function saveSameClusters(db: Database, rows: SameClustersTable[]): Promise<void> {
  await forgetDecisions(
    db,
    "same_clusters",
    rows.map((row) => row.cluster_key),
  );
  for (const batch of inBatches(rows)) await db.insertInto("same_clusters").values(batch).execute();
}

import type { Screen } from "@/lib/cluster/check";
import { groupBy } from "@/lib/cluster/group-by";
import type { FleetQuery } from "@/lib/report/fleet";
import { inBatches } from "../batches";
import type { Piece } from "../packing";
import type { Database } from "../tables";
import { count } from "./counts";
import { addDrawings, dropUnusedDrawings } from "./drawings";
import { foundBy } from "./filters";
import type { ScreenRanksTable } from "./tables";

export type ScreenRanks = { screen: Screen; rank: number; drawing?: Piece }[];

/** A cluster, and the snapshot that the fleet takes it from. */
interface ClusterPart {
  key: string;
  part: string;
}

type ScreenQuery = Pick<FleetQuery, "q" | "cluster"> & { screen: Screen };

async function matching(db: Database, scope: string, { screen, q, cluster }: ScreenQuery) {
  const chosen = db
    .selectFrom("screen_ranks")
    .where((where) => where.and({ scope, screen }))
    .where(await foundBy(db, q));
  return cluster ? chosen.where("cluster_key", "=", cluster) : chosen;
}

/** How many of a screen's clusters have each rank. */
export async function countRanks(
  db: Database,
  scope: string,
  query: ScreenQuery,
): Promise<{ rank: number; count: number }[]> {
  return (await matching(db, scope, query)).select(["rank", count]).groupBy("rank").execute();
}

/** One page of a screen. Clusters of one source stay together. */
export async function clustersOnScreen(
  db: Database,
  scope: string,
  query: ScreenQuery & Pick<FleetQuery, "offset" | "limit"> & { ranks?: [lowest: number, highest: number] },
): Promise<{ total: number; items: ClusterPart[] }> {
  const { ranks } = query;
  let chosen = await matching(db, scope, query);
  if (ranks) chosen = chosen.where("rank", ">=", ranks[0]).where("rank", "<=", ranks[1]);
  const { count: total } = await chosen.select(count).executeTakeFirstOrThrow();
  const page = await chosen
    .select("cluster_key")
    .orderBy("rank")
    .orderBy("source")
    .orderBy("name")
    .orderBy("cluster_key")
    .offset(query.offset)
    .limit(query.limit)
    .execute();
  const keys = page.map((row) => row.cluster_key);
  if (keys.length === 0) return { total, items: [] };
  const items = await db
    .selectFrom("fleet_clusters")
    .select(["cluster_key as key", "snapshot_id as part"])
    .where("scope", "=", scope)
    .where("cluster_key", "in", keys)
    .execute();
  return { total, items: items.sort((a, b) => keys.indexOf(a.key) - keys.indexOf(b.key)) };
}

/** The clusters that this version of the rules has not ranked. */
export function listUnranked(
  db: Database,
  scope: string,
  version: string,
): Promise<(ClusterPart & { rankedWith: string })[]> {
  // Two ranges, since neither database searches an index for "!=".
  const side = (operator: "<" | ">") =>
    db
      .selectFrom("fleet_clusters")
      .select(["cluster_key as key", "snapshot_id as part", "ranked_with as rankedWith"])
      .where("scope", "=", scope)
      .where("ranked_with", operator, version);
  return side("<").unionAll(side(">")).execute();
}

export async function deleteRanks(db: Database, scope: string, keys: string[]): Promise<void> {
  for (const batch of inBatches(keys)) {
    const ranks = db.deleteFrom("screen_ranks").where("scope", "=", scope).where("cluster_key", "in", batch);
    await dropUnusedDrawings(db, await ranks.returning("drawing").execute());
  }
}

export interface Ranking {
  /** The version of the rules that made it. */
  version: string;
  /** By cluster key. */
  ranks: Map<string, ScreenRanks>;
}

/** Makes `rows` the ranks of these clusters. Most are the same from one pull to the next, and are left alone. */
async function writeChanges(
  db: Database,
  scope: string,
  keys: string[],
  rows: ScreenRanksTable[],
): Promise<Record<"added" | "deleted", ScreenRanksTable[]>> {
  if (keys.length === 0) return { added: [], deleted: [] };
  const stored = await db
    .selectFrom("screen_ranks")
    .selectAll()
    .where("scope", "=", scope)
    .where("cluster_key", "in", keys)
    .execute();
  const textOf = (row: ScreenRanksTable): string => JSON.stringify(row, Object.keys(row).sort());
  const [before, after] = [new Set(stored.map(textOf)), new Set(rows.map(textOf))];
  const deleted = stored.filter((row) => !after.has(textOf(row)));
  const added = rows.filter((row) => !before.has(textOf(row)));
  for (const [screen, ofScreen] of groupBy(deleted, (row) => row.screen))
    await db
      .deleteFrom("screen_ranks")
      .where((where) => where.and({ scope, screen }))
      .where(
        "cluster_key",
        "in",
        ofScreen.map((row) => row.cluster_key),
      )
      .execute();
  for (const batch of inBatches(added)) await db.insertInto("screen_ranks").values(batch).execute();
  return { added, deleted };
}

/** Passes over any cluster that the fleet does not take from the snapshot `part`. */
export async function replaceRanks(
  db: Database,
  scope: string,
  part: string,
  { version, ranks }: Ranking,
): Promise<void> {
  for (const keys of inBatches([...ranks.keys()])) {
    const clusters = await db
      .updateTable("fleet_clusters")
      .set({ ranked_with: version })
      .where((where) => where.and({ scope, snapshot_id: part }))
      .where("cluster_key", "in", keys)
      .returning(["scope", "cluster_key", "source", "name", "terms_id"])
      .execute();
    const drawings = new Map<string | null, Piece>();
    const rows = clusters.flatMap((cluster) =>
      (ranks.get(cluster.cluster_key) ?? []).map(({ drawing, ...rank }) => {
        if (drawing) drawings.set(drawing.digest, drawing);
        return { ...cluster, ...rank, drawing: drawing?.digest ?? null };
      }),
    );
    const shown = clusters.map((cluster) => cluster.cluster_key);
    const { added, deleted } = await writeChanges(db, scope, shown, rows);
    await addDrawings(
      db,
      added.flatMap(({ drawing }) => drawings.get(drawing) ?? []),
    );
    await dropUnusedDrawings(db, deleted);
  }
}

// What each fleet-wide screen draws for each cluster. A drawing is stored once, for as long as a rank names it, so an
// unchanged pull writes none and a frozen fleet copies none.
import type { Screen } from "@/lib/cluster/check";
import { inBatches } from "../batches";
import type { Piece } from "../packing";
import type { Database } from "../tables";

export async function addDrawings(db: Database, drawings: Piece[]): Promise<void> {
  for (const batch of inBatches(drawings, 200))
    await db
      .insertInto("drawings")
      .values(batch.map(({ digest, body }) => ({ digest, body: Buffer.from(body) })))
      .onConflict((conflict) => conflict.doNothing())
      .execute();
}

/** Among those of these deleted ranks or, without them, among all. */
export async function dropUnusedDrawings(db: Database, ranks?: { drawing: string | null }[]): Promise<void> {
  const unused = db
    .deleteFrom("drawings")
    .where(({ not, exists, selectFrom }) =>
      not(exists(selectFrom("screen_ranks").select("drawing").whereRef("drawing", "=", "digest"))),
    );
  if (!ranks) return void (await unused.execute());
  for (const batch of inBatches(ranks.flatMap(({ drawing }) => drawing ?? [])))
    await unused.where("digest", "in", batch).execute();
}

export interface StoredDrawing {
  key: string;
  /** JSON: the cluster's ClusterDetails. */
  details: string;
  rankedWith: string;
  /** Null if the screen has nothing to say of the cluster. */
  rank: number | null;
  body: Uint8Array | null;
}

export async function loadDrawings(
  db: Database,
  scope: string,
  screen: Screen,
  keys: string[],
): Promise<StoredDrawing[]> {
  if (keys.length === 0) return [];
  return db
    .selectFrom("fleet_clusters as cluster")
    .leftJoin("screen_ranks as ranked", (join) =>
      join
        .onRef("ranked.scope", "=", "cluster.scope")
        .onRef("ranked.cluster_key", "=", "cluster.cluster_key")
        .on("screen", "=", screen),
    )
    .leftJoin("drawings", "drawings.digest", "ranked.drawing")
    .select(["cluster.cluster_key as key", "details", "ranked_with as rankedWith", "rank", "body"])
    .where("cluster.scope", "=", scope)
    .where("cluster.cluster_key", "in", keys)
    .execute();
}

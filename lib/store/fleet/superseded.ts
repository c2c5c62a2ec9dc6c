// "Add files" can tell which cluster a paste was of. The key that the paste had by itself must then leave the fleet.
import { groupBy } from "@/lib/fleet/group-by";
import type { Database } from "../tables";

/** The uploads that this one was made from. Each lists its first Captures, and no others. */
async function basesOf(db: Database, id: string): Promise<string[]> {
  const links = db.selectFrom("snapshot_captures").orderBy("position");
  const own = await links.select(["digest", "root_times"]).where("snapshot_id", "=", id).execute();
  const [first, second] = own;
  if (!first || !second) return [];
  const alike = db
    .selectFrom("snapshot_captures")
    .innerJoin("snapshots", "snapshots.id", "snapshot_id")
    .select("snapshot_id")
    .where((where) => where.and({ kind: "upload", position: 0, digest: first.digest }));
  const rows = await links.selectAll().where("snapshot_id", "in", alike).execute();
  const isShared = ({ position, digest, root_times }: (typeof rows)[number]): boolean =>
    own[position]?.digest === digest && own[position].root_times === root_times;
  return [...groupBy(rows, (row) => row.snapshot_id)].flatMap(([base, list]) =>
    list.length < own.length && list.every(isShared) ? base : [],
  );
}

/** The clusters of those uploads, each with the time at which it was last seen in them. */
export async function clustersOfBases(db: Database, id: string): Promise<Map<string, string>> {
  const bases = await basesOf(db, id);
  if (bases.length === 0) return new Map();
  const rows = await db
    .selectFrom("sightings")
    .select(["cluster_key", "seen_at"])
    .where("snapshot_id", "in", bases)
    .orderBy("seen_at")
    .execute();
  return new Map(rows.map((row) => [row.cluster_key, row.seen_at]));
}

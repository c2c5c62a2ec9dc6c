// The Captures and reports of pulls, as lists of pieces that are stored once. A piece is deleted with its last use.
// Every write here needs the fleet's lock.
import { groupBy } from "@/lib/cluster/group-by";
import { inBatches } from "./batches";
import type { Piece } from "./packing";
import type { Database } from "./tables";

/** Few enough that one statement never holds much of a Capture. */
const BODIES_AT_ONCE = 200;

const digestsIn = (list: string): string[] => [...new Set(list.split(" "))];

export function listOf(pieces: Piece[]): string {
  return pieces.map(({ digest }) => digest).join(" ");
}

async function addUses(db: Database, digests: string[], count: number): Promise<Map<string, number>> {
  const uses = new Map<string, number>();
  for (const batch of inBatches(digests)) {
    const rows = await db
      .updateTable("pieces")
      .set((set) => ({ uses: set("uses", "+", count) }))
      .where("digest", "in", batch)
      .returning(["digest", "uses"])
      .execute();
    for (const row of rows) uses.set(row.digest, row.uses);
  }
  return uses;
}

/** Counts one more use of each piece, and stores those that are new. */
export async function holdPieces(db: Database, pieces: Piece[]): Promise<void> {
  const bodies = new Map(pieces.map(({ digest, body }) => [digest, body]));
  const stored = await addUses(db, [...bodies.keys()], 1);
  const added = [...bodies].filter(([digest]) => !stored.has(digest));
  for (const batch of inBatches(added, BODIES_AT_ONCE))
    await db
      .insertInto("pieces")
      .values(batch.map(([digest, body]) => ({ digest, uses: 1, body: Buffer.from(body) })))
      .execute();
}

export async function releasePieces(db: Database, list: string | null | undefined): Promise<void> {
  if (!list) return;
  const unused = [...(await addUses(db, digestsIn(list), -1))].filter(([, uses]) => uses <= 0);
  for (const batch of inBatches(unused.map(([digest]) => digest)))
    await db.deleteFrom("pieces").where("digest", "in", batch).execute();
}

/** Gzip streams that follow each other are one gzip stream. Undefined if the list's owner was deleted meanwhile. */
export async function joinPieces(db: Database, list: string): Promise<Uint8Array | undefined> {
  const bodies = new Map<string, Uint8Array>();
  for (const batch of inBatches(digestsIn(list), BODIES_AT_ONCE)) {
    const rows = await db.selectFrom("pieces").selectAll().where("digest", "in", batch).execute();
    if (rows.length < batch.length) return undefined;
    for (const { digest, body } of rows) bodies.set(digest, body);
  }
  return Buffer.concat(list.split(" ").flatMap((digest) => bodies.get(digest) ?? []));
}

async function* allLists(db: Database): AsyncGenerator<string> {
  for (const [table, key, column] of [
    ["captures", "digest", "pieces"],
    ["snapshots", "id", "report_pieces"],
  ] as const) {
    const owners = db.selectFrom(table).where(column, "is not", null);
    const keys = (await owners.select(`${key} as key`).execute()).map((row) => row.key);
    for (const batch of inBatches(keys, 100))
      for (const { list } of await owners.select(`${column} as list`).where(key, "in", batch).execute())
        yield list ?? "";
  }
}

/** After a backup's rows have joined the store's, neither side's counts hold. */
export async function recountPieces(db: Database): Promise<void> {
  const counted = new Map<string, number>();
  for await (const list of allLists(db))
    for (const digest of digestsIn(list)) counted.set(digest, (counted.get(digest) ?? 0) + 1);
  const stored = await db.selectFrom("pieces").select(["digest", "uses"]).execute();
  for (const [error, pieces] of groupBy(stored, ({ digest, uses }) => (counted.get(digest) ?? 0) - uses))
    if (error !== 0)
      await addUses(
        db,
        pieces.map(({ digest }) => digest),
        error,
      );
  await db.deleteFrom("pieces").where("uses", "<=", 0).execute();
}

import { Writable } from "node:stream";
import { gunzipSync, gzipSync } from "node:zlib";
import { sql } from "kysely";
import { expect, onTestFinished, test } from "vitest";
import { deleteSnapshot } from "@/lib/history/snapshots";
import { backupOf, contentsOf, restore } from "@/test/backups";
import { connect, newPlace, onBothStores } from "@/test/stores";
import { MIGRATIONS } from "./migrations";
import { annotateSnapshot, createSnapshot, findSnapshot, loadCaptures } from "./snapshots";
import { exportStore } from "./transfer-export";

const BYTES = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));

const create = (db, digest, body = BYTES) =>
  createSnapshot(db, { kind: "upload", source: digest, captures: [{ digest, body, rootTimes: [null] }] });
const sqlite = async () => (await connect(await newPlace("SQLite"))).db;

/** Row n has the same value in every column of a type, so each reference finds its row. */
async function fillEveryTable(db, count) {
  const text = (n) => `${n % 2 ? "B" : "a"}-${n} '"\\\n\u2028障害`;
  const valueOf = ({ dataType }, n) =>
    ({ text: text(n), bytea: Buffer.concat([BYTES, Buffer.of(n)]) })[dataType.toLowerCase()] ?? n;
  await db.transaction().execute(async (transaction) => {
    await sql`pragma defer_foreign_keys = on`.execute(transaction);
    for (const { name, columns, isView } of await transaction.introspection.getTables()) {
      if (isView) continue;
      const rows = Array.from({ length: count }, (_, n) =>
        Object.fromEntries(columns.map((column) => [column.name, valueOf(column, n)])),
      );
      await transaction.insertInto(name).values(rows).execute();
    }
  });
}

onBothStores((newStore) => {
  test("every row of every table arrives from SQLite, and goes back", async () => {
    const [from, { db }, back] = [await sqlite(), await newStore(), await sqlite()];
    // More than one batch.
    await fillEveryTable(from, 102);
    const contents = await contentsOf(from);
    expect(contents.snapshots).toHaveLength(102);

    await restore(db, await backupOf(from));
    await restore(back, await backupOf(db));
    expect(await contentsOf(back)).toEqual(contents);
  });

  test("a backup is of one moment, whatever is written while it is made", async () => {
    const store = await newStore();
    const { db: server } = await connect(store);
    const ids = [];
    // Large enough to fill the streams' buffers, so that the export waits for its output.
    for (let n = 0; n < 30; n++)
      ids.push(await create(server, `old-${n}`, Buffer.from(crypto.getRandomValues(new Uint8Array(60_000)))));
    const before = await contentsOf(server);

    const chunks = [];
    const output = new Writable({
      async write(chunk, _, done) {
        if (chunks.push(chunk) === 3)
          await Promise.all([create(server, "new"), deleteSnapshot(server, ids[0])]);
        done();
      },
    });
    expect(await exportStore(store.db, output)).toBe(30);
    expect(await contentsOf(server)).not.toEqual(before);

    const { db } = await newStore();
    await restore(db, Buffer.concat(chunks));
    expect(await contentsOf(db)).toEqual(before);
  });

  test("importing again undoes no edit and no deletion", async () => {
    const { db } = await newStore();
    const [edited, deleted] = [await create(db, "a"), await create(db, "b")];
    const backup = await backupOf(db);
    await annotateSnapshot(db, edited, { title: "Later" });
    await deleteSnapshot(db, deleted);
    await create(db, "c");
    const before = await contentsOf(db);
    expect(await restore(db, backup)).toEqual({ added: 0, present: 1, deletedSince: 1 });
    expect(await contentsOf(db)).toEqual(before);
  });

  test("a backup joins a store that holds the same Capture", async () => {
    const [laptop, { db }] = [await sqlite(), await newStore()];
    const ids = [await create(laptop, "a"), await create(db, "a")];
    expect(await restore(db, await backupOf(laptop))).toEqual({ added: 1, present: 0, deletedSince: 0 });
    for (const id of ids) expect(await loadCaptures(db, id)).toMatchObject([{ body: BYTES }]);
  });

  test("a backup that is cut, damaged or something else adds nothing", async () => {
    const [from, { db }] = [await sqlite(), await newStore()];
    await create(from, "a");
    await create(db, "b");
    const [backup, before] = [await backupOf(from), await contentsOf(db)];
    const lines = gunzipSync(backup).toString().trim().split("\n");
    const edited = (kept) => gzipSync(kept.join("\n"));
    const flipped = Buffer.from(backup).fill(~backup.at(-5), backup.length - 5, backup.length - 4);

    for (const [input, reason] of [
      ...[1, 8, 20, 200].map((lost) => [backup.subarray(0, -lost), /cut short or damaged/]),
      [flipped, /cut short or damaged/],
      [edited(lines.slice(0, -1)), /cut short or damaged/],
      [edited(lines.toSpliced(-2, 1)), /cut short or damaged/],
      [edited(lines.map((line) => line.replace('"captures"', '"kysely_migration"'))), /cut short or damaged/],
      [Buffer.concat([backup, backup]), /goes on after its end/],
      [edited(lines.map((line) => line.replace('"migrations":[', '$&"999-later",'))), /newer release/],
      [gzipSync('{"roots":[]}'), /not a file made by/],
      [Buffer.from("holiday photos"), /not a file made by/],
      [Buffer.alloc(0), /cut short or damaged/],
    ])
      await expect(restore(db, input)).rejects.toThrow(reason);
    expect(await contentsOf(db)).toEqual(before);
  });

  test("a backup from an earlier release is migrated on its way in", async () => {
    const from = await sqlite();
    const id = await create(from, "a");
    const backup = await backupOf(from);
    MIGRATIONS["999-later"] = {
      up: async (db) => void (await sql`update snapshots set note = source`.execute(db)),
    };
    onTestFinished(() => void delete MIGRATIONS["999-later"]);
    const { db } = await newStore();
    await restore(db, backup);
    expect(await findSnapshot(db, id)).toMatchObject({ note: "a" });
  });
});

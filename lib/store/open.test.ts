import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sql } from "kysely";
import { expect, onTestFinished, test } from "vitest";
import { freePort } from "@/test/postgres";
import { connect, hasPostgres, newPlace, onBothStores, postgres } from "@/test/stores";
import { appliedMigrations } from "./migrate";
import { MIGRATIONS } from "./migrations";
import { openStore, openStoreAsItIs } from "./open";
import { createSnapshot, findSnapshot } from "./snapshots";

const create = (db, source = "a") => createSnapshot(db, { kind: "upload", source, captures: [] });
const filesIn = (folder) =>
  readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "hex")]);

function addMigration(name, up) {
  MIGRATIONS[name] = { up };
  const remove = () => void Reflect.deleteProperty(MIGRATIONS, name);
  onTestFinished(remove);
  return remove;
}

onBothStores((newStore, engine) => {
  test("a store from a newer release is refused, and that release finds it as it was", async () => {
    const place = await newPlace(engine);
    const downgrade = addMigration("999-later", async () => {});
    const newer = await openStore(place);
    const id = await create(newer);
    await newer.destroy();
    const before = filesIn(place.dataDir);

    downgrade();
    for (const open of [openStore, openStoreAsItIs])
      await expect(open(place)).rejects.toThrow(/newer release.*999-later.*Upgrade Skewscope/);
    expect(filesIn(place.dataDir)).toEqual(before);

    addMigration("999-later", () => Promise.reject(new Error("It has run already")));
    expect(await findSnapshot((await connect(place)).db, id)).toMatchObject({ id });
  });

  test("a migration that fails halfway leaves nothing, so it can run again", async () => {
    const place = await newStore();
    const createTable = (db) => sql`create table later (id text)`.execute(db);
    addMigration("999-later", (db) => createTable(db).then(() => Promise.reject(new Error("disk full"))));
    await expect(openStore(place)).rejects.toThrow("disk full");
    addMigration("999-later", createTable);
    expect(await appliedMigrations((await connect(place)).db)).toContain("999-later");
  });

  test("opening a store as it is neither makes nor migrates one", async () => {
    const empty = await newPlace(engine);
    await expect(openStoreAsItIs(empty)).rejects.toThrow(/does not exist|never used/);
    expect(readdirSync(empty.dataDir)).toEqual([]);

    const place = await newStore();
    addMigration("999-later", async () => {});
    await (await openStoreAsItIs(place)).destroy();
    expect(await appliedMigrations(place.db)).not.toContain("999-later");
  });

  test("a NUL in stored or searched text fails no query", async () => {
    const { db } = await newStore();
    expect((await findSnapshot(db, await create(db, "a\0b"))).source).toBe("a\uFFFDb");
    expect(await findSnapshot(db, "\0")).toBeUndefined();
  });
});

test("a file that is no store is named, and left alone", async () => {
  const place = await newPlace("SQLite");
  const file = join(place.dataDir, "skewscope.db");
  writeFileSync(file, "holiday photos");
  await expect(openStore(place)).rejects.toThrow(
    `Cannot open the SQLite store ${file}: file is not a database`,
  );
  expect(readFileSync(file, "utf8")).toBe("holiday photos");
});

test("a database that is not there is named, without its password", async () => {
  const databaseUrl = `postgresql://me:hunter2@127.0.0.1:${await freePort()}/store`;
  const { message } = await openStore({ dataDir: "", databaseUrl }).catch((error) => error);
  expect(message).toMatch(/DATABASE_URL: .*ECONNREFUSED/);
  expect(message).not.toContain("hunter2");
});

test.runIf(hasPostgres)("six replicas migrate an empty database at once", async () => {
  const place = await newPlace("PostgreSQL");
  for (const { db } of await Promise.all(Array.from({ length: 6 }, () => connect(place))))
    expect(await appliedMigrations(db)).toEqual(Object.keys(MIGRATIONS).sort());
});

test.runIf(hasPostgres)("a restart fails the transaction under way, and nothing after it", async () => {
  const { db } = await connect(await newPlace("PostgreSQL"));
  const [id] = await Promise.all([create(db), create(db)]);
  const server = await postgres();
  const interrupted = db.transaction().execute(async (transaction) => {
    await transaction.deleteFrom("snapshots").execute();
    await server.stop("crash");
  });
  await expect(interrupted).rejects.toThrow();
  await server.start();
  expect(await findSnapshot(db, id)).toMatchObject({ id });
});

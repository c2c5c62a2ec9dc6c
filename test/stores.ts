// Runs tests once on SQLite and once on a real PostgreSQL:
//
//   onBothStores((newStore) => {
//     test("a query", async () => {
//       const { db } = await newStore();
//     });
//     test("a route", async () => {
//       const server = await startServer(await newStore());
//     });
//   });
//
// A test file that imports this starts one PostgreSQL, when it is first needed, and removes its stores at its end.
import { rmSync } from "node:fs";
import { afterAll, describe } from "vitest";
import { openStore } from "@/lib/store/open";
import type { Database } from "@/lib/store/tables";
import { findPostgres, Postgres } from "./postgres";
import { scratchDir } from "./server";

/** Fits `openStore` and `startServer` alike. */
export interface Place {
  dataDir: string;
  databaseUrl?: string;
  env: { DATABASE_URL?: string };
}

export type TestStore = Place & { db: Database };
export type Engine = "SQLite" | "PostgreSQL";

const programs = await findPostgres("the tests on PostgreSQL");
export const hasPostgres = programs !== undefined;

let server: Promise<Postgres> | undefined;
const folders: string[] = [];
const opened: Database[] = [];

afterAll(async () => {
  await Promise.all(opened.map((db) => db.destroy()));
  await (await server)?.remove();
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});

/** This test file's server. */
export const postgres = () => (server ??= Postgres.create(programs));

/** Somewhere for a store that does not exist yet. */
export async function newPlace(engine: Engine): Promise<Place> {
  const dataDir = scratchDir();
  folders.push(dataDir);
  if (engine === "SQLite") return { dataDir, env: {} };
  const databaseUrl = await (await postgres()).newDatabase();
  return { dataDir, databaseUrl, env: { DATABASE_URL: databaseUrl } };
}

/** Opens the store at a place, as one more replica would. */
export async function connect(place: Place): Promise<TestStore> {
  const db = await openStore(place);
  opened.push(db);
  return { ...place, db };
}

export function onBothStores(tests: (newStore: () => Promise<TestStore>, engine: Engine) => void): void {
  for (const engine of ["SQLite", "PostgreSQL"] as const) {
    describe.skipIf(engine === "PostgreSQL" && !hasPostgres)(`on ${engine}`, () =>
      tests(async () => connect(await newPlace(engine)), engine),
    );
  }
}

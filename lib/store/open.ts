import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { sql } from "kysely";
import { postgresStore, sqliteStore } from "./engines";
import { appliedMigrations, migrate, migrateSqlite, refuseNewer } from "./migrate";
import type { Database } from "./tables";

export interface StoreLocation {
  dataDir: string;
  databaseUrl?: string;
}

const fileIn = (dataDir: string): string => join(dataDir, "skewscope.db");

/** Never the URL itself, which holds a password. */
export function nameOfStore({ dataDir, databaseUrl }: StoreLocation): string {
  return databaseUrl ? "the PostgreSQL store of DATABASE_URL" : `the SQLite store ${fileIn(dataDir)}`;
}

async function connect(location: StoreLocation, prepare: (db: Database) => Promise<void>): Promise<Database> {
  const { dataDir, databaseUrl } = location;
  const db = databaseUrl ? postgresStore(databaseUrl) : sqliteStore(fileIn(dataDir));
  try {
    await prepare(db);
    return db;
  } catch (error) {
    await db.destroy();
    // A refusal from every address of a host has a code, but no message.
    const { message, code } = error as NodeJS.ErrnoException;
    throw new Error(`Cannot open ${nameOfStore(location)}: ${message || code}`, { cause: error });
  }
}

/** Makes the store if there is none, and brings it up to this release. Any number of processes may do so at once. */
export function openStore(location: StoreLocation): Promise<Database> {
  return connect(location, async (db) => {
    if (!location.databaseUrl) mkdirSync(location.dataDir, { recursive: true, mode: 0o700 });
    refuseNewer(await appliedMigrations(db));
    if (location.databaseUrl) return migrate(db);
    await sql`pragma journal_mode = WAL`.execute(db).catch((error: NodeJS.ErrnoException) => {
      // Of two processes that make the store at once, one is refused here. The other sets it for both.
      if (error.code !== "SQLITE_BUSY") throw error;
    });
    await migrateSqlite(db);
  });
}

/** Neither makes nor migrates it, so that a backup taken before an upgrade leaves the store as it was. */
export function openStoreAsItIs(location: StoreLocation): Promise<Database> {
  return connect(location, async (db) => {
    if (!location.databaseUrl && !existsSync(fileIn(location.dataDir))) throw new Error("it does not exist.");
    const applied = await appliedMigrations(db);
    if (applied.length === 0) throw new Error("Skewscope has never used it.");
    refuseNewer(applied);
  });
}

import { mkdirSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { type Dialect, Kysely, Migrator, PostgresDialect, SqliteDialect } from "kysely";
import pg from "pg";
import { MIGRATIONS } from "./migrations";
import type { Database, Tables } from "./tables";

export interface StoreLocation {
  dataDir: string;
  databaseUrl?: string;
}

function sqlite(dataDir: string): Dialect {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const database = new Sqlite(join(dataDir, "skewscope.db"));
  database.pragma("journal_mode = WAL");
  // An acknowledged upload must outlast a power cut, and a deleted one must leave the file.
  database.pragma("synchronous = FULL");
  database.pragma("secure_delete = ON");
  return new SqliteDialect({ database });
}

function postgres(connectionString: string): Dialect {
  return new PostgresDialect({ pool: new pg.Pool({ connectionString }) });
}

export async function openStore({ dataDir, databaseUrl }: StoreLocation): Promise<Database> {
  const db = new Kysely<Tables>({ dialect: databaseUrl ? postgres(databaseUrl) : sqlite(dataDir) });
  const { error } = await new Migrator({
    db,
    provider: { getMigrations: async () => MIGRATIONS },
  }).migrateToLatest();
  if (error) {
    await db.destroy();
    throw error;
  }
  return db;
}

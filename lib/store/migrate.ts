import { DEFAULT_MIGRATION_TABLE, Migrator, sql } from "kysely";
import { VERSION } from "@/lib/report/version";
import { MIGRATIONS } from "./migrations";
import type { Database } from "./tables";

export async function appliedMigrations(db: Database): Promise<string[]> {
  const tables = await db.introspection.getTables({ withInternalKyselyTables: true });
  if (!tables.some(({ name }) => name === DEFAULT_MIGRATION_TABLE)) return [];
  const { rows } = await sql<{
    name: string;
  }>`select name from ${sql.table(DEFAULT_MIGRATION_TABLE)}`.execute(db);
  return rows.map(({ name }) => name).sort();
}

/** This release cannot know what its writes would break in a later one's tables. */
export function refuseNewer(applied: string[]): void {
  const unknown = applied.find((name) => !Object.hasOwn(MIGRATIONS, name));
  if (unknown === undefined) return;
  throw new Error(
    `it was made by a newer release than Skewscope ${VERSION} (it has the migration ${unknown}). ` +
      "Nothing was changed. Upgrade Skewscope, or restore a backup from before the upgrade.",
  );
}

/** On PostgreSQL, Kysely takes a lock and makes it all one transaction. */
export async function migrate(db: Database, names = Object.keys(MIGRATIONS)): Promise<void> {
  const chosen = Object.entries(MIGRATIONS).filter(([name]) => names.includes(name));
  const provider = { getMigrations: async () => Object.fromEntries(chosen) };
  const { error } = await new Migrator({ db, provider }).migrateToLatest();
  if (error) throw error;
}

/** On SQLite it does neither, so a crash or a second process would leave half a migration. */
export async function migrateSqlite(db: Database): Promise<void> {
  await sql`begin immediate`.execute(db);
  // After a failure the caller closes the database, which rolls back.
  await migrate(db);
  await sql`commit`.execute(db);
}

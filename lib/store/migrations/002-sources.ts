import type { Kysely } from "kysely";

export async function up(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .createTable("sources")
    .addColumn("name", "text", (column) => column.primaryKey())
    .addColumn("server", "text", (column) => column.notNull())
    .addColumn("configured_until", "text", (column) => column.notNull())
    .addColumn("next_pull_at", "text", (column) => column.notNull())
    .addColumn("lease", "text")
    .addColumn("lease_until", "text")
    .addColumn("progress", "text")
    .addColumn("failures", "integer", (column) => column.notNull())
    .addColumn("error", "text")
    .addColumn("last_success", "text")
    .addColumn("fresh_until", "text")
    .addColumn("snapshot_id", "text")
    .addColumn("guest_capture", "bytea")
    .execute();
}

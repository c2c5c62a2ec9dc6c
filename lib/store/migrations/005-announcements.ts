import type { Kysely } from "kysely";

export async function up(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .createTable("announcements")
    .addColumn("finding_id", "text", (column) => column.primaryKey())
    .addColumn("cluster_key", "text", (column) => column.notNull())
    .addColumn("check_id", "text", (column) => column.notNull())
    .addColumn("pools", "text", (column) => column.notNull())
    .addColumn("claimed_until", "text")
    .execute();
  await db.schema.createIndex("announcements_by_cluster").on("announcements").column("cluster_key").execute();
}

import type { Kysely } from "kysely";

// SQLite accepts any type name and stores a buffer as it is, so PostgreSQL's "bytea" serves both.
export async function up(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .createTable("captures")
    .addColumn("digest", "text", (column) => column.primaryKey())
    .addColumn("body", "bytea", (column) => column.notNull())
    .execute();

  await db.schema
    .createTable("snapshots")
    .addColumn("id", "text", (column) => column.primaryKey())
    .addColumn("kind", "text", (column) => column.notNull())
    .addColumn("status", "text", (column) => column.notNull())
    .addColumn("source", "text", (column) => column.notNull())
    .addColumn("title", "text")
    .addColumn("note", "text")
    .addColumn("pinned", "integer", (column) => column.notNull())
    .addColumn("created_at", "text", (column) => column.notNull())
    .addColumn("captured_at", "text")
    .addColumn("error", "text")
    .addColumn("summary", "text")
    .addColumn("report", "bytea")
    .execute();
  await db.schema.createIndex("snapshots_by_age").on("snapshots").column("created_at").execute();
  await db.schema.createIndex("snapshots_by_status").on("snapshots").column("status").execute();

  await db.schema
    .createTable("snapshot_captures")
    .addColumn("snapshot_id", "text", (column) => column.notNull().references("snapshots.id"))
    .addColumn("position", "integer", (column) => column.notNull())
    .addColumn("digest", "text", (column) => column.notNull().references("captures.digest"))
    .addColumn("root_times", "text", (column) => column.notNull())
    .addPrimaryKeyConstraint("snapshot_captures_key", ["snapshot_id", "position"])
    .execute();
  await db.schema
    .createIndex("snapshot_captures_by_digest")
    .on("snapshot_captures")
    .column("digest")
    .execute();

  await db.schema
    .createTable("knowledge_files")
    .addColumn("digest", "text", (column) => column.primaryKey())
    .addColumn("kind", "text", (column) => column.notNull())
    .addColumn("body", "text", (column) => column.notNull())
    .addColumn("added_at", "text", (column) => column.notNull())
    .execute();
}

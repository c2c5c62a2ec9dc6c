import type { ColumnDefinitionBuilder, Kysely } from "kysely";

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();

// Stored clusters get `node_set` and `reach` when this version analyses them again.
export async function up(db: Kysely<unknown>): Promise<void> {
  for (const column of ["departure", "departed_at", "node_set", "reach"])
    await db.schema.alterTable("fleet_clusters").addColumn(column, "text").execute();
  await db.schema
    .createIndex("fleet_clusters_by_node_set")
    .on("fleet_clusters")
    .columns(["node_set", "scope"])
    .execute();

  const decisions = (name: string) =>
    db.schema
      .createTable(name)
      .addColumn("cluster_key", "text", (column) => column.primaryKey())
      .addColumn("decided_at", "text", required)
      .addColumn("decided_by", "text");
  await decisions("retirements")
    .addColumn("status", "text", required)
    .addColumn("note", "text")
    .addColumn("snapshot_id", "text", required)
    .addColumn("seen_at", "text", required)
    .execute();
  await decisions("same_clusters").addColumn("group_id", "text").execute();
}

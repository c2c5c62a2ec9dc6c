import { type ColumnDefinitionBuilder, type Kysely, sql } from "kysely";

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();

// The server fills these from the sightings that are kept. That can take minutes, so it is not done here.
export async function up(db: Kysely<unknown>): Promise<void> {
  const index = (table: string, name: string, columns: string[]): Promise<void> =>
    db.schema.createIndex(`${table}_by_${name}`).on(table).columns(columns).execute();

  for (const column of ["cluster_key", "cluster_name", "finding", "outcome", "settled_at", "settled_in"])
    await db.schema.alterTable("past_findings").addColumn(column, "text").execute();
  await index("past_findings", "cluster", ["scope", "cluster_key", "outcome"]);
  // All that the chart of findings over time reads.
  await index("past_findings", "span", [
    "scope",
    "severity",
    "since",
    "until",
    "outcome",
    "settled_at",
    "finding_id",
  ]);

  await db.schema
    .createTable("cluster_versions")
    .addColumn("cluster_key", "text", required)
    .addColumn("at", "text", required)
    .addColumn("snapshot_id", "text", required)
    .addColumn("live", "integer", required)
    .addColumn("name", "text", required)
    .addColumn("presence", "text", required)
    .addColumn("version", "text")
    .addColumn("pools", "text", required)
    .addPrimaryKeyConstraint("cluster_versions_key", ["cluster_key", "at"])
    .execute();
  await index("cluster_versions", "time", ["at", "cluster_key"]);

  await db.schema
    .createTable("record_gaps")
    .addColumn("id", "text", (column) => column.primaryKey())
    .addColumn("complete_from", "text")
    .addColumn("filled_to", "text")
    .execute();
  // The id is a snapshot's, so that importing one old backup twice adds one row.
  const lastExpired = sql`(select max(created_at) from snapshots where kind = 'pull' and status = 'deleted')`;
  await sql`
    insert into record_gaps (id, complete_from, filled_to)
    select id, coalesce((select min(created_at) from snapshots where kind = 'pull' and created_at > ${lastExpired}), ${lastExpired}), ''
    from snapshots order by created_at desc, id limit 1`.execute(db);
}

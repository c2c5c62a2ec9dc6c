import type { ColumnDefinitionBuilder, Kysely } from "kysely";

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();

export async function up(db: Kysely<unknown>): Promise<void> {
  const index = (table: string, name: string, columns: string[]): Promise<void> =>
    db.schema.createIndex(`${table}_by_${name}`).on(table).columns(columns).execute();

  await db.schema
    .alterTable("snapshot_captures")
    .addColumn("part", "text", (column) => column.notNull().defaultTo(""))
    .execute();
  await index("snapshots", "kind", ["kind", "status", "created_at"]);

  await db.schema
    .createTable("sightings")
    .addColumn("snapshot_id", "text", required)
    .addColumn("cluster_key", "text", required)
    .addColumn("live", "integer", required)
    .addColumn("seen_at", "text", required)
    .addColumn("precedence", "text", required)
    .addColumn("state", "text")
    .addPrimaryKeyConstraint("sightings_key", ["snapshot_id", "cluster_key"])
    .execute();
  await index("sightings", "cluster", ["cluster_key", "live", "precedence"]);

  await db.schema
    .createTable("fleet_clusters")
    .addColumn("scope", "text", required)
    .addColumn("cluster_key", "text", required)
    .addColumn("snapshot_id", "text", required)
    .addColumn("name", "text", required)
    .addColumn("source", "text", required)
    .addColumn("live", "integer", required)
    .addColumn("stale", "integer", required)
    .addColumn("urgency", "integer", required)
    .addColumn("versions_urgency", "integer")
    .addColumn("hashes_urgency", "integer")
    .addColumn("numa_urgency", "integer")
    .addColumn("rollouts_urgency", "integer")
    .addColumn("version", "text")
    .addColumn("version_order", "text")
    .addColumn("pool_order", "text")
    .addColumn("seen_at", "text", required)
    .addColumn("since", "text")
    .addColumn("terms_id", "text", required)
    .addColumn("details", "text", required)
    .addPrimaryKeyConstraint("fleet_clusters_key", ["scope", "cluster_key"])
    .execute();
  // The table's usual order, then what it is filtered by, so that a row that does not match is never read.
  const filtered = ["version_order", "terms_id", "live", "source"];
  await index("fleet_clusters", "urgency", ["scope", "urgency", "name", "cluster_key", ...filtered]);
  await index("fleet_clusters", "version", ["scope", "version_order", "version", "urgency"]);
  await index("fleet_clusters", "source", ["scope", "live", "source", "stale", "seen_at"]);
  await index("fleet_clusters", "snapshot", ["snapshot_id", "scope"]);
  await index("fleet_clusters", "terms", ["terms_id", "scope"]);

  await db.schema
    .createTable("fleet_findings")
    .addColumn("scope", "text", required)
    .addColumn("cluster_key", "text", required)
    .addColumn("finding_id", "text", required)
    .addColumn("position", "integer", required)
    .addColumn("check_id", "text", required)
    .addColumn("severity", "text", required)
    .addColumn("summary", "text", required)
    .addColumn("since", "text")
    .addPrimaryKeyConstraint("fleet_findings_key", ["scope", "cluster_key", "position"])
    .execute();
  await index("fleet_findings", "id", ["scope", "finding_id"]);
  await index("fleet_findings", "check", ["scope", "check_id", "severity", "cluster_key"]);

  await db.schema
    .createTable("past_findings")
    .addColumn("scope", "text", required)
    .addColumn("finding_id", "text", required)
    .addColumn("severity", "text", required)
    .addColumn("since", "text", required)
    .addColumn("until", "text", required)
    .addColumn("last_seen_in", "text", required)
    .addColumn("ended_in", "text", required)
    .addPrimaryKeyConstraint("past_findings_key", ["scope", "finding_id", "since"])
    .execute();

  await db.schema
    .createTable("search_terms")
    .addColumn("terms_id", "text", required)
    .addColumn("term", "bytea", required)
    .addColumn("field", "text", required)
    .addPrimaryKeyConstraint("search_terms_key", ["terms_id", "term"])
    .execute();
  await index("search_terms", "term", ["term", "terms_id"]);

  await db.schema
    .createTable("fleet_lock")
    .addColumn("scope", "text", (column) => column.primaryKey())
    .execute();
}

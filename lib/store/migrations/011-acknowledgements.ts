import type { ColumnDefinitionBuilder, Kysely } from "kysely";

const required = (column: ColumnDefinitionBuilder): ColumnDefinitionBuilder => column.notNull();

export async function up({ schema }: Kysely<unknown>): Promise<void> {
  await schema
    .createTable("acknowledgements")
    .addColumn("id", "text", (column) => column.primaryKey())
    .addColumn("cause_id", "text", required)
    .addColumn("finding_id", "text")
    .addColumn("reason", "text", required)
    .addColumn("ticket", "text")
    .addColumn("until", "text", required)
    .addColumn("created_by", "text", required)
    .addColumn("created_at", "text", required)
    .addColumn("withdrawn_by", "text")
    .addColumn("withdrawn_at", "text")
    .execute();
  await schema.createIndex("acknowledgements_by_until").on("acknowledgements").column("until").execute();

  await schema
    .createTable("acknowledged_findings")
    .addColumn("acknowledgement_id", "text", required)
    .addColumn("finding_id", "text", required)
    .addColumn("cluster_key", "text", required)
    .addColumn("severity", "text", required)
    .addColumn("confidence", "text")
    .addColumn("subjects", "integer")
    .addColumn("worse", "text")
    .addColumn("replaced", "integer", required)
    .addPrimaryKeyConstraint("acknowledged_findings_key", ["acknowledgement_id", "finding_id"])
    .execute();
  await schema
    .createIndex("acknowledged_findings_by_finding")
    .on("acknowledged_findings")
    .column("finding_id")
    .execute();

  const findings = schema.alterTable("fleet_findings");
  await findings.addColumn("confidence", "text").execute();
  await findings.addColumn("subjects", "integer").execute();
  await findings.addColumn("acknowledgement_id", "text").execute();
}

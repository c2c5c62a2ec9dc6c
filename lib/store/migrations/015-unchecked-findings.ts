import type { Kysely } from "kysely";

export async function up(db: Kysely<unknown>): Promise<void> {
  const findings = db.schema.alterTable("fleet_findings");
  await findings.addColumn("unchecked", "integer", (column) => column.notNull().defaultTo(0)).execute();
  await findings.addColumn("last_seen_in", "text").execute();
  await findings.addColumn("carried", "text").execute();
  await db.schema
    .createIndex("fleet_findings_last_seen")
    .on("fleet_findings")
    .column("last_seen_in")
    .execute();
}

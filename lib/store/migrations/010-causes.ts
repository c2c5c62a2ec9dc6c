import { type Kysely, sql } from "kysely";

// Until a finding is analysed again, its check stands for its cause.
export async function up(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .alterTable("fleet_findings")
    .addColumn("cause_id", "text", (column) => column.notNull().defaultTo(""))
    .execute();
  await sql`update fleet_findings set cause_id = check_id`.execute(db);
}

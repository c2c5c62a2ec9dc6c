import { randomUUID } from "node:crypto";
import type { Database } from "./tables";

export interface AuditEventsTable {
  id: string;
  at: string;
  who: string;
  /** How `who` was known: a sign-in mode, "token" or "command line". */
  via: string;
  action: string;
  /** "DELETE /api/v1/snapshots/:id", or the command. */
  route: string;
  /** An id where there is one, so that a deleted snapshot leaves no name here. */
  target: string | null;
}

export type AuditEvent = Omit<AuditEventsTable, "id" | "at">;

export async function addAuditEvent(db: Database, event: AuditEvent): Promise<void> {
  await db
    .insertInto("audit_events")
    .values({ ...event, id: randomUUID(), at: new Date().toISOString() })
    .execute();
}

export async function listAuditEvents(
  db: Database,
  page: { offset: number; limit: number },
): Promise<{ total: number; items: AuditEventsTable[] }> {
  const events = db.selectFrom("audit_events");
  const { total } = await events.select(({ fn }) => fn.countAll().as("total")).executeTakeFirstOrThrow();
  const items = await events
    .selectAll()
    .orderBy("at", "desc")
    .orderBy("id")
    .offset(page.offset)
    .limit(page.limit)
    .execute();
  return { total: Number(total), items };
}

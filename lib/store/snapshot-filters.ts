// The filters of the list of snapshots, as conditions on its rows.
import { type Expression, expressionBuilder, type SqlBool, sql } from "kysely";
import type { Tables } from "./tables";

const where = expressionBuilder<Tables, "snapshots">();

/** The text is part of the title, the note, the source, or the name that stands in for a title. */
export function mentions(text: string): Expression<SqlBool> {
  const part = `%${text.replace(/[!%_]/g, "!$&")}%`;
  const like = (column: string, pattern: string): Expression<SqlBool> =>
    sql`lower(${sql.ref(column)}) like lower(${pattern}) escape '!'`;
  return where.or([
    ...["title", "note", "source"].map((column) => like(column, part)),
    // The two databases have no way in common to read a member of JSON text.
    like("summary", `%"name":"${part}",%"analysedWith":%`),
  ]);
}

/** Another snapshot that names any of the Captures of this one. */
export function holdsDataOf(id: string): Expression<SqlBool> {
  const links = where.selectFrom("snapshot_captures");
  const digests = links.select("digest").where("snapshot_id", "=", id);
  return where("id", "in", links.select("snapshot_id").where("digest", "in", digests)).and("id", "!=", id);
}

// Reads and writes any table of the store. The list comes from the migrations, so a new table needs no line here.
import { type Kysely, sql } from "kysely";
import { sqliteStore } from "./engines";
import { migrate } from "./migrate";
import type { Database } from "./tables";

export type Row = Record<string, string | number | null | Uint8Array>;

export interface Table {
  name: string;
  key: string[];
  hasLargeRows: boolean;
}

const MANY_SMALL_BODIES = ["pieces", "drawings"];

const untyped = (db: Database) => db as unknown as Kysely<Record<string, Row>>;

/** Runs `use` on an empty, temporary store that has had these migrations. */
export async function withScratchStore<T>(
  migrations: string[],
  use: (scratch: Database) => Promise<T>,
): Promise<T> {
  const scratch = sqliteStore("");
  try {
    await migrate(scratch, migrations);
    return await use(scratch);
  } finally {
    await scratch.destroy();
  }
}

/** Each table comes after those that it refers to. */
export async function listTables(scratch: Database): Promise<Table[]> {
  const ordered = new Map<string, Table>();
  async function add(name: string): Promise<void> {
    if (ordered.has(name)) return;
    const parents = await sql<{ table: string }>`select * from pragma_foreign_key_list(${name})`.execute(
      scratch,
    );
    for (const parent of parents.rows) if (parent.table !== name) await add(parent.table);
    const { rows: columns } = await sql<{ name: string; type: string; pk: number }>`
      select name, type, pk from pragma_table_info(${name}) order by pk`.execute(scratch);
    const key = columns.filter((column) => column.pk > 0).map((column) => column.name);
    if (key.length === 0) throw new Error(`The table ${name} has no primary key, so it cannot be copied.`);
    const hasBytes = columns.some((column) => column.type === "bytea" && column.pk === 0);
    const hasLargeRows = hasBytes && !MANY_SMALL_BODIES.includes(name);
    ordered.set(name, { name, key, hasLargeRows });
  }
  for (const { name, isView } of await scratch.introspection.getTables()) if (!isView) await add(name);
  return [...ordered.values()];
}

/** A Capture can be tens of megabytes, so such rows come one at a time. */
export async function* readBatches(db: Database, { name, key, hasLargeRows }: Table): AsyncGenerator<Row[]> {
  const columns = sql.join(key.map((column) => sql.ref(column)));
  const first = untyped(db)
    .selectFrom(name)
    .selectAll()
    .orderBy(columns)
    .limit(hasLargeRows ? 1 : 100);
  const after = (row: Row) =>
    first.where(sql<boolean>`(${columns}) > (${sql.join(key.map((column) => row[column]))})`);
  let rows = await first.execute();
  for (let last = rows.at(-1); last; last = rows.at(-1)) {
    yield rows;
    rows = await after(last).execute();
  }
}

/** A row that is there already stays as it is. Gives the number added. */
export async function addRows(db: Database, table: string, rows: Row[]): Promise<number> {
  const { numInsertedOrUpdatedRows } = await untyped(db)
    .insertInto(table)
    .values(rows)
    .onConflict((conflict) => conflict.doNothing())
    .executeTakeFirstOrThrow();
  return Number(numInsertedOrUpdatedRows);
}

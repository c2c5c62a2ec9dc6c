// Finds the tables of `oc get` among prompts and prose.
import { type Cells, type Header, headerOf, readRow } from "./cells";
import type { Found, Line, Reading } from "./lines";
import { TABLE_KINDS, type TableKind } from "./table-kinds";

const COMMAND = /(?:^|[\s$#%>❯])(?:oc|kubectl|k|omc|omg)\s(?:.*\s)?get\s/;
const NAMESPACE_FLAG = /\s(?:-n|--namespace)[= ]*["']?([a-z0-9][a-z0-9-]*)["']?(?:\s|$)/;

interface Row {
  name: string;
  namespace?: string;
  cells: Cells;
  source: string;
}

interface Table extends Pick<Reading, "warnings"> {
  type: TableKind;
  header: Header;
  /** From the command above it. */
  namespace?: string;
  rows: Row[];
}

const PROBLEMS = {
  misfit: "its cells do not fit the header. Was the line cut or wrapped? Paste it again, unwrapped.",
  ambiguous:
    "it has an empty cell, and without the table's spacing there is no telling which. Paste it again from the terminal.",
};

function typeOf(header: Header): TableKind | undefined {
  const has = (name: string): boolean => header.columns.some((column) => column.text === name);
  // Operators' own tables have STATUS, AGE and VERSION too, but a Node's name is followed by its STATUS.
  const couldBeNodes = header.columns[0]?.text === "NAME" && header.columns[1]?.text === "STATUS";
  return TABLE_KINDS.find(({ kind, signature }) => signature.every(has) && (kind !== "Node" || couldBeNodes));
}

/** Tells a row, even a damaged one, from a prompt or a remark below the table. */
function looksLikeRow(text: string): boolean {
  const startsWithName = /^[\w<*][\w./<>*-]*\s/.test(text);
  return (
    startsWithName && (/\S( {3,}|\t)\S/.test(text) || /\s(True|False|(Not)?Ready|\d+\/\d+)[\s,]/.test(text))
  );
}

function addRow(table: Table, { text, source }: Line): void {
  const read = readRow(text, table.header);
  const cells =
    typeof read !== "string" && !table.type.required.every((each) => read.has(each)) ? "misfit" : read;
  if (typeof cells === "string") {
    table.warnings.push({
      path: source,
      message: `A ${table.type.kind} row was left out: ${PROBLEMS[cells]}`,
    });
    return;
  }
  // With several kinds in one command, names are printed as `kind.group/name`.
  const name = cells.get("NAME")?.replace(/^.*\//, "") ?? "";
  const namespace = table.type.namespaced ? (cells.get("NAMESPACE") ?? table.namespace) : undefined;
  table.rows.push({ name, namespace, cells, source });
}

function findTables(lines: Line[]): Table[] {
  const tables: Table[] = [];
  let current: Table | undefined;
  let namespace: string | undefined;
  for (const line of lines) {
    const header = headerOf(line.text);
    if (header) {
      const type = typeOf(header);
      current = type && { type, header, namespace, rows: [], warnings: [] };
      if (current) tables.push(current);
    } else if (COMMAND.test(line.text)) {
      current = undefined;
      namespace = NAMESPACE_FLAG.exec(line.text)?.[1];
    } else if (current && looksLikeRow(line.text)) {
      addRow(current, line);
    }
  }
  return tables;
}

/** Of an object that is listed twice the later row counts, unless it only repeats part of the earlier. */
function latestRows(tables: Table[]): Set<Row> {
  const latest = new Map<string, Row>();
  for (const { type, rows } of tables) {
    for (const row of rows) {
      const key = `${type.kind}/${row.namespace}/${row.name}`;
      const held = latest.get(key)?.cells;
      const repeats = [...row.cells].every(
        ([column, cell]) => column === "AGE" || held?.get(column) === cell,
      );
      if (!repeats) latest.set(key, row);
    }
  }
  return new Set(latest.values());
}

/** Custom columns may leave out CLUSTER. Pools named `prod-a` and `prod-b` are then taken to be those of `prod`. */
function nameClusterAfterPools(rows: Row[]): void {
  const [first = [], ...others] = rows.map((row) => row.name.split("-"));
  const firstDifference = first.findIndex((word, index) => others.some((other) => other[index] !== word));
  if (firstDifference < 1 || rows.some((row) => row.cells.has("CLUSTER"))) return;
  for (const row of rows) row.cells.set("CLUSTER", first.slice(0, firstDifference).join("-"));
}

function objectOf(type: TableKind, { name, namespace, cells, source }: Row): Found {
  const { labels, ...fields } = type.fields(cells);
  return {
    kind: type.kind,
    source,
    object: { partial: "table", metadata: { name, namespace, labels }, ...fields },
  };
}

/** One Reading for each table, since a paste may list the nodes of a management cluster and then those of its guest. */
export function readTables(lines: Line[]): Reading[] {
  const tables = findTables(lines);
  const latest = latestRows(tables);
  return tables.map(({ type, rows, warnings }) => {
    if (type.kind === "NodePool") nameClusterAfterPools(rows);
    return {
      found: rows.filter((row) => latest.has(row)).map((row) => objectOf(type, row)),
      warnings,
      incomplete: warnings.length > 0 ? type.kind : undefined,
    };
  });
}

// Finds the tables of `oc get` among prompts and prose.
import { poolFinder } from "@/lib/capture/machine-pools";
import { type Cells, type Header, headerOf, readRow } from "./cells";
import { cutColumn, dropCutLabel, dropCutValue, isStumpOfRow } from "./cut-rows";
import { readEvent } from "./events";
import { ELLIPSIS, type Found, type Line, noted, type Reading, take } from "./lines";
import type { Command } from "./prompts";
import { isExcerpt, kindNamed } from "./resources";
import { TABLE_KINDS, type TableKind } from "./table-kinds";

const STARTS_WITH_NAME = /^[\w<*[{][\w./<>*[\]{}-]*\s/;
const PADDING = /\S( {3,}|\t)\S/;
/** The header of a table that does not start with NAME, or has other columns than `oc get` prints. */
const OTHER_HEADER = /^[A-Z]+( [A-Z]+)?( {2,}|\t)[A-Z]{2}\S*( [A-Z]+)?( {2,}|\t)[A-Z]{2}/;
/** A line of YAML, JSON or a description, perhaps numbered by grep. */
const FIELD = /^(\d+[-:] +)?(- )?("\w+"|[A-Za-z]+( [A-Za-z]+){0,3}): /;
const REST_OF_HEADER = /^-?[A-Z][A-Z\s-]*$/;
/** No other table has three conditions and then an age. */
const OPERATOR_ROW = /^[a-z][\w./-]*\s+(\d\S*\s+)?((True|False|Unknown)\s+){3}(\d+[smhdy])+(\s|$)/;
const OPERATOR_START =
  /^\S+\s+(\S+\s+)?(True|False|Unknown)\s|^[a-z][\w./-]* {3,}(\d\S*|(\S+ +)?[A-Z][a-z]*)$/;
const MAX_HEADER_LINES = 6;
const OPERATOR_HEADER = headerOf("NAME VERSION AVAILABLE PROGRESSING DEGRADED SINCE MESSAGE") as Header;

interface Row {
  name: string;
  namespace?: string;
  cells: Cells;
  source: string;
}

interface Table extends Pick<Reading, "warnings"> {
  type: TableKind;
  header: Header;
  command?: Command;
  source: string;
  rows: Row[];
  /** Someone marked rows as left out, or picked some. */
  isAbridged?: boolean;
  /** The column in which its lines were cut. */
  cutAt?: string;
}

const PROBLEMS = {
  misfit: "its cells do not fit the header. Was the line cut or wrapped? Paste it again, unwrapped.",
  ambiguous:
    "it has an empty cell, and without the table's spacing there is no telling which. Paste it again from the terminal.",
};

const WRAPPED = "This table was left out, because its lines were wrapped. Paste it again, unwrapped.";
const CUT =
  "This table seems cut at the terminal's width, so its later columns are missing and a value that was cut is not used. Paste it again whole. It ends in the column";
const NO_ROWS = "This table was not used, because no rows follow its header.";
const REQUESTS =
  "No check reads certificate requests, so this table was not used. A node cannot join while its request is Pending: look up why in the log of the machine approver.";
const HEADLESS =
  "This table was left out, because it has no header line. Paste it again with its header, without grep.";

function typeOf(header: Header): TableKind | undefined {
  const has = (name: string): boolean => header.columns.some((column) => column.text === name);
  // Operators' own tables have STATUS, AGE and VERSION too, but a Node's name is followed by its STATUS.
  const couldBeNodes = header.columns[0]?.text === "NAME" && header.columns[1]?.text === "STATUS";
  return TABLE_KINDS.find(({ kind, signature }) => signature.every(has) && (kind !== "Node" || couldBeNodes));
}

/** Tells a row, even a damaged one, from a prompt or a remark below the table. */
function looksLikeRow(text: string): boolean {
  const hasState = /\s(True|False|(Not)?Ready|Running|\d+\/\d+)[\s,]/.test(text);
  return STARTS_WITH_NAME.test(text) ? PADDING.test(text) || hasState : PADDING.test(text) && hasState;
}

function isOtherHeader(text: string): boolean {
  return OTHER_HEADER.test(text) && !/\d/.test(text);
}

function opensOtherPipedTable({ cells, text }: Line, above: Line | undefined): boolean {
  return cells !== undefined && !above?.cells && /^[A-Z]\D*$/.test(text);
}

/** The kind of a table whose header goes on in the lines below. A line may break inside a word or between two. */
function wrappedType(first: Line, below: Line[]): TableKind | undefined {
  const end = below.findIndex(({ text }) => !REST_OF_HEADER.test(text) || headerOf(text));
  const rest = end < 0 ? below : below.slice(0, end);
  if (rest.length === 0) return undefined;
  const texts = [first, ...rest].map(({ text }) => text);
  return ["", " "].flatMap((gap) => headerOf(texts.join(gap)) ?? []).flatMap((each) => typeOf(each) ?? [])[0];
}

function leaveOut(table: Table, line: Line, problem: keyof typeof PROBLEMS): void {
  take([line]);
  const message = `A ${table.type.kind} row was left out: ${PROBLEMS[problem]}`;
  table.warnings.push({ path: line.source, message });
}

function addRow(table: Table, line: Line): void {
  const { text, source } = line;
  const cells = readRow(line, table.header, table.type.required);
  if (typeof cells === "string") {
    // Among padded rows, a line without padding is a remark.
    if (table.header.aligned && !/ {2}|\t/.test(text)) return;
    // An operator's message can run over several lines, which begin with no name.
    if (table.type.kind === "ClusterOperator" && !line.cells && !OPERATOR_START.test(text)) return;
    return leaveOut(table, line, cells);
  }
  take([line]);
  if (table.cutAt) dropCutValue(cells, table.cutAt);
  if (table.type.kind === "Node" && dropCutLabel(cells)) table.cutAt = "LABELS";
  // With several kinds in one command, names are printed as `kind.group/name`.
  const name = cells.get("NAME")?.replace(/^.*\//, "") ?? "";
  const namespace = table.type.namespaced ? (cells.get("NAMESPACE") ?? table.command?.namespace) : undefined;
  table.rows.push({ name, namespace, cells, source });
}

function unusedTable(line: Line): Reading {
  if (/\sREQUESTOR\s/.test(line.text)) return noted(line, REQUESTS);
  const columns = line.text.split(/\s+/).slice(0, 4).join(" ").slice(0, 60);
  return noted(
    line,
    `The table "${columns} …" was not used, because Skewscope reads no table with these columns. Add the objects from \`oc get -o yaml\`.`,
  );
}

function findTables(lines: Line[]): { tables: Table[]; notes: Reading[] } {
  const tables: Table[] = [];
  const notes: Reading[] = [];
  let awaitsHeader = false;
  let current: Table | undefined;
  // Below a header that is not understood, a row's columns may be in any order.
  let hasHeader = false;
  for (const [index, line] of lines.entries()) {
    const { text, command } = line;
    const header = headerOf(line.whole, line.cells);
    hasHeader = !line.isPrompt && (hasHeader || header !== undefined || isOtherHeader(text));
    if (/LAST ?SEEN/.test(text) || readEvent(text)) {
      current = undefined;
      awaitsHeader = false;
    } else if (header) {
      const wrapped = wrappedType(line, lines.slice(index + 1, index + MAX_HEADER_LINES));
      const type = wrapped ?? typeOf(header);
      const warnings = wrapped ? [{ path: line.source, message: WRAPPED }] : [];
      const cutAt = type && !wrapped ? cutColumn(header, type) : undefined;
      const table = type && { type, header, command, source: line.source, rows: [], warnings, cutAt };
      if (table) tables.push(table);
      else notes.push(unusedTable(line));
      take([line]);
      awaitsHeader = false;
      // The first part of a wrapped row can fit the first part of the header, with a version cut in two.
      current = wrapped ? undefined : table;
    } else if (line.isPrompt) {
      current = undefined;
      awaitsHeader = command?.verb === "get";
    } else if (isOtherHeader(text) || opensOtherPipedTable(line, lines[index - 1])) {
      current = undefined;
      awaitsHeader = false;
    } else if (current && ELLIPSIS.test(text)) {
      current.isAbridged = true;
    } else if (current && (looksLikeRow(text) || (line.cells && text))) {
      addRow(current, line);
    } else if (awaitsHeader && FIELD.test(text)) {
      awaitsHeader = false;
    } else if (awaitsHeader && looksLikeRow(text)) {
      awaitsHeader = false;
      current = headlessTable(line);
      if (current) tables.push(current);
      else notes.push(noted(line, HEADLESS));
      take([line]);
    } else if (!command && !hasHeader && OPERATOR_ROW.test(text)) {
      current = headlessTable(line);
      if (current) tables.push(current);
    }
    const [above, below] = [lines[index - 1], lines[index + 1]];
    if (current && !line.isTaken && above && above.source === current.rows.at(-1)?.source) {
      if (isStumpOfRow(text, above.text, looksLikeRow(below?.text ?? "") && !headerOf(below?.whole ?? "")))
        leaveOut(current, line, "misfit");
    }
  }
  for (const { type, rows, warnings, source, cutAt } of tables) {
    if (rows.length + warnings.length === 0) notes.push(noted({ source }, NO_ROWS));
    if (!cutAt) continue;
    const note = noted({ source }, `${CUT} ${cutAt}.`);
    // Nodes are often listed without those columns. Of other kinds, they hold what shows a fault.
    if (type.kind === "Node") notes.push(note);
    else warnings.push(...note.warnings);
  }
  return { tables, notes };
}

/** `oc get co | grep -v 'True.*False.*False'` is common, and an operator's row needs no header to be understood. */
function headlessTable(line: Line): Table | undefined {
  const type = typeOf(OPERATOR_HEADER);
  if (!type || (line.command && kindNamed(line.command.resources.join()) !== type.kind)) return undefined;
  const table: Table = {
    type,
    header: OPERATOR_HEADER,
    command: line.command,
    source: line.source,
    rows: [],
    warnings: [],
    isAbridged: !line.command,
  };
  addRow(table, line);
  return table.rows.length > 0 ? table : undefined;
}

/** Of an object that is listed twice the later row counts, unless it only repeats part of the earlier. */
function latestRows(tables: Table[]): Set<Row> {
  const latest = new Map<string, Row>();
  for (const { type, rows, command } of tables) {
    for (const row of rows) {
      const key = `${command?.kubeconfig}/${type.kind}/${row.namespace}/${row.name}`;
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

/** One whose pool is not in this text is kept, since other input may have the pool. */
function joinMachinesToPools(machines: Row[], pools: Row[]): void {
  const find = poolFinder(pools.map((pool) => ({ ...pool, cluster: pool.cells.get("CLUSTER") })));
  for (const machine of machines) {
    const found = !machine.cells.has("NODEPOOL") && find(machine);
    if (!found) continue;
    machine.namespace = found.namespace;
    machine.cells.set("NODEPOOL", found.nodePool);
  }
}

const MASTERS_OF_A_CLUSTER = 3;

/** A row of a second full set of masters. Rows have no uids, so nothing else tells two clusters apart. */
function masterOfAnotherCluster(nodeTables: Table[]): Row | undefined {
  const [first = [], ...others] = nodeTables
    .filter(({ command }) => command?.kubeconfig === nodeTables[0]?.command?.kubeconfig)
    .map(({ rows }) => rows.filter(({ cells }) => /master|control-plane/.test(cells.get("ROLES") ?? "")))
    .filter((masters) => masters.length >= MASTERS_OF_A_CLUSTER);
  const known = new Set(first.map(({ name }) => name));
  return others.find((masters) => !masters.some(({ name }) => known.has(name)))?.[0];
}

function objectOf(type: TableKind, { name, namespace, cells, source }: Row): Found {
  const { labels, annotations, ...fields } = type.fields(cells);
  return {
    kind: type.kind,
    source,
    object: { partial: "table", metadata: { name, namespace, labels, annotations }, ...fields },
  };
}

function isSample({ type, rows, command, isAbridged }: Table): boolean {
  if (type.kind === "ClusterVersion") return false;
  const names = rows.map(({ name }) => name);
  return Boolean(type.isSummary || command?.isNarrowed || isAbridged) || isExcerpt(type.kind, names);
}

/** One Reading for each table, since a paste may list the nodes of a management cluster and then those of its guest. */
export function readTables(lines: Line[]): Reading[] {
  const { tables, notes } = findTables(lines);
  const ofKind = (kind: string): Table[] => tables.filter(({ type }) => type.kind === kind);
  const stranger = masterOfAnotherCluster(ofKind("Node"));
  if (stranger) {
    const message =
      "The tables were left out, because they list the masters of more than one cluster. Paste each cluster by itself.";
    return [{ found: [], warnings: [{ path: stranger.source, message }] }];
  }
  for (const { rows } of ofKind("NodePool")) nameClusterAfterPools(rows);
  const rowsOf = (kind: string): Row[] => ofKind(kind).flatMap(({ rows }) => rows);
  joinMachinesToPools(rowsOf("Machine"), rowsOf("NodePool"));
  const latest = latestRows(tables);
  const readings = tables.map((table): Reading => {
    const { type, rows, warnings, command } = table;
    return {
      found: rows.filter((row) => latest.has(row)).map((row) => objectOf(type, row)),
      warnings,
      command,
      isSample: isSample(table),
      coverage: warnings.length > 0 ? { [type.kind]: "unreadable" } : undefined,
    };
  });
  return readings.concat(notes);
}

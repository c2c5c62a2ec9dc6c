// Splits a table's row into cells and finds the column of each. Neither whitespace nor the header's offsets can do that
// alone: cells may be empty, and replacing a customer's name shifts the rest of its row.

export interface Cell {
  text: string;
  offset: number;
}

export interface Header {
  columns: Cell[];
  /** False when the padding was lost, as in a ticket without a code block, or became tabs. */
  aligned: boolean;
  /** In a table with pipes, the name at each place between them. */
  piped?: string[];
}

/** A row's cells by the name of their column. */
export type Cells = Map<string, string>;

const MAX_COLUMNS = 30;
/** About as much as etcd holds of a whole object. */
const MAX_ROW_LENGTH = 2 ** 20;
const TWO_WORD_COLUMNS =
  /(?:DESIRED|CURRENT) NODES|(?:CP|DP) (?:VERSION|PROGRESS)|NOMINATED NODE|READINESS GATES|NODE NAME|FAILURE DOMAIN|MIN AVAILABLE|MAX UNAVAILABLE|ALLOWED DISRUPTIONS/;
const COLUMN = new RegExp(`${TWO_WORD_COLUMNS.source}|\\S+`, "g");

const PADDED_CELL = /\S+(?: \S+)*/g;
const OS_IMAGE_BEFORE_KERNEL =
  /[A-Z][A-Za-z]+ [A-Z0-9].{1,100}?(?= \d{1,3}\.\d{1,3}\.\d\S{0,80}(?: \(\w+\))? [\w-]+:\/\/)/;
const UNPADDED_CELL = new RegExp(`${OS_IMAGE_BEFORE_KERNEL.source}|\\S+(?: \\([^)]{1,20}\\))?`, "g");
const CLOSING_SENTENCE = /(?<= (?:True|False|Unknown) (?:\d\w+ )?)(?!True|False|Unknown)[A-Za-z].*$/;

const BOOLEAN = /^(True|False|Unknown|<none>)$/;
const COUNT = /^(\d+|<none>)$/;
/** An add-on operator may give a commit as its version. */
const VERSION = /^(v?\d+\.\d+\S*|[0-9a-f]{7,40}|<none>|<unknown>)$/;
const AGE = /^((\d+[smhdy])+|<unknown>|<invalid>)$/;
/** Also as people redact it: `<customer>-workers`, `[removed]`. */
const OBJECT_NAME = /^([\w.]+\/)?[\w<*[{][\w.<>*[\]{}-]{0,300}$/;

function shaped(shape: RegExp, ...columns: string[]): [string, RegExp][] {
  return columns.map((column) => [column, shape]);
}

/** What a column can hold. One that is not listed takes anything. */
const SHAPES = new Map([
  ...shaped(BOOLEAN, "AUTOSCALING", "AUTOREPAIR", "UPDATINGVERSION", "UPDATINGCONFIG", "PROGRESSING"),
  ...shaped(BOOLEAN, "AVAILABLE", "UPDATED", "UPDATING", "DEGRADED"),
  ...shaped(COUNT, "DESIRED NODES", "CURRENT NODES", "DESIRED", "CURRENT", "MACHINECOUNT"),
  ...shaped(COUNT, "READYMACHINECOUNT", "UPDATEDMACHINECOUNT", "DEGRADEDMACHINECOUNT"),
  ...shaped(COUNT, "ALLOWED DISRUPTIONS"),
  ...shaped(/^(\d+%?|N\/A)$/, "MIN AVAILABLE", "MAX UNAVAILABLE"),
  ...shaped(/^([0-9a-f]{8}|<none>)$/, "CONFIGURATION-HASH", "HC-CONFIGURATION-HASH"),
  ...shaped(/^\S+[/:]\S+$|^<none>$/, "IMAGE"),
  ...shaped(/^\d{4}-\d\d-\d\dT/, "EXPIRES"),
  ...shaped(VERSION, "VERSION", "CP VERSION"),
  ...shaped(AGE, "AGE", "SINCE"),
  ...shaped(OBJECT_NAME, "NAMESPACE", "NAME", "CLUSTER", "NODENAME", "NODE NAME"),
  ...shaped(/^(Completed|Partial)$/, "PROGRESS", "CP PROGRESS", "DP PROGRESS"),
  ...shaped(/kubeconfig/, "KUBECONFIG"),
  ...shaped(/^(rendered-\S+|\S*[0-9a-f]{32})$/, "CONFIG"),
  ...shaped(/^([A-Z][a-z]+|<none>)$/, "PHASE"),
  ...shaped(/^\w+:\/\/\S*$/, "PROVIDERID"),
  ...shaped(/^(\S+:\/\/\S*|<unknown>)$/, "CONTAINER-RUNTIME"),
  ...shaped(/^\d+( \(.*\))?$/, "RESTARTS"),
  ...shaped(/^(?!(True|False|Unknown|Completed|Partial|(\d+[smhdy])+)$)/, "MESSAGE"),
]);

/** Without a shape of their own. `-L` adds columns of any name, among them OS and ROLE. */
const OTHER_COLUMNS =
  "INTERNAL-IP,EXTERNAL-IP,OS-IMAGE,KERNEL-VERSION,LABELS,IP,NODE,NODEPOOL,NOMINATED NODE,READINESS GATES,READY,STATUS,OS,ROLE";
const COLUMNS = [...SHAPES.keys(), ...OTHER_COLUMNS.split(",")];

export function isStartOfColumn(word: string): boolean {
  return !COLUMNS.includes(word) && COLUMNS.some((column) => column.startsWith(word));
}

/** A cell's start shows its shape, and a pattern stays quick on it. */
function fits(column: string, cell: string): boolean {
  return SHAPES.get(column)?.test(cell.slice(0, 500)) !== false;
}

/** How `less -S` and the like end a line that goes on. */
const CHOPPED = /^[^<]*[>…]$/;
const SENTENCES = ["MESSAGE", "STATUS"];

/** Any word fits the other columns, so they do not show that a line is a row. */
function isTelling(column: string): boolean {
  return SHAPES.has(column) && SHAPES.get(column) !== OBJECT_NAME && column !== "MESSAGE";
}

function matches(text: string, pattern: RegExp): Cell[] {
  return [...text.matchAll(pattern)].map((match) => ({ text: match[0], offset: match.index }));
}

export function headerOf(line: string, piped?: string[]): Header | undefined {
  if (!/^NAME(SPACE)?\s[A-Z0-9\s_()/.%-]+$/.test(line)) return undefined;
  const columns = piped?.filter(Boolean).map((text) => ({ text, offset: 0 })) ?? matches(line, COLUMN);
  if (columns.length > MAX_COLUMNS) return undefined;
  return { columns, aligned: !piped && line.includes("  ") && !line.includes("\t"), piped };
}

function splitRow(line: string, { columns }: Header): Cell[] {
  const endsInSentence = SENTENCES.includes(columns.at(-1)?.text ?? "");
  if (/ {2}|\t/.test(line)) {
    const cells = matches(line, PADDED_CELL);
    // A row with empty cells reaches its message sooner.
    const opening = cells.findIndex(({ text }, index) => index > 1 && /^\S+ (?!\()/.test(text));
    const count = opening < 0 ? columns.length - 1 : Math.min(opening, columns.length - 1);
    const last = cells[count];
    if (!last || !endsInSentence) return cells;
    return [...cells.slice(0, count), { ...last, text: line.slice(last.offset) }];
  }
  const sentence = endsInSentence ? CLOSING_SENTENCE.exec(line) : null;
  const words = matches(line.slice(0, sentence?.index), UNPADDED_CELL);
  return sentence ? [...words, { text: sentence[0], offset: sentence.index }] : words;
}

/** One way to place a row's first cells, ending with `cell` in the column at `index`. */
interface Placement {
  cell: Cell;
  index: number;
  /** How far right of its header the cell stands. */
  shift: number;
  cost: number;
  ambiguous: boolean;
  previous?: Placement;
}

/** A replaced name moves all that follows it alike, so the likeliest placement changes its shift least often. */
function costOfShift(change: number): number {
  return change === 0 ? 0 : 1 + Math.abs(change) / 20;
}

function cheapest(placements: Placement[]): Placement | undefined {
  const [best, rival] = placements.toSorted((a, b) => a.cost - b.cost);
  return best && rival ? { ...best, ambiguous: true } : best;
}

function place(cells: Cell[], columns: Cell[]): Placement | undefined {
  const neverEmpty = columns.findIndex((column) => column.text === "NAME") + 1;
  let placements: (Placement | undefined)[] = [undefined];
  for (const [nth, cell] of cells.entries()) {
    const earlier = placements;
    const lastIndex = nth < neverEmpty ? nth : nth + columns.length - cells.length;
    placements = columns.flatMap((column, index) => {
      if (index < nth || index > lastIndex || !fits(column.text, cell.text)) return [];
      const shift = cell.offset - column.offset;
      const ways = earlier
        .filter((previous) => (previous?.index ?? -1) < index)
        .map((previous) => ({
          cell,
          index,
          shift,
          previous,
          cost: (previous?.cost ?? 0) + costOfShift(shift - (previous?.shift ?? 0)),
          ambiguous: previous?.ambiguous ?? false,
        }));
      return cheapest(ways) ?? [];
    });
  }
  return cheapest(placements.flatMap((placement) => placement ?? []));
}

type Row = Cells | "misfit" | "ambiguous";

function spacedRow(line: string, header: Header): Row {
  const cells = splitRow(line, header);
  const last = cells.length <= header.columns.length ? place(cells, header.columns) : undefined;
  if (!last) return "misfit";
  if (last.ambiguous && !header.aligned) return "ambiguous";
  const row: Cells = new Map();
  for (let each: Placement | undefined = last; each; each = each.previous) {
    row.set(header.columns[each.index]?.text ?? "", each.cell.text);
  }
  return row;
}

function pipedRow(cells: string[], columns: string[]): Row {
  const row = new Map(cells.flatMap((cell, index) => (cell ? [[columns[index] ?? "", cell]] : [])));
  const isSound = cells.length === columns.length && [...row].every(([column, cell]) => fits(column, cell));
  return isSound && row.has("NAME") ? row : "misfit";
}

/** A row that lacks a `required` column of its header was cut short, or is a line of something else. */
export function readRow(line: { whole: string; cells?: string[] }, header: Header, required: string[]): Row {
  const { whole, cells } = line;
  if (whole.length > MAX_ROW_LENGTH) return "misfit";
  const row =
    cells && header.piped
      ? pipedRow(cells, header.piped)
      : spacedRow(whole, cells ? { ...header, aligned: false } : header);
  if (typeof row === "string") return row;
  if (![...row.keys()].some(isTelling)) return "misfit";
  if (header.columns.some(({ text }) => required.includes(text) && !row.has(text))) return "misfit";
  if ([...row].some(([column, text]) => !SENTENCES.includes(column) && CHOPPED.test(text))) return "misfit";
  return new Map([...row].filter(([, text]) => text !== "<none>" && text !== "<unknown>"));
}

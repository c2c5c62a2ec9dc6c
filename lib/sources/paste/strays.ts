// The last look at a text: an object or a row that no reader took is named in a warning.
import type { Root } from "@/lib/capture/capture";
import { apiKindOf, KIND_NAMES, type Kept, type Kind } from "@/lib/capture/kinds";
import { type Line, noted, type Reading } from "./lines";
import { LOG_LINE } from "./machine-config-log";

/** Cells that no sentence has, once every kind of separator is a space. Several kinds' rows have two conditions. */
const ROWS: [RegExp, Kind?][] = [
  [/\S (Ready|NotReady|Unknown) (\S+ ){0,5}(\d+[smhdy]){1,3} v\d/, "Node"],
  [/\S \d+\/\d+ [A-Z][\w:/]+ \d+ /, "Pod"],
  [/\S (Running|Provision(ing|ed)|Pending|Deleting|Failed) (\d+[smhdy]){1,3}( \d+\.\d|$)/, "Machine"],
  [/\S (N\/A \d+%?|\d+%? N\/A) \d+ \d+[smhdy]/, "PodDisruptionBudget"],
  // In a row they stand before a number, or after its name, a version, a count or a progress.
  [/\S( (True|False|Unknown)){2} \d/],
  [/(?=( (True|False|Unknown)){2}( |$))(?<=^\S+|\d\S*|Completed|Partial)/],
];
const KIND_FIELD = /(?:^|[\s{,])"?kind"?: ?"?(\w+)/g;
const METADATA_FIELD = /(?:^|[\s{,])"?metadata"?: ?(\{(?!\})|$)/;
/** As in `oc patch`: metadata on one line, with no name or kind. */
const PATCH = /^(?=.*\})(?!.*\b(name|kind)\b)/;
const OF_A_LIST = /^"?(continue|resourceVersion|selfLink)"?:/;

const STRAY_ROW =
  "This row, and any below it, was left out, because no header that Skewscope can read stands above it, or its cells do not fit one. Paste the table again as `oc` printed it.";
const STRAY_OBJECT =
  "The object here, and any below it, was left out, because it has no apiVersion and kind, is quoted or indented unlike the first, or is broken above this line. Give it whole, in a file of its own.";

interface Stray {
  message: string;
  kind?: Kind;
}

/** An object is known by its metadata, since a reference to one has a kind too. */
function objectAt(lines: Line[], index: number): Stray | undefined {
  const [above = "", text = "", below = ""] = [-1, 0, 1].map((offset) => lines[index + offset]?.text);
  if (!METADATA_FIELD.test(text) || OF_A_LIST.test(below)) return undefined;
  if (PATCH.test(text)) return undefined;
  const names = [...`${above} ${text}`.matchAll(KIND_FIELD)].map(([, name]) => name);
  const kind = KIND_NAMES.find((each) => names.includes(apiKindOf(each)));
  return kind || names.length === 0 ? { message: STRAY_OBJECT, kind } : undefined;
}

/** People repeat a row to point at it, so one whose name was read elsewhere is not lost. */
function rowAt({ text }: Line, names: Set<string>): Stray | undefined {
  const words = text.split(/[\s,;|"]+/);
  const row = words.join(" ");
  const shape = ROWS.find(([pattern]) => pattern.test(row));
  const isRepeated = (): boolean => words.slice(0, 2).some((word) => names.has(word));
  return shape && !isRepeated() ? { message: STRAY_ROW, kind: shape[1] } : undefined;
}

/** Each Reading's coverage has the kinds of which something was left out. */
export function readStrays(lines: Line[], readings: Reading[]): Reading[] {
  const found = readings.flatMap((reading) => reading.found);
  const names = new Set(found.map(({ object }) => (object as Kept).metadata.name));
  const kindAt = new Map(found.map(({ source, kind }) => [source, kind]));
  const warned = new Set(readings.flatMap(({ warnings }) => warnings.map(({ path }) => path)));
  const strays: Reading[] = [];
  // A warning speaks for the lines below its own, up to the next that is a command or was read.
  let open: { message: string; reading?: Reading } | undefined;
  let kindAbove: Kind | undefined;
  for (const [index, line] of lines.entries()) {
    if (line.isPrompt || line.isTaken) [open, kindAbove] = [undefined, kindAt.get(line.source)];
    if (warned.has(line.source)) open = { message: STRAY_ROW };
    if (line.isTaken || line.command?.verb === "logs" || LOG_LINE.test(line.text)) continue;
    const stray = objectAt(lines, index) ?? rowAt(line, names);
    if (!stray) continue;
    if (open?.message !== stray.message) {
      const reading = noted(line, stray.message);
      strays.push(reading);
      open = { message: stray.message, reading };
    }
    const kind = stray.kind ?? kindAbove;
    if (kind && open.reading) open.reading.coverage = { ...open.reading.coverage, [kind]: "unreadable" };
  }
  return strays;
}

/** A list from which something was left out is not the whole list. */
export function withoutWholeLists(root: Root, leftOut: Kind[]): Root {
  const spoilt = leftOut.filter((kind) => root.coverage[kind]).map((kind) => [kind, "unreadable"]);
  return { ...root, coverage: { ...root.coverage, ...Object.fromEntries(spoilt) } };
}

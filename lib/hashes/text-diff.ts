import { diffArrays } from "diff";

/** One member or bracket of a hashed text. */
export interface TextLine {
  /** The field that the line belongs to, with `[]` for any list item. */
  path: string;
  depth: number;
  text: string;
}

export interface DiffLine extends TextLine {
  /** Which text has the line. */
  side: "both" | "first" | "second";
}

const STRING = /"[^"\\]*(?:\\.[^"\\]*)*"/;
/** A bracket, or a member up to its comma or its opening bracket. */
const LINE = new RegExp(String.raw`[[\]{}]|(?:${STRING.source}|[^,[\]{}])+[[{]?`, "g");

/** Splits a hashed text without parsing it, because the mapper can leave it invalid as JSON. */
function splitLines(whole: string): TextLine[] {
  const open: TextLine[] = [];
  return (whole.match(LINE) ?? []).map((text) => {
    if (text === "]" || text === "}") return { path: open.pop()?.path ?? "", depth: open.length, text };
    const line = { path: pathOf(text, open.at(-1)), depth: open.length, text };
    if (text.endsWith("[") || text.endsWith("{")) open.push(line);
    return line;
  });
}

function pathOf(text: string, parent: TextLine | undefined): string {
  if (!parent) return "";
  if (parent.text.endsWith("[")) return `${parent.path}[]`;
  const key = text.slice(1, text.indexOf('":'));
  return parent.path ? `${parent.path}.${key}` : key;
}

/** Past this many changed lines, the whole of each text is shown as changed. */
const MAX_EDIT_LENGTH = 2_000;

export function diffTexts(first: string, second: string): DiffLine[] {
  const [a, b] = [splitLines(first), splitLines(second)];
  const comparator = (x: TextLine, y: TextLine): boolean => x.text === y.text && x.path === y.path;
  const changes = diffArrays(a, b, { comparator, maxEditLength: MAX_EDIT_LENGTH }) ?? [
    { value: a, removed: true, added: false },
    { value: b, removed: false, added: true },
  ];
  return changes.flatMap(({ value, removed, added }) => {
    const side = removed ? "first" : added ? "second" : "both";
    return value.map(({ path, depth, text }): DiffLine => ({ path, depth, text, side }));
  });
}

const isInside = (path: string, outer: string): boolean =>
  outer === "" || path.startsWith(`${outer}.`) || path.startsWith(`${outer}[`);

/** The outermost fields in which two hashed texts differ, such as `image.imageStreamImportMode`. */
export function differingFields(first: string, second: string): string[] {
  if (first === second) return [];
  const changed = diffTexts(first, second).filter(({ side }) => side !== "both");
  const paths = [...new Set(changed.map(({ path }) => path))];
  return paths
    .filter((path) => !paths.some((outer) => outer !== path && isInside(path, outer)))
    .map((path) => path || "spec.configuration");
}

const MAX_CHANGED_LINES = 12;

/** The changed lines alone, for where a whole diff has no room. */
export function changedLines(first: string, second: string): string {
  const changed = diffTexts(first, second).filter(({ side }) => side !== "both");
  const shown = changed.slice(0, MAX_CHANGED_LINES);
  const top = Math.min(...shown.map(({ depth }) => depth));
  const lines = shown.map(
    ({ side, depth, text }) => `${side === "first" ? "-" : "+"} ${"  ".repeat(depth - top)}${text}`,
  );
  return [...lines, ...(changed.length > shown.length ? ["…"] : [])].join("\n");
}

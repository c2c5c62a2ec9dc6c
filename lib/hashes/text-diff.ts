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

const TOKEN = /"(?:[^"\\]|\\.)*"|[^]/gu;

/** Splits a hashed text without parsing it, because the mapper can leave it invalid as JSON. */
function splitLines(text: string): TextLine[] {
  const lines: TextLine[] = [];
  const open: { path: string; isList: boolean }[] = [];
  let pending: string[] = [];
  const flush = (): void => {
    if (pending.length === 0) return;
    const parent = open.at(-1);
    const step = parent?.isList ? "[]" : `.${pending[0]?.slice(1, -1)}`;
    const path = parent ? `${parent.path}${step}`.replace(/^\./, "") : "";
    lines.push({ path, depth: open.length, text: pending.join("") });
    pending = [];
  };
  for (const [token] of text.matchAll(TOKEN)) {
    if (!",]}".includes(token)) pending.push(token);
    if (",[]{}".includes(token)) flush();
    if ("[{".includes(token)) open.push({ path: lines.at(-1)?.path ?? "", isList: token === "[" });
    if ("]}".includes(token)) lines.push({ path: open.pop()?.path ?? "", depth: open.length, text: token });
  }
  flush();
  return lines;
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
    return value.map((line): DiffLine => ({ ...line, side }));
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

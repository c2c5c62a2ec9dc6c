// Cuts text that is not one valid document into the outputs that it holds: a terminal's transcript,
// a chat message, several `oc get` appended to one file, or a file with a broken end.
import { INVISIBLE } from "@/lib/sources/paste/lines";

export interface Block {
  format: "yaml" | "json";
  /** Line indexes; `end` is the first line after it. */
  start: number;
  end: number;
  /** It stops at a line that does not belong to it and is no ordinary ending either, so more may be missing. */
  isInterrupted: boolean;
}

const FENCE =
  /^\s*((```|~~~)(ya?ml|json|console|bash|sh|shell|text)?|\{(code|noformat)(:[^}]{0,80})?\})|(```|\{code\}|\{noformat\})\s*$/g;
/** The last prompt has no command, and an editor may have trimmed its space. */
const PROMPT = /^(\S.{0,120}?)?[$#%>❯➜]( |$)|^(oc|kubectl|omc) /;
const YAML_START = /^(apiVersion|kind|items|metadata):( |$)/;
const TOP_LEVEL_KEY = /^([a-z][A-Za-z]*):( |$)/;
const YAML_INSIDE = /^( |- |-$|#|$)/;

/** Keeps every line in its place, and takes away what web pages and chat put around and into them. */
export function cleanLines(text: string): string[] {
  const lines = text
    .replaceAll("\u00a0", " ")
    .replace(INVISIBLE, "")
    .split(/\r\n|\r|\n/)
    .map((line) => line.replace(FENCE, ""));
  const first = lines.find((line) => /^[ >]*(apiVersion:|\{\s*$)/.test(line)) ?? "";
  const margin = /^[ >]*/.exec(first)?.[0] ?? "";
  return lines.map((line) => withoutMargin(line, margin));
}

function withoutMargin(line: string, margin: string): string {
  if (line.startsWith(margin)) return line.slice(margin.length);
  return line === margin.trimEnd() ? "" : line;
}

function yamlBlock(lines: string[], start: number): Block {
  const keys = new Set<string>();
  for (let end = start; end < lines.length; end++) {
    const line = lines[end] ?? "";
    const key = TOP_LEVEL_KEY.exec(line)?.[1];
    if (key === undefined ? YAML_INSIDE.test(line) : !keys.has(key)) {
      if (key) keys.add(key);
      continue;
    }
    // A list's kind is written after its items, so whatever follows it, none of them is missing.
    const isWholeList = /\bitems\b.*\bkind\b/.test([...keys].join());
    const isOrdinaryEnd =
      isWholeList ||
      key !== undefined ||
      /^(---|\.\.\.|\{)/.test(line) ||
      PROMPT.test(line) ||
      lines[end - 1] === "";
    return { format: "yaml", start, end, isInterrupted: !isOrdinaryEnd };
  }
  return { format: "yaml", start, end: lines.length, isInterrupted: false };
}

function jsonBlock(lines: string[], start: number): Block {
  let end = start + 1;
  if (/^[{[]\s*$/.test(lines[start] ?? "")) {
    while (end < lines.length && /^(\s|$)/.test(lines[end] ?? "")) end++;
    if (/^[}\]]/.test(lines[end] ?? "")) end++;
  }
  return { format: "json", start, end, isInterrupted: false };
}

export function blocksIn(lines: string[]): Block[] {
  const blocks: Block[] = [];
  for (let index = 0; index < lines.length;) {
    const line = lines[index] ?? "";
    const isJson = /^([{[]\s*$|\[?\{\s*"(apiVersion|kind|items|metadata)")/.test(line);
    const block = isJson
      ? jsonBlock(lines, index)
      : YAML_START.test(line)
        ? yamlBlock(lines, index)
        : undefined;
    if (block) blocks.push(block);
    index = block?.end ?? index + 1;
  }
  return blocks;
}

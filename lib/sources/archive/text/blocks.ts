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
  /** It begins with a list's items, which a remark has parted from their list. */
  isHeadless?: boolean;
}

const FENCE =
  /^\s*((```|~~~)(ya?ml|json|console|bash|sh|shell|text)?|\{(code|noformat)(:[^}]{0,80})?\})|(```|\{code\}|\{noformat\})\s*$/g;
/** What stands before a document on its first line: a label and a fence, or a label alone. */
const LABEL =
  /^\S.{0,200}?(```|\{(code|noformat)(:[^}]{0,80})?\}) ?(?=apiVersion:|[{[]\s*$|\[?\{\s*")|^\w[\w ]{0,200}: (?=apiVersion:)/;
/** The last prompt has no command, and an editor may have trimmed its space. */
const PROMPT = /^(\S.{0,120}?)?[$#%>❯➜]( |$)|^(oc|kubectl|omc) /;
const YAML_START = /^(apiVersion|kind|items|metadata):( |$)/;
const TOP_LEVEL_KEY = /^([a-z][A-Za-z]*):( |$)/;
const YAML_INSIDE = /^( |- |-$|#|$)/;
const ITEM = /^- (apiVersion|kind|metadata):/;
/** What can only be more of the object above. */
const MORE_FIELDS = /^( +(- )?(?!apiVersion)[a-z][A-Za-z]*|spec|status):( |$)/;
const MAX_REMARK_LINES = 10;

const CAPTION = /^(?:[A-Z][^\n:]{0,200}|[a-z][^\n: ]{0,200} [^\n:]{0,200}):(?!\S)/;
const ONE_WORD_CAPTION =
  /^(?!(?:items|objects|spec|status|data|involvedObject|regarding|related):)[a-z]\w{0,40}: ?(?:\r?\n){1,2}(?:[ |-]{0,12}(?:apiVersion:|NAME[\s|])|[{[])/;
/** "And the other two:" is a key to YAML, and whatever follows it would be lost as its value. */
export const REMARK = new RegExp(`${CAPTION.source}|${ONE_WORD_CAPTION.source}`, "m");

/** Keeps every line in its place, and takes away what web pages and chat put around and into them. */
export function cleanLines(text: string): string[] {
  const lines = text
    .replaceAll("\u00a0", " ")
    .replace(INVISIBLE, "")
    .split(/\r\n|\r|\n/)
    .map((line) => line.replace(LABEL, "").replace(FENCE, ""));
  const first = lines.find((line) => /^[ >]*(apiVersion:|[{[]\s*$)/.test(line)) ?? "";
  const margin = /^[ >]*/.exec(first)?.[0] ?? "";
  return lines.map((line) => withoutMargin(line, margin));
}

function withoutMargin(line: string, margin: string): string {
  if (line.startsWith(margin)) return line.slice(margin.length);
  return line === margin.trimEnd() ? "" : line;
}

/** Whether a block that stops at the line `end`, with these keys, may have had more. */
function isInterruptedAt(lines: string[], end: number, keys: Set<string>): boolean {
  const line = lines[end] ?? "";
  // A list's kind is written after its items, so whatever follows it, none of them is missing.
  const isWholeList = /\bitems\b.*\bkind\b/.test([...keys].join());
  if (isWholeList || YAML_START.test(line) || /^(---|\{)/.test(line) || PROMPT.test(line)) return false;
  const next = lines
    .slice(end + 1, end + MAX_REMARK_LINES)
    .find((each) => /^( +\S|- )/.test(each) || TOP_LEVEL_KEY.test(each) || PROMPT.test(each));
  if (MORE_FIELDS.test(next ?? "")) return true;
  if (ITEM.test(next ?? "")) return false;
  return !(TOP_LEVEL_KEY.test(line) || CAPTION.test(line) || line.startsWith("...") || lines[end - 1] === "");
}

function isOwnKey(key: string, keys: Set<string>, lines: string[]): boolean {
  // An object that has lost its own apiVersion must not take the next one's.
  if (keys.has(key) || (key === "apiVersion" && keys.has("metadata"))) return false;
  return !ONE_WORD_CAPTION.test(lines.join("\n"));
}

function yamlBlock(lines: string[], start: number): Block {
  const isHeadless = ITEM.test(lines[start] ?? "");
  const keys = new Set<string>(isHeadless ? ["apiVersion", "items"] : []);
  for (let end = start; end < lines.length; end++) {
    const line = lines[end] ?? "";
    const key = TOP_LEVEL_KEY.exec(line)?.[1];
    const isOwn = key
      ? end === start || isOwnKey(key, keys, lines.slice(end, end + 3))
      : YAML_INSIDE.test(line);
    if (!isOwn)
      return { format: "yaml", start, end, isHeadless, isInterrupted: isInterruptedAt(lines, end, keys) };
    if (key) keys.add(key);
  }
  return { format: "yaml", start, end: lines.length, isHeadless, isInterrupted: false };
}

function jsonBlock(lines: string[], start: number): Block {
  let end = start + 1;
  if (/^[{[]\s*$/.test(lines[start] ?? "")) {
    while (end < lines.length && /^(\s|$)/.test(lines[end] ?? "")) end++;
    if (/^[}\]]/.test(lines[end] ?? "")) end++;
  }
  return { format: "json", start, end, isInterrupted: false };
}

export function* blocksIn(lines: string[]): Generator<Block> {
  for (let index = 0; index < lines.length;) {
    const line = lines[index] ?? "";
    const isJson = /^([{[]\s*$|\[?\{\s*"(apiVersion|kind|items|metadata)")/.test(line);
    const block = isJson
      ? jsonBlock(lines, index)
      : YAML_START.test(line) || ITEM.test(line)
        ? yamlBlock(lines, index)
        : undefined;
    if (block) yield block;
    index = block?.end ?? index + 1;
  }
}

import type { Coverage, Warning } from "@/lib/capture/capture";
import type { Kind } from "@/lib/capture/kinds";
import { headerOf } from "./cells";
import { pipedCells, unpiped } from "./piped";
import { type Command, Session } from "./prompts";
import { withoutControlCodes } from "./terminal";

/** Only a message or labels make a line longer. Cutting `text` there keeps every pattern quick. */
const MAX_LINE_LENGTH = 4000;

export interface Line {
  text: string;
  /** `text`, however long it is. */
  whole: string;
  /** In a table of Markdown or Jira. */
  cells?: string[];
  /** The file and line number, as `paste.txt:12`. */
  source: string;
  indent: number;
  /** The last command at or above this line. */
  command?: Command;
  isPrompt: boolean;
  /** A reader has dealt with it. */
  isTaken?: boolean;
}

export interface Found {
  kind: Kind;
  object: object;
  source: string;
}

/** What one table or one command's output held. */
export interface Reading {
  found: Found[];
  warnings: Warning[];
  command?: Command;
  /** It shows some objects of their kinds, and there may be others. */
  isSample?: boolean;
  /** What it says of whole kinds: that there are none, or that part of one could not be read. */
  coverage?: Coverage;
}

export function take(lines: Line[]): void {
  for (const line of lines) line.isTaken = true;
}

/** For text that was recognised and not used. */
export function noted({ source }: Pick<Line, "source">, message: string): Reading {
  return { found: [], warnings: [{ path: source, message }] };
}

/** The lines that are not blank, by the command that they stand below. */
export function outputsOf(lines: Line[]): { command?: Command; lines: Line[] }[] {
  const outputs = new Map<Command | undefined, Line[]>();
  for (const line of lines) {
    if (line.isPrompt || line.text === "") continue;
    if (!outputs.has(line.command)) outputs.set(line.command, []);
    outputs.get(line.command)?.push(line);
  }
  return [...outputs].map(([command, output]) => ({ command, lines: output }));
}

/** How people mark lines that they left out. */
export const ELLIPSIS = /^[[(<]?(\.{3,}|…|-*\s?(snip(ped)?|(output )?(omitted|truncated))\s?-*)[\])>]?$/i;

export const INVISIBLE = /[\u200b-\u200f\u2060\ufeff]/g;
const FENCE = /```|\{(?:code|noformat)(?::[^}]{0,80})?\}/;
/** What stands before a table's header on its line. */
const LABEL = /^.*?[\s:`](?=NAME(SPACE)?\s)/;
const QUOTE_MARKS = /^ *(> ?){1,50}/;
const INLINE_CODE = /^`|`$/g;
const BOLD = /^(\*\*?)(\w.*?)\1$/;
/** How people point at a line: `--> row`, or `row <-- this one`. */
const POINTER = /^([-=]+>+|→)|\s(<[-=<]+|←).*/g;

/** Chat and tickets put a label, a fence and an output's first line all on one. */
function piecesOf(raw: string): string[] {
  const unquoted = withoutControlCodes(raw)
    .replace(INVISIBLE, "")
    .replace(/\p{Zs}/gu, " ")
    .replace(QUOTE_MARKS, "");
  const pieces = unquoted.split(FENCE);
  const filled = pieces.filter((piece) => piece.trim() !== "");
  return (filled.length > 1 ? filled : [pieces.join("")]).flatMap((piece) => {
    const label = LABEL.exec(piece.slice(0, 300))?.[0] ?? "";
    const rest = piece.slice(label.length);
    return /[a-z:]/.test(label) && (headerOf(bare(rest))?.columns.length ?? 0) > 2 ? [label, rest] : [piece];
  });
}

function bare(piece: string): string {
  return piece.trim().replace(INLINE_CODE, "").replace(BOLD, "$2").replace(POINTER, "").trim();
}

/** Takes away what terminals, web pages, mail, Slack, Jira and their users add to a command's output. */
export function linesOf(text: string, path: string): Line[] {
  const session = new Session();
  let command: Command | undefined;
  let cellsAbove: string[] | undefined;
  return text.split(/\r\n|\r|\n/).flatMap((raw, index, all) => {
    // YAML and JSON that were taken out of the text leave a blank line for each of theirs.
    if (raw === "" && all[index - 1] === "") return [];
    return piecesOf(raw).map((piece): Line => {
      const stripped = bare(piece);
      const cells = pipedCells(stripped, cellsAbove);
      if (stripped) cellsAbove = cells;
      const whole = cells ? unpiped(cells) : stripped;
      const start = whole.slice(0, MAX_LINE_LENGTH);
      const typed = cells ? undefined : session.read(start);
      command = typed ?? command;
      return {
        source: `${path}:${index + 1}`,
        text: start,
        whole,
        cells,
        indent: piece.length - piece.trimStart().length,
        command,
        isPrompt: typed !== undefined,
      };
    });
  });
}

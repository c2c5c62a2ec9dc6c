import type { Warning } from "@/lib/capture/capture";
import type { Kind } from "@/lib/capture/kinds";
import { withoutControlCodes } from "./terminal";

/** No table row or package list is longer. Skipping such lines keeps every pattern quick. */
const MAX_LINE_LENGTH = 4000;

export interface Line {
  text: string;
  /** The file and line number, as `paste.txt:12`. */
  source: string;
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
  /** Set when part of it could not be read, so that what is missing is not taken for absent. */
  incomplete?: Kind;
}

export const INVISIBLE = /[\u200b-\u200f\u2060\ufeff]/g;
const FENCE = /```|\{(code|noformat)(:[^}]{0,80})?\}/g;
const QUOTE_MARKS = /^ *(> ?)+/;
const INLINE_CODE = /^`|`$/g;
const BOLD = /^(\*\*?)(\w.*?)\1$/;
/** How people point at a line: `--> row`, or `row <-- this one`. */
const POINTER = /^([-=]+>+|→)|\s(<[-=<]+|←).*/g;

/** Takes away what terminals, web pages, mail, Slack, Jira and their users add to a command's output. */
export function linesOf(text: string, path: string): Line[] {
  return text.split(/\r\n|\r|\n/).map((raw, index) => ({
    source: `${path}:${index + 1}`,
    text: withoutControlCodes(raw.length > MAX_LINE_LENGTH ? "" : raw)
      .replace(INVISIBLE, "")
      .replace(/\p{Zs}/gu, " ")
      .replace(QUOTE_MARKS, "")
      .replace(FENCE, "")
      .trim()
      .replace(INLINE_CODE, "")
      .replace(BOLD, "$2")
      .replace(POINTER, "")
      .trim(),
  }));
}

import type { Warning } from "@/lib/capture/capture";
import type { Kind } from "@/lib/capture/kinds";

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

// eslint-disable-next-line no-control-regex -- a terminal's colour codes start with ESC
const COLOUR_CODE = /\u001b\[[\d;]*[A-Za-z]/g;
const INVISIBLE = /[\u200b-\u200f\u2060\ufeff]/g;
const FENCE = /```|\{(code|noformat)(:[^}]{0,80})?\}/g;
const QUOTE_MARKS = /^(> ?)+/;

/** Takes away what terminals, web pages, mail, Slack and Jira add to a command's output. */
export function linesOf(text: string, path: string): Line[] {
  return text.split(/\r\n|\r|\n/).map((raw, index) => ({
    source: `${path}:${index + 1}`,
    text: (raw.length > MAX_LINE_LENGTH ? "" : raw)
      .replace(COLOUR_CODE, "")
      .replace(INVISIBLE, "")
      .replace(/\p{Zs}/gu, " ")
      .replace(QUOTE_MARKS, "")
      .replace(FENCE, "")
      .trim(),
  }));
}

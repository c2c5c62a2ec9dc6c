// Finds the YAML and JSON documents in a text.
import { DOCUMENT, EMPTY_LIST } from "@/lib/sources/paste/answers";
import { type Block, blocksIn, cleanLines, REMARK } from "./blocks";
import { enforce, type Limits } from "../limits";
import { isEmptyList, itemsOf, listsIn } from "./objects";
import { enforceValues, looksLikeJson, parseJsonOrYaml } from "./parse";
import type { QuickYaml } from "./quick-yaml";

export interface Document {
  value: unknown;
  /** What came before a fault. Its last object may lack fields, and more objects may have followed. */
  isRecovered?: boolean;
  /** Where it begins, if there is other text around it. */
  line?: number;
}

export interface Parsed {
  documents: Document[];
  /** The lines at which a document stops being valid. */
  faults: number[];
  /** The text around the documents, with its line numbers unchanged. */
  rest: string;
}

/** What the files of one input share. */
export interface ParseContext {
  limits: Limits;
  quickYaml: QuickYaml;
}

/** Text without any of these words is neither Kubernetes objects nor a Capture. */
export const STRUCTURED = /\b(apiVersion|items|metadata)["']?\s*:|skewscope-capture/;

/** Each attempt parses the block again, up to the line at which the last one failed. */
const RECOVERY_ATTEMPTS = 4;

/** Closes an indented JSON list after the last whole item before the fault. */
function closedJsonList(lines: string[]): string[] {
  const items = lines.findIndex((line) => /^\s+"items": \[$/.test(line));
  const close = lines[items + 1]?.replace(/\{$/, "}");
  const last = lines.findLastIndex((line) => line.replace(/,$/, "") === close);
  return items >= 0 && last > items ? [...lines.slice(0, last), "}]}"] : [];
}

function parseBlock(
  all: string[],
  block: Block,
  path: string,
  { limits, quickYaml }: ParseContext,
): { values: unknown[]; fault?: number } {
  const head = block.isHeadless ? ["items:"] : [];
  let lines = head.concat(all.slice(block.start, block.end));
  let fault = block.isInterrupted ? block.end + 1 : undefined;
  const quick = quickYaml.parse(lines.join("\n"), path);
  if (quick) return { values: quick, fault };
  for (let attempt = 0; attempt < RECOVERY_ATTEMPTS; attempt++) {
    const result = parseJsonOrYaml(lines.join("\n"), limits, path);
    if ("values" in result) return { values: result.values, fault };
    const faultyLine = Math.min(result.faultyLine, lines.length - 1);
    if (attempt === 0) fault = block.start - head.length + faultyLine + 1;
    lines =
      block.format === "json" ? closedJsonList(lines.slice(0, faultyLine + 1)) : lines.slice(0, faultyLine);
  }
  return { values: [], fault };
}

/** Prompts and prose often parse as YAML, but never as a mapping whose keys are all single words. */
function isData(value: unknown): boolean {
  if (typeof value !== "object") return false;
  return value === null || Array.isArray(value) || Object.keys(value).every((key) => /^[\w-]+$/.test(key));
}

function documentsOf(values: unknown[], isRecovered?: boolean): Document[] {
  return values.flatMap(listsIn).map((value) => ({ value, isRecovered }));
}

/** A file that `isCollected` was written by a tool, so is not searched for remarks unless it is odd in some way. */
export function parseDocuments(
  text: string,
  path: string,
  context: ParseContext,
  isCollected = false,
): Parsed {
  const { limits, quickYaml } = context;
  if (!STRUCTURED.test(text)) return { documents: [], faults: [], rest: text };
  enforceValues(text, limits, path);
  const isJson = looksLikeJson(text);
  const quick = isCollected || (!isJson && !REMARK.test(text)) ? quickYaml.parse(text, path) : undefined;
  if (quick) return { documents: documentsOf(quick), faults: [], rest: "" };
  // YAML that is too long to parse whole may still be a prompt and a plain list.
  const whole =
    isJson || (text.length <= limits.yamlBytes && !REMARK.test(text))
      ? parseJsonOrYaml(text, limits, path)
      : undefined;
  if (whole && "values" in whole && whole.values.every(isData)) {
    return { documents: documentsOf(whole.values), faults: [], rest: "" };
  }
  const lines = cleanLines(text);
  const parsed: Parsed = { documents: [], faults: [], rest: "" };
  let fragments = 0;
  for (const block of blocksIn(lines)) {
    const { values, fault } = parseBlock(lines, block, path, context);
    // Starting YAML's parser takes as long as reading a few dozen lines.
    const isWhole =
      block.format === "json" || values.some((value) => isEmptyList(value) || itemsOf(value)[0]?.metadata);
    if (fault !== undefined || !isWhole) enforce(limits, "fragments", ++fragments, path);
    for (const each of documentsOf(values, fault !== undefined))
      parsed.documents.push({ ...each, line: block.start + 1 });
    if (fault !== undefined) parsed.faults.push(fault);
    lines.fill("", block.start, block.end);
    lines[block.start] = values.some(isEmptyList) ? EMPTY_LIST : DOCUMENT;
  }
  return { ...parsed, rest: lines.join("\n") };
}

// Reads one file's text by itself. Which root it belongs to is settled later, when every path is known.
import { CAPTURE_FORMAT, type Capture, type Root, type Warning } from "@/lib/capture/capture";
import { type Kind, shownKind } from "@/lib/capture/kinds";
import { RootBuilder } from "@/lib/capture/root-builder";
import { readText } from "@/lib/sources/paste/read-text";
import { isNamespaced, kindNamed } from "@/lib/sources/paste/resources";
import { withoutWholeLists } from "@/lib/sources/paste/strays";
import { withoutControlCodes } from "@/lib/sources/paste/terminal";
import { parseCapture } from "./capture-file";
import { nameOf } from "./layout";
import { enforce, LimitError } from "./limits";
import { forbiddenIn } from "./logs";
import { type ParseContext, type Parsed, parseDocuments, STRUCTURED } from "./text/documents";
import { eventsIn } from "./text/events";
import { byKubeconfig } from "./text/kubeconfigs";
import {
  addObjects,
  hasHalfTypedObject,
  hasWrappedObject,
  isCutList,
  isEmptyList,
  isMapping,
  isPage,
  itemsOf,
  unusedKindsIn,
} from "./text/objects";
import { looksLikeJson } from "./text/parse";
import { type ByteReader, concat } from "./unpack/bytes";
import { unpackAdvice } from "./unpack/other-formats";
import { TAR_BLOCK } from "./unpack/tar";
import type { FoundFile } from "./unpack/walk";

export interface Reading {
  holds: "objects" | "text" | "capture" | "other kinds" | "unrecognised" | "unreadable";
  roots: Root[];
  warnings: Warning[];
  capture?: Capture;
  /** It may hold anything, whatever its name. */
  isUnopened?: boolean;
  isEmpty?: boolean;
  /** The kinds of the objects in it that no check reads. */
  unusedKinds?: string[];
}

const HEAD_BYTES = 64 * 1024;
/** A longer file is read only if it starts like YAML or JSON from Kubernetes. */
const TABLE_BYTES = 8 * 2 ** 20;

const NOT_UTF8 =
  "It is neither UTF-8 text nor a tar, gzip, xz or zip archive. If it is text, such as the UTF-16 that PowerShell writes, save it as UTF-8.";
const NOT_AN_ARCHIVE = "It is named like an archive but holds a web page, so its download probably failed.";
const NO_KEPT_KIND = "It holds no object of a kind that Skewscope reads.";
const TOO_MUCH_TEXT =
  "Its text, apart from any YAML or JSON, was not read, because there is over 8 MiB of it.";
const EMPTY =
  "It is an empty list, which does not say of what. Put its command on a line above it, as in `$ oc get nodepools -A`.";

export function looseRoot(builder: RootBuilder, path: string): Root {
  return builder.build({ path, layout: "loose", capturedAt: null });
}

export function unreadable(path: string, message: string, kind?: Kind): Reading {
  const builder = new RootBuilder();
  if (kind) builder.cover(kind, "unreadable");
  return {
    holds: "unreadable",
    roots: kind ? [looseRoot(builder, path)] : [],
    warnings: [{ path, message }],
  };
}

export function unopened(path: string, cause: string, kind?: Kind): Reading {
  return { ...unreadable(path, `Not read: ${cause}.`, kind), isUnopened: true };
}

function notText(head: Uint8Array, path: string, kind?: Kind): Reading {
  const advice = unpackAdvice(head, path);
  return advice ? unopened(path, advice, kind) : { ...unreadable(path, NOT_UTF8, kind), isUnopened: true };
}

export function unrecognised(path: string): Reading {
  const message =
    "Not recognised: it holds no object with an apiVersion and a kind, and no table, description or other output of oc.";
  return { holds: "unrecognised", roots: [], warnings: [{ path, message }] };
}

function faultMessages({ documents, faults }: Parsed, expected?: Kind): string[] {
  const messages = faults.map(
    (line) => `Line ${line} is not valid YAML or JSON, so only what precedes it was read of its document.`,
  );
  const values = documents.filter(({ isRecovered }) => !isRecovered).map(({ value }) => value);
  if (faults.length === 0 && values.length < documents.length)
    messages.push("The file ends in the middle of a line, so only what precedes that line was read.");
  if (values.some(isCutList))
    messages.push("The list ends early, or a remark interrupts it, so objects may be missing.");
  if (!expected && values.some((value) => !isCutList(value) && hasHalfTypedObject(value)))
    messages.push("An object was left out, because it lacks its apiVersion or its kind.");
  if (!expected && values.some(hasWrappedObject))
    messages.push(
      "An object was left out, because it lies inside other data. Give it by itself, or in a list.",
    );
  if (values.some(isPage)) messages.push("This is one page of a longer list, so objects are missing.");
  return messages;
}

/** Reads the text around the documents. */
function readRest(rest: string, path: string, items: Record<string, unknown>[]): ReturnType<typeof readText> {
  if (rest.length > TABLE_BYTES && rest.replace(/\n{2,}/g, "\n").length > TABLE_BYTES)
    return { roots: [], warnings: [{ path, message: TOO_MUCH_TEXT }] };
  return readText(rest, path, eventsIn(items));
}

/**
 * YAML that is cut short is often still valid. A collector ends its last line, but unpacking a truncated tar,
 * or filling a disk, leaves a file that stops at the end of a block.
 */
function stopsAtBlock(text: string, bytes: number): boolean {
  return bytes % TAR_BLOCK === 0 && !text.endsWith("\n") && !looksLikeJson(text);
}

function parseWholeLines(text: string, path: string, context: ParseContext): Parsed {
  const parsed = parseDocuments(text.slice(0, text.lastIndexOf("\n") + 1), path, context);
  return { ...parsed, documents: parsed.documents.map(({ value }) => ({ value, isRecovered: true })) };
}

/** The file's objects say which cluster it is from, and so also which one has none of some other kind. */
function withAnswers(root: Root, pasted: Root[]): Root[] {
  const isAnswer = ({ objects, kubeconfig }: Root): boolean =>
    Object.keys(objects).length === 0 && !kubeconfig;
  const coverage = pasted
    .filter(isAnswer)
    .reduce((all, each) => ({ ...each.coverage, ...all }), root.coverage);
  return [{ ...root, coverage }, ...pasted.filter((each) => !isAnswer(each))];
}

function readFileText(
  text: string,
  bytes: number,
  path: string,
  context: ParseContext,
  expected?: Kind,
): Reading {
  if (text.trim() === "") return { ...unreadable(path, "The file is empty.", expected), isEmpty: true };
  const isCut = expected !== undefined && stopsAtBlock(text, bytes);
  const parsed = isCut
    ? parseWholeLines(text, path, context)
    : parseDocuments(text, path, context, expected !== undefined);
  const first = parsed.documents[0]?.value;
  if (isMapping(first) && first.format === CAPTURE_FORMAT) {
    const capture = parseCapture(first, path);
    return { holds: "capture", capture, roots: capture.roots, warnings: capture.warnings };
  }

  const builder = new RootBuilder();
  const parts = [...byKubeconfig(parsed)].map(([kubeconfig, documents]) => {
    const own = kubeconfig === undefined ? builder : new RootBuilder();
    const added = documents.filter((each) => addObjects(own, each, path, expected));
    return { kubeconfig, own, isKubernetes: added.length > 0 };
  });
  const isKubernetes = parts.some((part) => part.isKubernetes);
  const others: Root[] = parts
    .filter(({ own }) => own !== builder)
    .map(({ kubeconfig, own }) => ({ ...looseRoot(own, path), kubeconfig }))
    .filter(({ coverage }) => Object.keys(coverage).length > 0);
  if (expected && (isCut || parsed.faults.length > 0)) builder.cover(expected, "unreadable");
  const refused = expected
    ? []
    : forbiddenIn(parsed.rest.match(/^Error from server \(Forbidden\).*/gm)?.join() ?? "");
  for (const kind of refused) builder.cover(kind, "forbidden");
  const isEmpty = parsed.documents.length === 1 && isEmptyList(first);
  // A namespaced kind may have been listed in the wrong namespace.
  const named = isEmpty ? kindNamed(nameOf(path).replace(/\.(ya?ml|json)$/, "")) : undefined;
  if (named && !isNamespaced(named)) builder.cover(named, "read");
  const items = expected ? [] : parsed.documents.flatMap(({ value }) => itemsOf(value));
  const root = looseRoot(builder, path);
  const hasObjects = Object.keys(root.coverage).length > 0;
  // A file whose path names a kind was written by a collector, and is no paste unless someone has added to it.
  const rest = isKubernetes ? parsed.rest : text;
  const pasted = expected && !(isKubernetes && rest) ? null : readRest(rest, path, items);
  const beside = others.concat(pasted?.roots ?? []);
  const found = hasObjects ? withAnswers(root, beside) : beside;
  const { leftOut } = pasted ?? {};
  const roots = leftOut ? found.map((each) => withoutWholeLists(each, leftOut)) : found;
  const warnings = [
    ...faultMessages(parsed, expected).map((message) => ({ path, message })),
    ...refused.map((kind) => ({
      path,
      message: `The API server refused to list ${shownKind(kind)} objects.`,
    })),
    ...parts.flatMap(({ own }) => own.warnings),
    ...(pasted?.warnings ?? []),
  ];

  const kept = [root, ...others].reduce((all, { objects }) => ({ ...all, ...objects }), {});
  const unusedKinds = unusedKindsIn(items, kept);
  if (Object.keys(kept).length > 0) return { holds: "objects", roots, warnings, unusedKinds };
  if (pasted) return { holds: "text", roots, warnings, unusedKinds };
  if (warnings.length > 0) return { holds: "unreadable", roots, warnings };
  if (hasObjects) return { holds: "objects", roots, warnings, unusedKinds };
  if (isKubernetes)
    return { holds: "other kinds", roots, warnings: [{ path, message: isEmpty ? EMPTY : NO_KEPT_KIND }] };
  if (expected) return unreadable(path, "It holds no Kubernetes object.", expected);
  return /\.(tar|tgz|gz|txz|xz|zip)$/.test(path) && text.trimStart().startsWith("<")
    ? unreadable(path, NOT_AN_ARCHIVE)
    : unrecognised(path);
}

const lenient = new TextDecoder();
const strict = new TextDecoder("utf-8", { fatal: true });

function utf8(bytes: Uint8Array): string | undefined {
  try {
    return strict.decode(bytes);
  } catch {
    return undefined;
  }
}

/** `expected` is the kind that the file's path implies. */
export async function readFile(
  file: FoundFile,
  content: ByteReader,
  context: ParseContext,
  expected?: Kind,
): Promise<Reading> {
  const { path, size = 0 } = file;
  const head = await content.peek(HEAD_BYTES);
  if (head.includes(0)) return notText(head, path, expected);
  const isStructured = expected !== undefined || STRUCTURED.test(withoutControlCodes(lenient.decode(head)));
  if (isStructured) enforce(context.limits, "fileBytes", size, path);
  else if (file.archives.length > 0 && head.length === HEAD_BYTES && !readText(lenient.decode(head), path)) {
    return unrecognised(path);
  }
  const chunks = [];
  for await (const chunk of content.rest()) {
    if (!isStructured && content.position > TABLE_BYTES) return unrecognised(path);
    enforce(context.limits, "fileBytes", content.position, path);
    chunks.push(chunk);
  }
  const text = utf8(concat(chunks.splice(0)));
  if (text === undefined) return notText(head, path, expected);
  try {
    return readFileText(withoutControlCodes(text), content.position, path, context, expected);
  } catch (error) {
    // A collector's list only needs the full parse when it is broken, and one broken file must not stop the rest.
    if (expected && error instanceof LimitError && error.limit === "yamlBytes")
      return unreadable(path, "It is not valid YAML, and too long to recover.", expected);
    throw error;
  }
}

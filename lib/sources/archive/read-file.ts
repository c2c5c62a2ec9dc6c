// Reads one file's text by itself. Which root it belongs to is settled later, when every path is known.
import { CAPTURE_FORMAT, type Capture, type Root, type Warning } from "@/lib/capture/capture";
import type { Kind } from "@/lib/capture/kinds";
import { RootBuilder } from "@/lib/capture/root-builder";
import { readText } from "@/lib/sources/paste/read-text";
import { parseCapture } from "./capture-file";
import { type ParseContext, type Parsed, parseDocuments } from "./text/documents";
import { addObjects, isCutList, isMapping } from "./text/objects";

export interface Reading {
  holds: "objects" | "text" | "capture" | "other kinds" | "unrecognised" | "unreadable";
  roots: Root[];
  warnings: Warning[];
  capture?: Capture;
}

const NO_KEPT_KIND = "It holds no object of a kind that Skewscope reads.";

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

export function unrecognised(path: string): Reading {
  const message = "Not recognised: it holds no object with an apiVersion and a kind, and no table from oc.";
  return { holds: "unrecognised", roots: [], warnings: [{ path, message }] };
}

function faultWarnings({ documents, faults }: Parsed, path: string): Warning[] {
  const messages = faults.map(
    (line) => `Line ${line} is not valid YAML or JSON, so only what precedes it was read.`,
  );
  if (faults.length === 0 && documents.some(({ value }) => isCutList(value))) {
    messages.push("The list ends early, so objects may be missing.");
  }
  return messages.map((message) => ({ path, message }));
}

/** `expected` is the kind that the path implies. Such a file was written by a collector, and is no paste. */
export function readFileText(text: string, path: string, context: ParseContext, expected?: Kind): Reading {
  if (text.trim() === "") return unreadable(path, "The file is empty.", expected);
  const parsed = parseDocuments(text, path, context);
  const first = parsed.documents[0]?.value;
  if (isMapping(first) && first.format === CAPTURE_FORMAT) {
    const capture = parseCapture(first, path);
    return { holds: "capture", capture, roots: capture.roots, warnings: capture.warnings };
  }

  const builder = new RootBuilder();
  const isKubernetes =
    parsed.documents.filter((each) => addObjects(builder, each, path, expected)).length > 0;
  if (expected && parsed.faults.length > 0) builder.cover(expected, "unreadable");
  const root = looseRoot(builder, path);
  const hasObjects = Object.keys(root.coverage).length > 0;
  const pasted = expected ? null : readText(isKubernetes ? parsed.rest : text, path);
  const roots = [...(hasObjects ? [root] : []), ...(pasted?.roots ?? [])];
  const warnings = [...faultWarnings(parsed, path), ...builder.warnings, ...(pasted?.warnings ?? [])];

  if (Object.keys(root.objects).length > 0) return { holds: "objects", roots, warnings };
  if (pasted) return { holds: "text", roots, warnings };
  if (warnings.length > 0) return { holds: "unreadable", roots, warnings };
  if (hasObjects) return { holds: "objects", roots, warnings };
  if (isKubernetes) return { holds: "other kinds", roots, warnings: [{ path, message: NO_KEPT_KIND }] };
  return expected ? unreadable(path, "It holds no Kubernetes object.", expected) : unrecognised(path);
}

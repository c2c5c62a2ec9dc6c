// Captures, reports and drawings at rest. These block, so the server calls them in worker threads for all but a page
// of drawings.
import { createHash } from "node:crypto";
import { gunzipSync, gzipSync } from "node:zlib";
import type { Capture } from "@/lib/capture/capture";
import type { Drawing } from "@/lib/report/drawings";
import type { Report } from "@/lib/report/report";
import { capturedAtOf, type Counts, countsOf, nameOf, verdictOf } from "@/lib/report/verdict";
import { maskOldReport, maskOldRoot } from "./old-secrets";

/** Gzipped text that is stored once, however many hold it. */
export interface Piece {
  digest: string;
  body: Uint8Array;
}

export interface PackedCapture {
  digest: string;
  body: Uint8Array;
  rootTimes: (string | null)[];
  /** A new pull's `body`, as it is to be stored. */
  pieces?: Piece[];
}

export interface ReportSummary {
  verdict: string;
  counts: Counts;
  clusterCount: number;
  /** Stands in for a title. */
  name: string | null;
  analysedWith: Report["analysedWith"];
}

export interface ReportInPieces {
  pieces: Piece[];
  /** Gzipped: the times and durations, which the pieces leave blank. */
  blanks: Uint8Array;
}

export interface PackedReport {
  body: Uint8Array;
  capturedAt: string | null;
  summary: ReportSummary;
  /** A new pull's `body`, as it is to be stored. */
  cut?: ReportInPieces;
}

/** 132 bits. Every pull that finds a change stores a list of hundreds. */
export function digestOfPiece(text: string): string {
  return createHash("sha256").update(text).digest("base64url").slice(0, 22);
}

// Cut from the text, since a replacer makes JSON.stringify several times slower. Inside a string a quote is escaped.
export const VOLATILE = /"(?:capturedAt|resourceVersion|lastHeartbeatTime)":(?:"[^"\\]*"|null)/g;

/** The digest is equal for two pulls between which nothing changed but the time. */
export function packCapture(capture: Capture): PackedCapture {
  const rootTimes = capture.roots.map((root) => root.capturedAt);
  const json = JSON.stringify(capture);
  const digest = createHash("sha256").update(json.replace(VOLATILE, "")).digest("hex");
  return { digest, body: gzipSync(json), rootTimes };
}

export function unpackCapture({ body, rootTimes }: PackedCapture): Capture {
  const capture = JSON.parse(gunzipSync(body).toString()) as Capture;
  return {
    ...capture,
    roots: capture.roots.map((root, index) => ({
      ...maskOldRoot(root),
      capturedAt: rootTimes[index] ?? null,
    })),
  };
}

export function packReport(report: Report): PackedReport {
  return {
    body: gzipSync(JSON.stringify(report)),
    capturedAt: capturedAtOf(report),
    summary: {
      verdict: verdictOf(report),
      counts: countsOf(report),
      clusterCount: report.clusters.length,
      name: nameOf(report),
      analysedWith: report.analysedWith,
    },
  };
}

export function packDrawing(drawing: Drawing): Piece {
  const json = JSON.stringify(drawing);
  return { digest: digestOfPiece(json), body: new Uint8Array(gzipSync(json)) };
}

export function unpackDrawing(body: Uint8Array): Drawing {
  return JSON.parse(gunzipSync(body).toString()) as Drawing;
}

export function unpackReport(body: Uint8Array): Report {
  return JSON.parse(maskOldReport(gunzipSync(body).toString())) as Report;
}

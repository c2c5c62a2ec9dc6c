// Captures and reports at rest. These block, so the server calls them in worker threads.
import { createHash } from "node:crypto";
import { gunzipSync, gzipSync } from "node:zlib";
import type { Capture } from "@/lib/capture/capture";
import type { Report } from "@/lib/report/report";
import { capturedAtOf, type Counts, countsOf, nameOf, verdictOf } from "@/lib/report/verdict";
import { maskOldReport, maskOldRoot } from "./old-secrets";

export interface PackedCapture {
  digest: string;
  body: Uint8Array;
  rootTimes: (string | null)[];
}

export interface ReportSummary {
  verdict: string;
  counts: Counts;
  clusterCount: number;
  /** Stands in for a title. */
  name: string | null;
  analysedWith: Report["analysedWith"];
}

export interface PackedReport {
  body: Uint8Array;
  capturedAt: string | null;
  summary: ReportSummary;
}

// Cut from the text, since a replacer makes JSON.stringify several times slower. Inside a string a quote is escaped.
const VOLATILE = /"(?:capturedAt|resourceVersion|lastHeartbeatTime)":(?:"[^"\\]*"|null)/g;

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

export function unpackReport(body: Uint8Array): Report {
  return JSON.parse(maskOldReport(gunzipSync(body).toString())) as Report;
}

import { z } from "zod";
import { endpoint } from "../endpoint";
import { reportQuery, snapshotParams } from "./snapshots";

export const getShareText = endpoint({
  method: "GET",
  path: "/api/v1/snapshots/:id/share",
  summary: "The report as text to paste: ten lines for Slack, and Markdown for a ticket",
  access: "reader",
  action: "share",
  params: snapshotParams,
  query: reportQuery,
  response: z.object({ slack: z.string(), markdown: z.string() }),
});

export const getHtmlReport = endpoint({
  method: "GET",
  path: "/api/v1/snapshots/:id/report.html",
  summary: "The report as one HTML file that opens with no network",
  access: "reader",
  action: "export",
  params: snapshotParams,
  query: reportQuery,
  response: "text/html",
});

export const getCaptureFile = endpoint({
  method: "GET",
  path: "/api/v1/snapshots/:id/capture",
  summary: "What the snapshot holds, as a capture file that any Skewscope reads",
  access: "reader",
  action: "export",
  params: snapshotParams,
  response: "application/gzip",
});

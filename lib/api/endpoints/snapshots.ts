import { z } from "zod";
import { SCREENS } from "@/lib/cluster/check";
import { POOL_SORTS } from "@/lib/report/nodes/pool-order";
import { endpoint, pageQuery, userText } from "../endpoint";
import { reportSchema } from "../report-schema";
import { viewPageSchema } from "../view-schema";

export const snapshotParams = z.object({ id: userText(100) });

const kind = z.enum(["upload", "demo", "pull", "shared"]);
const count = z.number().int();

export const snapshotSchema = z.object({
  id: z.string(),
  kind,
  status: z.enum(["processing", "ready", "failed"]),
  source: z.string(),
  title: z.string().nullable(),
  note: z.string().nullable(),
  pinned: z.boolean(),
  createdAt: z.string(),
  capturedAt: z.string().nullable(),
  error: z.string().nullable(),
  summary: z
    .object({
      verdict: z.string(),
      counts: z.object({ critical: count, warning: count, info: count, unknown: count, passed: count }),
      clusterCount: count,
      name: z.string().nullable(),
      analysedWith: z.object({ skewscope: z.string(), catalogue: z.string(), builds: z.string() }),
    })
    .nullable(),
});

export type SnapshotInfo = z.output<typeof snapshotSchema>;

export const createdSchema = z.object({ id: z.string(), url: z.string() });

const MAX_NAME_LENGTH = 200;

/** A file's name, cut to what `createSnapshot` takes. */
export function snapshotName(name: string): string {
  return name.slice(0, MAX_NAME_LENGTH);
}

export const createSnapshot = endpoint({
  method: "POST",
  path: "/api/v1/snapshots",
  summary: "Upload one input of any kind. `base` names a snapshot whose Captures the new one also gets.",
  access: "editor",
  action: "upload",
  query: z.object({ name: userText(MAX_NAME_LENGTH).default("upload"), base: userText(100).optional() }),
  body: "bytes",
  response: createdSchema,
  status: 201,
});

export const createDemo = endpoint({
  method: "POST",
  path: "/api/v1/demo",
  summary: "Analyse the constructed demo fleet",
  access: "editor",
  response: createdSchema,
  status: 201,
});

export const listSnapshots = endpoint({
  method: "GET",
  path: "/api/v1/snapshots",
  summary: "List snapshots, the newest first. Pulls are left out unless `kind` asks for them.",
  access: "reader",
  query: z.object({
    kind: kind.optional(),
    source: userText(2000).optional(),
    q: userText(300).optional().describe("Part of a title, note, source or cluster's name"),
    sharesDataWith: userText(100)
      .optional()
      .describe("A snapshot's id. Lists the others that hold any of its Captures"),
    ...pageQuery(25, 200),
  }),
  response: z.object({ total: count, items: z.array(snapshotSchema) }),
});

export const getSnapshot = endpoint({
  method: "GET",
  path: "/api/v1/snapshots/:id",
  summary:
    "A snapshot's status. `analysedWithCurrent` is false once the release, catalogue or builds have changed.",
  access: "reader",
  params: snapshotParams,
  response: snapshotSchema.extend({
    url: z.string(),
    analysedWithCurrent: z.boolean(),
    expiresAt: z.string().nullable(),
  }),
});

const details = z.object({ title: userText(200).nullable(), note: userText(10_000).nullable() }).partial();

export const annotateSnapshot = endpoint({
  method: "PATCH",
  path: "/api/v1/snapshots/:id",
  summary: "Set a snapshot's title or note, or pin it so that it never expires",
  access: "editor",
  params: snapshotParams,
  body: details.extend({
    pinned: z.boolean().optional(),
    expected: details.optional().describe("Nothing is changed unless these are still the stored values"),
  }),
  response: snapshotSchema,
});

export const deleteSnapshot = endpoint({
  method: "DELETE",
  path: "/api/v1/snapshots/:id",
  summary: "Delete a snapshot, and the Captures that only it names",
  access: "editor",
  params: snapshotParams,
  response: z.object({ id: z.string() }),
});

export const reportQuery = z.object({ as: z.enum(["first", "current"]).default("first") });

export const getReport = endpoint({
  method: "GET",
  path: "/api/v1/snapshots/:id/report",
  summary: "The report as first made, or with `as=current` as this server would make it now",
  access: "reader",
  params: snapshotParams,
  query: reportQuery,
  response: reportSchema,
});

export const getView = endpoint({
  method: "GET",
  path: "/api/v1/snapshots/:id/views/:screen",
  summary:
    "What one screen draws for a page of clusters, those with findings first. The id `latest` is the fleet.",
  access: "reader",
  params: snapshotParams.extend({ screen: z.enum(SCREENS) }),
  query: z.object({
    cluster: userText(200).optional(),
    q: userText(300).optional(),
    state: userText(40).optional(),
    sort: z
      .enum(POOL_SORTS)
      .optional()
      .describe("On Versions: each item is then one pool, in this order across all clusters"),
    ...pageQuery(20, 100),
  }),
  response: viewPageSchema,
});

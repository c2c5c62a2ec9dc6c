import { z } from "zod";
import { SEVERITIES } from "@/lib/cluster/check";
import { ENDINGS } from "@/lib/report/changes";
import { changesSchema } from "../changes-schema";
import { endpoint, pageQuery, userText } from "../endpoint";

const moment = z.union(
  [
    z.iso.date(),
    z.iso.datetime({ offset: true, local: true }),
    z.iso.datetime({ offset: true, precision: z.TimePrecision.Minute }),
  ],
  {
    error: "Expected a date such as 2026-03-01, or a time such as 2026-03-01T08:00Z",
  },
);

export const periodQuery = z.object({
  from: moment.optional().describe("A date or a time, in UTC unless it says otherwise"),
  to: moment.optional().describe("Now unless given. A date takes in all of that day"),
  days: z.coerce
    .number<number>()
    .int()
    .min(1)
    .max(10_000)
    .default(7)
    .describe("The length, if there is no `from`"),
});

export const getChanges = endpoint({
  method: "GET",
  path: "/api/v1/changes",
  summary: "What changed in a period: findings by cause, updates finished and version adoption",
  access: "reader",
  query: periodQuery.extend({ limit: pageQuery(50, 10_000).limit }),
  response: changesSchema,
});

export const getChangesText = endpoint({
  method: "GET",
  path: "/api/v1/changes/share",
  summary: "What changed in a period, as text for Slack and as Markdown",
  access: "reader",
  query: periodQuery,
  response: z.object({ slack: z.string(), markdown: z.string() }),
});

export const getFindingEnd = endpoint({
  method: "GET",
  path: "/api/v1/fleet/findings/:id/end",
  summary: "What became of a finding that was once open, and which snapshot still has its proof",
  access: "reader",
  params: z.object({ id: userText(100) }),
  response: z.object({
    severity: z.enum(SEVERITIES),
    since: z.string().nullable(),
    endedAt: z.string(),
    evidenceIn: z.string().nullable().describe("A snapshot's id. Null once every one that had it is gone"),
    as: z
      .literal("current")
      .optional()
      .describe("The proof is in today's report of it, and not in the first"),
    outcome: z.enum(ENDINGS).optional().describe("Release 0.1.0 recorded neither this nor what follows"),
    summary: z.string().optional(),
    cluster: z.string().optional(),
    clusterName: z.string().optional(),
  }),
});

export const listClusterSnapshots = endpoint({
  method: "GET",
  path: "/api/v1/clusters/:key/snapshots",
  summary: "The uploads and pulls of one cluster that were captured nearest to a time, the newest first",
  access: "reader",
  params: z.object({ key: userText(200) }),
  query: z.object({ at: moment.optional().describe("Now unless given"), limit: pageQuery(100, 500).limit }),
  response: z.object({
    total: z.number().int(),
    name: z.string().nullable(),
    current: z.string().nullable().describe("The id of the last one by `at`. Null if all are later"),
    items: z.array(z.object({ id: z.string(), capturedAt: z.string().nullable(), live: z.boolean() })),
  }),
});

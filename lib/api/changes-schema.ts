import { z } from "zod";
import { SEVERITIES } from "@/lib/cluster/check";
import { type Changes, FATES } from "@/lib/report/changes";
import type { SchemaOfAll } from "./report-schema";

const text = z.string();
const textOrNull = text.nullable();
const count = z.number().int();
const severity = z.enum(SEVERITIES);
const named = { cluster: text.describe("A cluster's key"), clusterName: text };

const some = <Item extends z.ZodType>(item: Item) =>
  z.object({ total: count, items: z.array(item).describe("The first `limit`") });

const finding = z.object({
  ...named,
  id: text,
  severity,
  summary: text,
  since: textOrNull,
  endedAt: textOrNull,
  unchecked: z.boolean().optional().describe("It is open, but the latest pull could not look for it"),
  acknowledged: z.boolean().optional().describe("It is open and acknowledged now"),
  old: z.boolean().optional().describe("It is open in an old upload, in a fleet that is pulled"),
  mayBeOlder: z.boolean().optional().describe("It was there when its cluster was first seen"),
});

const cause = z.object({
  causeId: text,
  title: text,
  severity,
  clusters: count,
  since: textOrNull,
  acknowledged: count.describe("How many of its findings are acknowledged now"),
  oldClusters: count.describe("How many of its clusters are old uploads"),
  findings: some(finding),
});

const update = z.object({
  ...named,
  pool: textOrNull.describe("Null for the cluster itself"),
  from: text,
  at: text,
});

const changes = z
  .object({
    from: text,
    to: text,
    completeFrom: textOrNull.describe("Changes before this may be missing. Null while nothing is recorded"),
    filling: z.boolean().describe("An older store's snapshots are still being read into the record"),
    findings: z
      .record(z.enum(FATES), z.object({ findings: count, causes: some(cause) }))
      .describe("Each finding is in one group, by how it stood at the period's end"),
    stillNotCollected: count.describe("Findings that went out of sight before the period, and still were"),
    unexplained: count.describe("Findings that ended in a way that release 0.1.0 did not record"),
    stale: count.describe("Clusters that are stale now, and were last seen before the period's end"),
    updates: z.array(z.object({ version: text, clusters: count, pools: count, updates: some(update) })),
    adoption: z.array(z.object({ version: textOrNull, before: count, after: count })),
    clusters: z.record(z.enum(["joined", "left", "retired"]), some(z.object({ ...named, at: text }))),
  })
  .meta({ id: "Changes" });

export const changesSchema: SchemaOfAll<Changes, typeof changes> = changes;

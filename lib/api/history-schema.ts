import { z } from "zod";
import { SEVERITIES } from "@/lib/cluster/check";
import { type Comparison, OUTCOMES } from "@/lib/report/compare";
import type { TimelineEntry } from "@/lib/report/timeline";
import { findingSchema, type SchemaOfAll } from "./report-schema";

const text = z.string();
const textOrNull = text.nullable();
const count = z.number().int();

const finding = findingSchema
  .pick({ id: true, check: true, causeId: true, severity: true, summary: true })
  .extend({
    outcome: z.enum(OUTCOMES).describe("not-collected: the later snapshot could not look for it"),
    mayBeOlder: z.boolean().optional().describe("It is new, but the earlier snapshot could not look for it"),
    was: z.enum(SEVERITIES).optional().describe("Its earlier severity, if that was another"),
  });

const change = z.object({
  topic: z.enum(["clusters", "versions", "hashes", "membership"]),
  what: text,
  before: textOrNull,
  after: textOrNull,
});

const inCluster = { cluster: text.describe("A cluster's key"), clusterName: text };

const comparison = z
  .object({
    findings: z.array(finding.extend(inCluster)),
    changes: z.array(change.extend(inCluster)),
    inCommon: count.describe("How many clusters are in both"),
  })
  .meta({ id: "Comparison" });

const entry = z
  .object({
    snapshotId: text,
    capturedAt: textOrNull,
    live: z.boolean(),
    event: z.enum(["first", "changed", "gone"]),
    previousId: textOrNull.describe("The snapshot just before it"),
    findings: z.array(finding).describe("Only those that changed"),
    changes: z.array(change),
    open: count.describe("How many findings were open"),
    unchecked: count.describe("How many checks could not tell"),
    unchanged: z
      .object({ count, lastId: text, until: textOrNull })
      .nullable()
      .describe("The snapshots after it in which nothing changed"),
  })
  .meta({ id: "TimelineEntry" });

export const comparisonSchema: SchemaOfAll<Comparison, typeof comparison> = comparison;
export const timelineEntrySchema: SchemaOfAll<TimelineEntry, typeof entry> = entry;

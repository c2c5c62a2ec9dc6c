import { z } from "zod";
import { SUPPORT_PHASES } from "@/lib/release/support";
import { type FleetCluster, type FleetOverview, type SearchHit, URGENCIES } from "@/lib/report/fleet";
import { DEPARTURE_REASONS, OLD_AFTER_DAYS } from "@/lib/report/standing";
import { markSchema } from "./acknowledgement-schema";
import { clusterSchema, findingSchema, operatorTagsShape, type SchemaOfAll } from "./report-schema";

const text = z.string();
const textOrNull = text.nullable();
const count = z.number().int();
const urgency = z.enum(URGENCIES);
const since = textOrNull.describe("The capture time from which it has been there without a break");

export const clusterHeadingSchema = clusterSchema.pick({
  key: true,
  name: true,
  namespace: true,
  role: true,
  version: true,
  capturedAt: true,
});

const cluster = z
  .object({
    ...clusterHeadingSchema.shape,
    ...clusterSchema.pick({ clusterId: true, infraId: true, capturedAtIsEstimate: true }).shape,
    operator: textOrNull.describe("The HyperShift Operator's build"),
    ...operatorTagsShape,
    controlPlaneVersion: textOrNull.describe(
      "A hosted control plane finishes an update before `version` does",
    ),
    support: z
      .object({ phase: z.enum(SUPPORT_PHASES), until: textOrNull })
      .describe("Of the control plane's minor, with the last day of that phase"),
    availabilityPolicy: textOrNull,
    oldestPool: textOrNull.describe("The lowest version among its pools"),
    nodes: count,
    uncollectedNodes: count.optional().describe("How many of `nodes` are known only from a count"),
    unchecked: count.describe("How many checks could not tell"),
    snapshotId: text,
    source: text,
    live: z.boolean(),
    stale: z.boolean().describe("Its source's last pull failed, is overdue, or is no longer configured"),
    old: z.boolean().optional().describe(`An upload that is more than ${OLD_AFTER_DAYS} days old`),
    departure: z
      .object({ reason: z.enum(DEPARTURE_REASONS), at: text })
      .optional()
      .describe("Why it is no longer in the fleet. The rest is then what was last known"),
    urgency: urgency.describe("Its worst finding, or else whether every check could tell"),
    findings: z
      .array(
        findingSchema.pick({ id: true, check: true, causeId: true, severity: true, summary: true }).extend({
          since,
          acknowledged: markSchema.optional(),
          unchecked: z
            .boolean()
            .optional()
            .describe("An earlier pull found it, and the latest lacks what it would take to tell"),
          lastSeenIn: text.optional().describe("The snapshot that has an unchecked finding's proof"),
        }),
      )
      .describe("The worst first"),
    since: textOrNull,
  })
  .meta({ id: "FleetCluster" });

const hit = cluster.extend({
  match: z.object({ field: text, value: text }).nullable().describe("What matched, unless it was the name"),
});

const overview = z.object({
  total: count,
  urgencies: z.record(urgency, count).describe("How many clusters have each urgency"),
  acknowledged: z
    .object({ findings: count, clusters: count })
    .describe("How many findings are acknowledged, and how many clusters have no other"),
  oldWithFindings: count.describe(
    "How many clusters with a finding that is not acknowledged are old uploads. 0 unless the fleet is pulled",
  ),
  versions: z
    .array(z.object({ version: text, clusters: count, withFindings: count }))
    .describe("The oldest first"),
  checks: z.array(z.object({ check: text, clusters: count })),
  sources: z.array(z.object({ name: text, clusters: count, stale: z.boolean() })).describe("The live ones"),
  capturedAt: textOrNull.describe("The newest capture time"),
  former: count.optional().describe("How many clusters have left, or were retired or merged"),
  outdated: z.number().int().optional(),
  revision: text
    .optional()
    .describe("Of the latest fleet. A pull that finds nothing changed leaves it as it was"),
  trend: z
    .object({
      stepHours: z.number(),
      steps: z.array(
        z.object({
          start: text,
          critical: count,
          warning: count,
          info: count,
          notCollected: count.describe("Those that went out of sight, and were not seen fixed"),
        }),
      ),
    })
    .describe("The findings that were open at some time in each step"),
});

export const fleetClusterSchema: SchemaOfAll<FleetCluster, typeof cluster> = cluster;
export const searchHitSchema: SchemaOfAll<SearchHit, typeof hit> = hit;
export const fleetOverviewSchema: SchemaOfAll<FleetOverview, typeof overview> = overview;

import { z } from "zod";
import { SEVERITIES } from "@/lib/cluster/check";
import { SUPPORT_PHASES } from "@/lib/release/support";
import { parseVersion } from "@/lib/release/version";
import { FLEET_SORTS, VERSION_HOLDERS } from "@/lib/report/fleet";
import { FLEET_STATES } from "@/lib/report/standing";
import { markSchema } from "../acknowledgement-schema";
import { endpoint, pageQuery, userText } from "../endpoint";
import {
  clusterHeadingSchema,
  fleetClusterSchema,
  fleetOverviewSchema,
  searchHitSchema,
} from "../fleet-schema";
import { findingSchema } from "../report-schema";
import { createdSchema } from "./snapshots";

/** "latest", or the id of a frozen fleet. */
const snapshot = userText(100).default("latest");

const version = z
  .string()
  .max(100)
  .refine((text) => parseVersion(text) !== null, "Expected a version such as 4.17 or 4.17.20");

export const listClusters = endpoint({
  method: "GET",
  path: "/api/v1/fleet/clusters",
  summary:
    "The latest state of every cluster, problems first. `snapshot` names a frozen fleet to read instead.",
  access: "reader",
  query: z.object({
    snapshot,
    q: userText(300).optional(),
    minVersion: version.optional(),
    maxVersion: version.optional(),
    versionOf: z
      .enum(VERSION_HOLDERS)
      .optional()
      .describe("Whose version must be in the range. The control plane's unless given"),
    support: z.enum(SUPPORT_PHASES).optional(),
    check: userText(100).optional(),
    cause: userText(300).optional().describe("A finding's causeId"),
    severity: z.enum(SEVERITIES).optional(),
    minSeverity: z
      .enum(SEVERITIES)
      .optional()
      .describe("With a finding this bad or worse. `info` is any finding"),
    only: z
      .enum(FLEET_STATES)
      .optional()
      .describe("`former` lists those that left, or were retired or merged, instead"),
    kind: z.enum(["live", "upload"]).optional(),
    source: userText(2000).optional(),
    sort: z.enum(FLEET_SORTS).default("findings"),
    order: z.enum(["asc", "desc"]).default("asc"),
    ...pageQuery(50, 500),
  }),
  response: z.object({ total: z.number().int(), items: z.array(fleetClusterSchema) }),
});

export const listCauses = endpoint({
  method: "GET",
  path: "/api/v1/fleet/causes",
  summary: "The open findings by cause, the worst first, in the clusters that the same filters would list",
  access: "reader",
  query: listClusters.query
    .omit({ sort: true, order: true })
    .extend({ minClusters: z.coerce.number().int().min(1).max(1e6).default(1) }),
  response: z.object({
    total: z.number().int(),
    items: z.array(
      findingSchema.pick({ check: true, severity: true, summary: true }).extend({
        causeId: z.string(),
        since: z.string().nullable(),
        clusters: z.number().int(),
        acknowledgedClusters: z
          .number()
          .int()
          .describe("In how many of them all its findings are acknowledged"),
        oldClusters: z
          .number()
          .int()
          .describe("How many of them are old uploads. 0 unless the fleet is pulled"),
        acknowledged: markSchema
          .optional()
          .describe("That of the first example, if it is acknowledged in them all"),
        examples: z
          .array(z.object({ key: z.string(), name: z.string(), findingId: z.string() }))
          .describe("Up to five of its clusters, the worst first"),
      }),
    ),
  }),
});

export const getOverview = endpoint({
  method: "GET",
  path: "/api/v1/fleet",
  summary: "The fleet in figures: clusters by urgency, version, check and source, and findings over time",
  access: "reader",
  query: z.object({ snapshot }),
  response: fleetOverviewSchema,
});

export const searchFleet = endpoint({
  method: "GET",
  path: "/api/v1/search",
  summary:
    "Find clusters by part of a name, or the start of a cluster id, infra id, namespace, pool, node or hash",
  access: "reader",
  query: z.object({
    snapshot,
    q: userText(300).trim().min(1),
    limit: pageQuery(10, 50).limit,
    former: z.enum(["too"]).optional().describe("Also those that are no longer in the fleet"),
  }),
  response: z.object({ total: z.number().int(), items: z.array(searchHitSchema) }),
});

export const getFinding = endpoint({
  method: "GET",
  path: "/api/v1/fleet/findings/:id",
  summary: "One of the fleet's open findings, with its proof",
  access: "reader",
  params: z.object({ id: userText(100) }),
  response: z.object({
    finding: findingSchema,
    cluster: clusterHeadingSchema,
    linked: z.array(findingSchema).describe("The findings that explain it or follow from it"),
    snapshotId: z.string().describe("The snapshot that the proof is from"),
  }),
});

export const shareFleet = endpoint({
  method: "POST",
  path: "/api/v1/fleet/share",
  summary: "Freeze the fleet as it is now into a snapshot",
  access: "editor",
  action: "share",
  query: z.object({
    revision: userText(100)
      .optional()
      .describe("From the overview. If the fleet has changed since, the answer is 409"),
  }),
  response: createdSchema,
  status: 201,
});

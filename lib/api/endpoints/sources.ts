import { z } from "zod";
import { endpoint, userText } from "../endpoint";
import { snapshotSchema } from "./snapshots";

const count = z.number().int();

// Names go in the body or the query, since `oc login` puts slashes in them.
const sourceName = userText(2000);

const sourceSchema = z.object({
  name: z.string(),
  server: z.string(),
  configured: z.boolean(),
  stale: z.boolean(),
  queued: z.boolean(),
  nextPullAt: z.string(),
  progress: z
    .object({
      phase: z.enum(["connecting", "waiting", "reading", "analysing"]),
      silent: z.boolean().optional(),
      kind: z.string().optional(),
      kindsRead: count.optional(),
      kinds: count.optional(),
      objects: count.optional(),
    })
    .nullable(),
  failures: count,
  error: z.object({ code: z.string(), message: z.string(), at: z.string() }).nullable(),
  lastSuccess: z
    .object({
      capturedAt: z.string(),
      seconds: z.number(),
      objects: count,
      hostedClusters: count,
      forbidden: z.array(z.string()),
      unreadable: z.array(z.string()),
    })
    .nullable(),
  snapshot: snapshotSchema.pick({ id: true, summary: true }).nullable(),
  host: z.string().nullable(),
});

export type SourceInfo = z.output<typeof sourceSchema>;

export const listSources = endpoint({
  method: "GET",
  path: "/api/v1/sources",
  summary: "Each live cluster's state, progress and last error",
  access: "reader",
  response: z.object({ items: z.array(sourceSchema) }),
});

export const pullNow = endpoint({
  method: "POST",
  path: "/api/v1/sources/pull",
  summary: "Pull the configured source of this name ahead of its schedule, or all of them if none is named",
  access: "editor",
  action: "pull",
  body: z.strictObject({ name: sourceName.optional() }),
  response: z.object({ queued: z.array(z.string()) }),
  status: 202,
});

export const removeSource = endpoint({
  method: "DELETE",
  path: "/api/v1/sources",
  summary:
    "Take a source that is no longer configured off the list, and retire its clusters. Its snapshots stay.",
  access: "editor",
  query: z.object({ name: sourceName }),
  response: z.object({ name: z.string(), retired: z.array(z.string()).describe("Their keys") }),
});

const names = z.array(z.string());

export const getFreshness = endpoint({
  method: "GET",
  path: "/api/v1/fleet/freshness",
  summary: "What is stale or missing in the latest fleet, or was in the frozen one that `snapshot` names",
  access: "reader",
  query: z.object({ snapshot: userText(100).default("latest") }),
  response: z.object({
    staleClusters: names.describe("Their keys"),
    staleSources: names.describe("The sources of those clusters"),
    staleGuests: names.describe(
      "Sources that are part of another's pulls, and whose last pull failed or is overdue",
    ),
    neverPulled: names.describe("Sources of which no pull has succeeded, and so no cluster is known"),
  }),
});

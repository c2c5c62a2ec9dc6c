import { z } from "zod";
import { maskSecrets } from "@/lib/capture/secrets";
import { endpoint, userText } from "../endpoint";
import { fleetClusterSchema as cluster } from "../fleet-schema";

const params = z.object({ key: userText(200) });
const note = userText(500).trim().overwrite(maskSecrets).optional();
const name = userText(2000);
const changed = z.object({ keys: z.array(z.string()).describe("The clusters that it was done to") });
const count = z.number().int();

const decided = { at: z.string(), by: z.string().nullable() };

export const getStanding = endpoint({
  method: "GET",
  path: "/api/v1/clusters/:key/standing",
  summary:
    "A cluster that is in the fleet or was, with its retirement and the clusters that are or may be the same",
  access: "reader",
  params,
  response: z.object({
    cluster,
    retirement: z.object({ ...decided, note: z.string().nullable(), returned: z.boolean() }).nullable(),
    same: z
      .array(z.object({ cluster, ...decided }))
      .describe("`by` is null if their nodes' names joined them"),
    similar: z.array(z.object({ cluster, nodes: count.describe("How many node names they share") })),
  }),
});

export type Standing = z.output<typeof getStanding.response>;

export const retireCluster = endpoint({
  method: "POST",
  path: "/api/v1/clusters/:key/retirement",
  summary: "Take a cluster that is not being pulled out of the fleet, until a later pull or upload has it",
  access: "editor",
  action: "retire",
  params,
  body: z.strictObject({ note }),
  response: changed,
});

export const restoreCluster = endpoint({
  method: "DELETE",
  path: "/api/v1/clusters/:key/retirement",
  summary: "Put a retired cluster back in the fleet",
  access: "editor",
  action: "restore",
  params,
  response: changed,
});

export const mergeClusters = endpoint({
  method: "POST",
  path: "/api/v1/clusters/:key/same",
  summary: "Say that this cluster and the one with the key `as` are the same. The fleet shows one of them.",
  access: "editor",
  action: "merge",
  params,
  body: z.strictObject({ as: userText(200) }),
  response: changed,
});

export const separateCluster = endpoint({
  method: "DELETE",
  path: "/api/v1/clusters/:key/same",
  summary: "Say that this cluster is not the same as those that it was merged with",
  access: "editor",
  action: "separate",
  params,
  response: changed,
});

export const retireSource = endpoint({
  method: "POST",
  path: "/api/v1/sources/retirement",
  summary: "Retire every cluster that the fleet takes from a source which is failing or gone",
  access: "editor",
  action: "retire",
  body: z.strictObject({ name, note }),
  response: changed,
});

export const restoreSource = endpoint({
  method: "DELETE",
  path: "/api/v1/sources/retirement",
  summary: "Put a source's retired clusters back in the fleet",
  access: "editor",
  action: "restore",
  query: z.object({ name }),
  response: changed,
});

export const listQuietSources = endpoint({
  method: "GET",
  path: "/api/v1/sources/retirement",
  summary: "The sources, listed or removed, that have retired clusters or whose clusters can be retired",
  access: "reader",
  response: z.object({
    items: z.array(
      z.object({
        name: z.string(),
        stale: count.describe("How many clusters retiring it would take out of the fleet"),
        retired: count,
      }),
    ),
  }),
});

import { z } from "zod";
import type { Comparison } from "@/lib/report/compare";
import type { TimelineEntry } from "@/lib/report/timeline";
import { endpoint, userText } from "../endpoint";
import { fleetClusterSchema } from "../fleet-schema";

export const getTimeline = endpoint({
  method: "GET",
  path: "/api/v1/clusters/:key",
  summary:
    "A cluster's latest state, null if it has left the fleet, and what changed in each snapshot, the newest first",
  access: "reader",
  params: z.object({ key: userText(200) }),
  response: z.object({
    cluster: fleetClusterSchema.nullable(),
    entries: z.array(z.custom<TimelineEntry>()),
  }),
});

export const compareSnapshots = endpoint({
  method: "GET",
  path: "/api/v1/compare",
  summary:
    "Two snapshots' findings (new, fixed, no longer collected, unchanged), then versions, hashes and pool membership",
  access: "reader",
  query: z.object({ from: userText(100), to: userText(100), cluster: userText(200).optional() }),
  response: z.custom<Comparison>(),
});

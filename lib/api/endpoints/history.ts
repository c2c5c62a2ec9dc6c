import { z } from "zod";
import { endpoint, userText } from "../endpoint";
import { fleetClusterSchema } from "../fleet-schema";
import { comparisonSchema, timelineEntrySchema } from "../history-schema";

export const getTimeline = endpoint({
  method: "GET",
  path: "/api/v1/clusters/:key",
  summary:
    "A cluster's latest state, null if it has left the fleet, and what changed in each snapshot, the newest first",
  access: "reader",
  params: z.object({ key: userText(200) }),
  response: z.object({
    cluster: fleetClusterSchema.nullable(),
    entries: z.array(timelineEntrySchema),
  }),
});

export const compareSnapshots = endpoint({
  method: "GET",
  path: "/api/v1/compare",
  summary:
    "Two snapshots' findings (new, fixed, no longer collected, unchanged), then versions, hashes and pool membership",
  access: "reader",
  query: z.object({ from: userText(100), to: userText(100), cluster: userText(200).optional() }),
  response: comparisonSchema,
});

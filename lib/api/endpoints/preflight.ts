import { z } from "zod";
import { endpoint, userText } from "../endpoint";
import { preflightSchema } from "../preflight-schema";
import { snapshotParams } from "./snapshots";

const ref = userText(100).trim().min(1).optional();

export const preflightQuery = z.object({ operator: ref, release: ref, builds: ref });

export const getPreflight = endpoint({
  method: "GET",
  path: "/api/v1/snapshots/:id/preflight",
  summary:
    "Which hosted clusters another `operator` tag or commit, or control plane `release`, would break. `builds` repeats an earlier result's `analysedWith.builds`.",
  access: "reader",
  params: snapshotParams,
  query: preflightQuery,
  response: preflightSchema,
});

export const getPreflightCsv = endpoint({
  method: "GET",
  path: "/api/v1/snapshots/:id/preflight.csv",
  summary: "The same prediction, with a row for each hosted cluster",
  access: "reader",
  params: snapshotParams,
  query: preflightQuery,
  response: "text/csv",
});

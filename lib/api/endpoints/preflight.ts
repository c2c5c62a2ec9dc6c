import { z } from "zod";
import type { Preflight } from "@/lib/hashes/preflight";
import { buildFileSchema } from "@/lib/mcs-hash/build-file";
import { endpoint, userText } from "../endpoint";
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
  response: z.custom<Preflight>(),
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

export const listBuildFiles = endpoint({
  method: "GET",
  path: "/api/v1/builds",
  summary: "The build files that this server has beside its bundled builds",
  access: "reader",
  response: z.object({ files: z.array(buildFileSchema) }),
});

export const addBuildFile = endpoint({
  method: "POST",
  path: "/api/v1/builds",
  summary: "Keep a file from `skewscope builds add`",
  access: "editor",
  body: buildFileSchema,
  response: z.object({ added: z.array(z.string()) }),
  status: 201,
});

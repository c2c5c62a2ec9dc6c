import { z } from "zod";
import { buildFileSchema } from "@/lib/mcs-hash/build-file";
import { endpoint, userText } from "../endpoint";

const addedFileSchema = z.object({
  /** Null for a file from --builds, which cannot be removed here. */
  digest: z.string().nullable(),
  file: buildFileSchema,
});

export const listBuildFiles = endpoint({
  method: "GET",
  path: "/api/v1/builds",
  summary: "The build files that this server has beside its bundled builds",
  access: "reader",
  response: z.object({ files: z.array(addedFileSchema) }),
});

export const addBuildFile = endpoint({
  method: "POST",
  path: "/api/v1/builds",
  summary: "Keep a file from `skewscope builds add`",
  access: "editor",
  body: buildFileSchema,
  response: z.object({ digest: z.string(), added: z.array(z.string()) }),
  status: 201,
});

export const removeBuildFile = endpoint({
  method: "DELETE",
  path: "/api/v1/builds/:digest",
  summary:
    "Remove an added build file. Preflight links that were made with it are predicted again without it.",
  access: "editor",
  params: z.object({ digest: userText(100) }),
  response: z.object({ digest: z.string() }),
});

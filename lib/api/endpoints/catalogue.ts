import { z } from "zod";
import { catalogueFileSchema, releaseFactSchema } from "@/lib/release/catalogue";
import { endpoint, pageQuery, userText } from "../endpoint";

export const MAX_FACTS_PER_PAGE = 2000;

const addedFileSchema = z.object({
  /** Null for a file from --catalogue, which cannot be removed here. */
  digest: z.string().nullable(),
  facts: z.array(releaseFactSchema),
});

export type AddedFile = z.output<typeof addedFileSchema>;

export const getCatalogue = endpoint({
  method: "GET",
  path: "/api/v1/catalogue",
  summary:
    "A page of release facts with their sources, the newest release first, and the files that were added",
  access: "reader",
  query: z.object({ q: userText(300).default(""), ...pageQuery(50, MAX_FACTS_PER_PAGE) }),
  response: z.object({
    version: z.string(),
    date: z.string(),
    total: z.number().int(),
    items: z.array(releaseFactSchema),
    added: z.array(addedFileSchema),
  }),
});

export const addToCatalogue = endpoint({
  method: "POST",
  path: "/api/v1/catalogue/files",
  summary: "Add release facts, as `skewscope catalogue add` writes them",
  access: "editor",
  body: catalogueFileSchema,
  response: z.object({ digest: z.string() }),
  status: 201,
});

export const removeFromCatalogue = endpoint({
  method: "DELETE",
  path: "/api/v1/catalogue/files/:digest",
  summary: "Remove the release facts that were added together",
  access: "editor",
  params: z.object({ digest: userText(100) }),
  response: z.object({ digest: z.string() }),
});

import { ApiError } from "@/lib/api/endpoint";
import * as api from "@/lib/api/endpoints/catalogue";
import { addFacts, bundledCatalogue } from "@/lib/release/catalogue";
import { searchFacts } from "@/lib/release/describe";
import { addKnowledgeFile, digestOfFile, removeKnowledgeFile } from "@/lib/store/knowledge-files";
import { route } from "../route";
import { knowledgeFilesOf } from "../services";

export const catalogueRoutes = [
  route(api.getCatalogue, async ({ query: { q, offset, limit } }, services) => {
    const files = (await knowledgeFilesOf(services)).catalogue;
    const { version, date, added, bundled } = addFacts(bundledCatalogue, files);
    const found = searchFacts([...added, ...bundled], q);
    return {
      version,
      date,
      total: found.length,
      items: found.slice(offset, offset + limit),
      added: files.map((file) => ({
        digest: services.configuredFiles.catalogue.includes(file) ? null : digestOfFile(file),
        facts: file.facts,
      })),
    };
  }),

  route(api.addToCatalogue, async ({ body }, { db }) => {
    await addKnowledgeFile(db, "catalogue", body);
    return { digest: digestOfFile(body) };
  }),

  route(api.removeFromCatalogue, async ({ params: { digest } }, { db }) => {
    if (await removeKnowledgeFile(db, "catalogue", digest)) return { digest };
    throw new ApiError(404, "not_found", "No added release facts have this digest.");
  }),
];

import { ApiError } from "@/lib/api/endpoint";
import * as api from "@/lib/api/endpoints/builds";
import { addKnowledgeFile, digestOfFile, removeKnowledgeFile } from "@/lib/store/knowledge-files";
import { route } from "../route";
import { knowledgeFilesOf } from "../services";

export const buildRoutes = [
  route(api.listBuildFiles, async (_, services) => ({
    files: (await knowledgeFilesOf(services)).builds.map((file) => ({
      digest: services.configuredFiles.builds.includes(file) ? null : digestOfFile(file),
      file,
    })),
  })),

  route(api.addBuildFile, async ({ body }, { db }) => {
    await addKnowledgeFile(db, "builds", body);
    return { digest: digestOfFile(body), added: body.builds.map(({ id }) => id) };
  }),

  route(api.removeBuildFile, async ({ params: { digest } }, { db }) => {
    if (await removeKnowledgeFile(db, "builds", digest)) return { digest };
    throw new ApiError(404, "not_found", "No added build file has this digest.");
  }),
];

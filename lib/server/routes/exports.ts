import { ApiError } from "@/lib/api/endpoint";
import * as api from "@/lib/api/endpoints/exports";
import { loadCaptures } from "@/lib/store/snapshots";
import { route } from "../route";
import { reportAs, requireSnapshot } from "./snapshots";

/** The file is named by the id alone, so that no cluster's text reaches a header. */
function download(body: string | Uint8Array, type: string, id: string, extension: string): Response {
  const disposition = `attachment; filename="skewscope-${id.slice(0, 8)}.${extension}"`;
  return new Response(body as BodyInit, {
    headers: { "content-type": type, "content-disposition": disposition },
  });
}

export const exportRoutes = [
  route(api.getShareText, async ({ params, query, origin }, services) => {
    const snapshot = await requireSnapshot(services, params.id);
    const link = `${origin}/s/${snapshot.id}${query.as === "current" ? "?as=current" : ""}`;
    return services.analysts.run("shareText", { report: await reportAs(services, snapshot, query.as), link });
  }),

  route(api.getHtmlReport, async ({ params, query }, services) => {
    const snapshot = await requireSnapshot(services, params.id);
    const { id, title, note } = snapshot;
    const page = await services.analysts.run("htmlReport", {
      report: await reportAs(services, snapshot, query.as),
      title,
      note,
    });
    return download(page, "text/html; charset=utf-8", id, "html");
  }),

  route(api.getCaptureFile, async ({ params }, services) => {
    const { id, kind, source } = await requireSnapshot(services, params.id);
    if (kind === "shared") {
      throw new ApiError(
        400,
        "bad_request",
        "A frozen fleet is made of unrelated Captures, which one file would join. Download a cluster's own snapshot.",
      );
    }
    const file = await services.analysts.run("captureFile", {
      captures: await loadCaptures(services.db, id),
      name: source,
    });
    return download(file, "application/gzip", id, "capture.json.gz");
  }),
];

import * as api from "@/lib/api/endpoints/changes";
import { loadChanges } from "@/lib/history/changes";
import { changesForSlack, changesInMarkdown, changesPath, MOST_LISTED } from "@/lib/report/render-changes";
import { periodOf } from "@/lib/server/http/period";
import { route } from "@/lib/server/http/route";

export const GET = route(api.getChangesText, async ({ query, origin }, { db }) => {
  const changes = await loadChanges(db, periodOf(query), MOST_LISTED);
  const link = origin + changesPath(changes);
  return { slack: changesForSlack(changes, link), markdown: changesInMarkdown(changes, link) };
});

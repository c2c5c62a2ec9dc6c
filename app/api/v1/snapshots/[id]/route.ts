import { ApiError } from "@/lib/api/endpoint";
import * as api from "@/lib/api/endpoints/snapshots";
import { deleteSnapshot } from "@/lib/history/snapshots";
import { isSameAnalysis } from "@/lib/report/analyse";
import { currentAnalysedWith } from "@/lib/server/analysis/inputs";
import { route } from "@/lib/server/http/route";
import { requireSnapshot } from "@/lib/server/http/snapshots";
import { expiryOf } from "@/lib/server/jobs/expiry";
import * as store from "@/lib/store/snapshots";

export const GET = route(api.getSnapshot, async ({ params, origin }, services) => {
  const snapshot = await requireSnapshot(services, params.id);
  const current = await currentAnalysedWith(services);
  const analysedWithCurrent = !snapshot.summary || isSameAnalysis(snapshot.summary.analysedWith, current);
  return {
    ...snapshot,
    url: `${origin}/s/${snapshot.id}`,
    analysedWithCurrent,
    expiresAt: expiryOf(snapshot, services.settings),
  };
});

export const PATCH = route(
  api.annotateSnapshot,
  async ({ params, body: { expected, ...changes } }, services) => {
    const isSaved = await store.annotateSnapshot(services.db, params.id, changes, expected);
    const snapshot = await requireSnapshot(services, params.id);
    if (isSaved) return snapshot;
    throw new ApiError(
      409,
      "edited_meanwhile",
      "Someone else has changed the title or note meanwhile. Nothing was saved.",
    );
  },
);

export const DELETE = route(api.deleteSnapshot, async ({ params }, services) => {
  const { id } = await requireSnapshot(services, params.id);
  await deleteSnapshot(services.db, id);
  return { id };
});

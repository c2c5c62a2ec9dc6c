import { ApiError } from "@/lib/api/endpoint";
import * as api from "@/lib/api/endpoints/snapshots";
import { analyseSnapshot } from "@/lib/server/analysis/reports";
import { route } from "@/lib/server/http/route";
import { commitSnapshot, requireSnapshot } from "@/lib/server/http/snapshots";
import { takeUpload } from "@/lib/server/http/uploads";
import * as store from "@/lib/store/snapshots";

export const GET = route(api.listSnapshots, async ({ query: { kind, ...page } }, { db }) => {
  const { total, items } = await store.listSnapshots(db, {
    kinds: kind ? [kind] : ["upload", "demo", "shared"],
    ...page,
  });
  return { total, items: items as api.SnapshotInfo[] };
});

export const POST = route(api.createSnapshot, async ({ query, incoming, origin }, services) => {
  const base = query.base === undefined ? undefined : await requireSnapshot(services, query.base);
  if (base?.kind === "shared")
    throw new ApiError(
      400,
      "bad_request",
      "Files cannot be added to a frozen fleet. Upload them by themselves.",
    );
  const earlier = base ? await store.loadCaptures(services.db, base.id) : [];
  const options = { name: query.name, isAddition: base !== undefined };
  return takeUpload(services, incoming, options, async (capture) => {
    // The new snapshot can only take the place of clusters that are in the fleet already.
    if (base?.status === "processing") await analyseSnapshot(services, base.id);
    return commitSnapshot(services, origin, {
      kind: base?.kind === "demo" ? "demo" : "upload",
      source: base ? `${base.source} + ${query.name}` : query.name,
      title: base?.title,
      note: base?.note,
      captures: [...earlier, capture],
    });
  });
});

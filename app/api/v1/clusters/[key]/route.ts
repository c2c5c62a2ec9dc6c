import { ApiError } from "@/lib/api/endpoint";
import * as api from "@/lib/api/endpoints/history";
import { findCluster } from "@/lib/history/clusters";
import { markWithdrawn } from "@/lib/history/finding-ends";
import { timelineOf } from "@/lib/report/timeline";
import { route } from "@/lib/server/http/route";
import { loadRows } from "@/lib/store/fleet/former";
import { loadHistories } from "@/lib/store/fleet/sightings";
import { LATEST } from "@/lib/store/fleet/tables";

export const GET = route(api.getTimeline, async ({ params: { key } }, { db }) => {
  const sightings = (await loadHistories(db, [key])).get(key) ?? [];
  // One that left is still known after its pulls have expired.
  if (sightings.length === 0 && (await loadRows(db, [key])).length === 0)
    throw new ApiError(404, "not_found", "No upload or pull on this server has that cluster.");
  const moments = sightings.map(({ snapshotId, seenAt, live, state }) => ({
    snapshotId,
    capturedAt: seenAt || null,
    live,
    state,
  }));
  const entries = timelineOf(moments.reverse());
  const times = new Map(moments.map(({ snapshotId, capturedAt }) => [snapshotId, capturedAt]));
  await markWithdrawn(
    db,
    entries.map(({ findings, previousId }) => ({ findings, earlierAt: times.get(previousId ?? "") })),
  );
  return { cluster: (await findCluster(db, LATEST, key)) ?? null, entries };
});

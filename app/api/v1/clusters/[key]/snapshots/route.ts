import { ApiError } from "@/lib/api/endpoint";
import * as api from "@/lib/api/endpoints/changes";
import { endOf } from "@/lib/server/http/period";
import { route } from "@/lib/server/http/route";
import { loadLastVersions } from "@/lib/store/fleet/cluster-versions";
import { loadHistories } from "@/lib/store/fleet/sightings";

export const GET = route(
  api.listClusterSnapshots,
  async ({ params: { key }, query: { at, limit } }, { db }) => {
    const sightings = (await loadHistories(db, [key])).get(key)?.filter(({ state }) => state) ?? [];
    if (sightings.length === 0)
      throw new ApiError(404, "not_found", "No upload or pull on this server has that cluster.");
    const time = endOf(at);
    const later = sightings.filter(({ seenAt }) => seenAt > time).length;
    const start = Math.max(0, Math.min(later - Math.floor(limit / 2), sightings.length - limit));
    return {
      total: sightings.length,
      name: (await loadLastVersions(db, [key])).get(key)?.name ?? null,
      current: sightings[later]?.snapshotId ?? null,
      items: sightings
        .slice(start, start + limit)
        .map(({ snapshotId, seenAt, live }) => ({ id: snapshotId, capturedAt: seenAt || null, live })),
    };
  },
);

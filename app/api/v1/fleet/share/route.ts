import { ApiError } from "@/lib/api/endpoint";
import * as api from "@/lib/api/endpoints/fleet";
import { loadOverview } from "@/lib/history/overview";
import { revisionOf } from "@/lib/history/revision";
import { shareFleet } from "@/lib/history/snapshots";
import { rankFleet } from "@/lib/server/analysis/refresh";
import { analyseSnapshot } from "@/lib/server/analysis/reports";
import { route } from "@/lib/server/http/route";
import { LATEST } from "@/lib/store/fleet/tables";

export const POST = route(api.shareFleet, async ({ origin, query: { revision } }, services) => {
  if ((await loadOverview(services.db, LATEST)).total === 0)
    throw new ApiError(409, "empty_fleet", "The fleet has no cluster yet, so there is nothing to share.");
  // Its report is made by today's rules, so its table must be too.
  await rankFleet(services, LATEST);
  const id = await shareFleet(services.db, async (db) => {
    if (revision === undefined || revision === (await revisionOf(db, await loadOverview(db, LATEST)))) return;
    throw new ApiError(
      409,
      "fleet_changed",
      "The fleet has changed since that revision, so nothing was frozen.",
    );
  });
  void analyseSnapshot(services, id);
  return { id, url: `${origin}/s/${id}` };
});

import * as api from "@/lib/api/endpoints/fleet";
import { searchClusters } from "@/lib/history/clusters";
import { route } from "@/lib/server/http/route";
import { requireScope } from "@/lib/server/http/snapshots";

export const GET = route(api.searchFleet, async ({ query }, services) =>
  searchClusters(
    services.db,
    await requireScope(services, query.snapshot),
    query.q,
    query.limit,
    query.former === "too",
  ),
);

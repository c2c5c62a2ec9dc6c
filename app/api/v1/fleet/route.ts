import * as api from "@/lib/api/endpoints/fleet";
import { loadOverview } from "@/lib/history/overview";
import { revisionOf } from "@/lib/history/revision";
import { listOutdated, refreshBriefly } from "@/lib/server/analysis/refresh";
import { route } from "@/lib/server/http/route";
import { requireScope } from "@/lib/server/http/snapshots";
import { LATEST } from "@/lib/store/fleet/tables";

export const GET = route(api.getOverview, async ({ query }, services) => {
  const scope = await requireScope(services, query.snapshot);
  const overview = await loadOverview(services.db, scope);
  if (scope !== LATEST) return overview;
  const outdated = (await listOutdated(services, scope)).length;
  const revision = await revisionOf(services.db, overview);
  if (outdated === 0) return { ...overview, revision };
  void refreshBriefly(services);
  return { ...overview, revision, outdated };
});

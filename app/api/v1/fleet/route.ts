import * as api from "@/lib/api/endpoints/fleet";
import { loadOverview } from "@/lib/history/overview";
import { revisionOf } from "@/lib/history/revision";
import { listOutdated, refreshBriefly } from "@/lib/server/analysis/refresh";
import { route } from "@/lib/server/http/route";
import { requireScope } from "@/lib/server/http/snapshots";
import { countFormer } from "@/lib/store/fleet/former";
import { LATEST } from "@/lib/store/fleet/tables";

export const GET = route(api.getOverview, async ({ query }, services) => {
  const scope = await requireScope(services, query.snapshot);
  const overview = await loadOverview(services.db, scope);
  if (scope !== LATEST) return overview;
  const outdated = (await listOutdated(services, scope)).length;
  const revision = await revisionOf(services.db, overview);
  const former = (await countFormer(services.db)).reduce((sum, { count }) => sum + count, 0) || undefined;
  if (outdated === 0) return { ...overview, revision, former };
  void refreshBriefly(services);
  return { ...overview, revision, former, outdated };
});

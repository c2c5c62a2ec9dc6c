import * as api from "@/lib/api/endpoints/history";
import { markWithdrawn } from "@/lib/history/finding-ends";
import { byOutcome } from "@/lib/report/compare";
import { route } from "@/lib/server/http/route";
import { firstReport, requireSnapshot } from "@/lib/server/http/snapshots";

export const GET = route(api.compareSnapshots, async ({ query: { from, to, cluster } }, services) => {
  const loadFirstReport = async (id: string): Promise<Uint8Array> =>
    firstReport(services, await requireSnapshot(services, id));
  const comparison = await services.analysts.run("compare", {
    earlier: await loadFirstReport(from),
    later: await loadFirstReport(to),
    cluster,
  });
  const { findings } = comparison;
  await markWithdrawn(services.db, [
    { findings, earlierAt: (await requireSnapshot(services, from)).capturedAt },
  ]);
  return { ...comparison, findings: findings.sort(byOutcome) };
});

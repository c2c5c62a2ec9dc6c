import { SEVERITIES } from "@/lib/cluster/check";
import { groupBy } from "@/lib/cluster/group-by";
import { type FleetOverview, URGENCIES } from "@/lib/report/fleet";
import { trendOf } from "@/lib/report/trend";
import { countAcknowledged, countOldWithFindings, loadSpans, tallyFleet } from "@/lib/store/fleet/counts";
import { timeOfFleet } from "@/lib/store/fleet/filters";
import type { Database } from "@/lib/store/tables";
import { loadStaleness } from "./stale";

const sum = (rows: { count: number }[]): number => rows.reduce((total, row) => total + row.count, 0);

export async function loadOverview(db: Database, scope: string): Promise<FleetOverview> {
  const { spread, sources, checks } = await tallyFleet(db, scope);
  const { isSourceStale } = await loadStaleness(db, scope);
  const time = await timeOfFleet(db, scope);
  const capturedAt =
    sources
      .map(({ newest }) => newest)
      .sort()
      .at(-1) || null;
  const byVersion = groupBy(spread, (row) => (row.version_order === null ? null : row.version));
  return {
    total: sum(spread),
    urgencies: Object.fromEntries(
      URGENCIES.map((urgency, index) => [urgency, sum(spread.filter((row) => row.urgency === index))]),
    ) as FleetOverview["urgencies"],
    acknowledged: await countAcknowledged(db, scope),
    oldWithFindings: await countOldWithFindings(db, scope, time),
    versions: [...byVersion].flatMap(([version, rows]) =>
      version === null
        ? []
        : {
            version,
            clusters: sum(rows),
            withFindings: sum(rows.filter((row) => row.urgency < SEVERITIES.length)),
          },
    ),
    checks,
    sources: sources
      .filter(({ live }) => live === 1)
      .map((row) => ({ name: row.source, clusters: row.count, stale: isSourceStale(row) })),
    capturedAt,
    trend: trendOf(await loadSpans(db, scope, time), capturedAt),
  };
}

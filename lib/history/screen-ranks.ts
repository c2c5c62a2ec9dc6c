// Which clusters each fleet-wide screen lists, and in what order. Another release may have other screens and checks,
// and added facts change findings, so a cluster's rows hold only for the rules that made them.
import { SCREENS } from "@/lib/cluster/check";
import { groupBy } from "@/lib/cluster/group-by";
import { type ClusterWithState, statesOf } from "@/lib/report/cluster-state";
import type { Drawings } from "@/lib/report/drawings";
import { rankOf } from "@/lib/report/ranks";
import type { Report } from "@/lib/report/report";
import { screenOf } from "@/lib/report/views";
import { changeFleet } from "@/lib/store/fleet/lock";
import { listUnranked, type Ranking, replaceRanks, type ScreenRanks } from "@/lib/store/fleet/screen-ranks";
import { LATEST } from "@/lib/store/fleet/tables";
import { packDrawing } from "@/lib/store/packing";
import type { Database } from "@/lib/store/tables";
import { restateFleet } from "./latest";
import { rulesOf } from "./rules";
import type { ClusterSummary } from "./summaries";

/** With `clusters`, it also renews the latest fleet's table. */
export type Reanalysis = Ranking & { clusters?: ClusterSummary[] };

function ranksOf({ cluster, state }: ClusterWithState, drawn: Drawings): ScreenRanks {
  return SCREENS.flatMap((screen) => {
    const worst = state.findings.find(({ check }) => screenOf(check) === screen);
    const isUnchecked = state.undecided.some((check) => screenOf(check) === screen);
    const drawing = drawn[screen];
    const standing = worst?.severity ?? (drawing?.item ? "drawn" : isUnchecked && "unchecked");
    if (!standing) return [];
    return { screen, rank: rankOf(screen, cluster, standing), drawing: drawing && packDrawing(drawing) };
  });
}

export function rankClusters(report: Report, drawingsOf: (key: string) => Drawings): Ranking {
  return {
    version: rulesOf(report.analysedWith),
    ranks: new Map(
      statesOf(report).map((each) => [each.cluster.key, ranksOf(each, drawingsOf(each.cluster.key))]),
    ),
  };
}

/**
 * Ranks the clusters that `version` has not, one snapshot at a time, and tells whether there were any. What was done
 * before a failure is kept. A frozen fleet's table never changes: only its tabs use today's rules.
 */
export async function updateRanks(
  db: Database,
  scope: string,
  version: string,
  rank: (part: string, keys: string[]) => Promise<Reanalysis>,
): Promise<boolean> {
  const parts = groupBy(await listUnranked(db, scope, version), (each) => each.part);
  for (const [part, clusters] of parts) {
    const keys = clusters.map(({ key }) => key);
    const made = await rank(part, keys);
    // A cluster that this version no longer finds in the Captures gets no rank, and is not tried again.
    const ranks = new Map(keys.map((key) => [key, made.ranks.get(key) ?? []]));
    const summaries = made.clusters?.filter(({ key }) => ranks.has(key));
    await changeFleet(db, async (transaction) => {
      if (scope === LATEST && summaries) await restateFleet(transaction, part, summaries);
      await replaceRanks(transaction, scope, part, { version, ranks });
    });
  }
  return parts.size > 0;
}

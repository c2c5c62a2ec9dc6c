// What was decided about a cluster or a source, and what could be, as their pages show it.
import { groupBy } from "@/lib/cluster/group-by";
import type { FleetCluster } from "@/lib/report/fleet";
import { loadRetirements, loadSameClusters } from "@/lib/store/fleet/decisions";
import { filterOf } from "@/lib/store/fleet/filters";
import { countFormer, loadRows } from "@/lib/store/fleet/former";
import { listLikenesses } from "@/lib/store/fleet/lookalikes";
import { countOrigins } from "@/lib/store/fleet/node-groups";
import { FORMER, LATEST } from "@/lib/store/fleet/tables";
import type { Database } from "@/lib/store/tables";
import { findCluster } from "./clusters";
import { groupOf } from "./duplicates";
import { loadStaleness } from "./stale";

const MOST_SIMILAR = 5;
const MOST_SAME = 50;

interface Decided {
  at: string;
  by: string | null;
}

interface Standing {
  cluster: FleetCluster;
  retirement: (Decided & { note: string | null; returned: boolean }) | null;
  same: (Decided & { cluster: FleetCluster })[];
  similar: { cluster: FleetCluster; nodes: number }[];
}

async function withClusters<T extends { key: string }>(
  db: Database,
  items: T[],
): Promise<(Omit<T, "key"> & { cluster: FleetCluster })[]> {
  const found = [];
  for (const { key, ...item } of items) {
    const cluster = (await findCluster(db, LATEST, key)) ?? (await findCluster(db, FORMER, key));
    if (cluster) found.push({ ...item, cluster });
  }
  return found;
}

/** Undefined unless the cluster is in the fleet or was. */
export async function loadStanding(db: Database, key: string): Promise<Standing | undefined> {
  const [[row], [own]] = [await loadRows(db, [key]), await withClusters(db, [{ key }])];
  if (!row || !own) return undefined;
  const retired = (await loadRetirements(db, [key])).get(key);
  const groups = await loadSameClusters(db);
  const members = groupOf(key, [...groups.values()], groups).map((each) => each.cluster_key);
  // The one that stands for the others comes first.
  const same = (await loadRows(db, members))
    .filter(({ cluster_key }) => cluster_key !== key)
    .map(({ cluster_key, departure }) => {
      const decision = groups.get(departure === "merged" ? cluster_key : key);
      const [at, by] = [decision?.decided_at ?? "", decision?.decided_by ?? null];
      return { key: cluster_key, at, by, isMerged: departure === "merged" };
    })
    .sort((a, b) => Number(a.isMerged) - Number(b.isMerged) || b.at.localeCompare(a.at))
    .slice(0, MOST_SAME)
    .map(({ isMerged, ...each }) => each);
  const isApart = (other: string): boolean => members.includes(other) || groups.get(other)?.group_id === null;
  const similar =
    row.departure || groups.get(key)?.group_id === null ? [] : await listLikenesses(db, row, MOST_SIMILAR);
  return {
    cluster: own.cluster,
    retirement: retired
      ? {
          at: retired.decided_at,
          by: retired.decided_by,
          note: retired.note,
          returned: retired.status === "returned",
        }
      : null,
    same: await withClusters(db, same),
    similar: await withClusters(db, similar.filter((each) => !isApart(each.key)).slice(0, MOST_SIMILAR)),
  };
}

/** The sources with retired clusters, and those none of whose clusters is being pulled. */
export async function listQuietSources(
  db: Database,
): Promise<{ name: string; stale: number; retired: number }[]> {
  const { isStale } = await loadStaleness(db, LATEST);
  const shown = groupBy(
    await countOrigins(db, { scope: LATEST, filter: await filterOf(db, LATEST, { kind: "live" }) }),
    (each) => each.source,
  );
  const former = (await countFormer(db)).filter(
    ({ live, departure }) => live === 1 && departure === "retired",
  );
  const retired = new Map(former.map(({ source, count }) => [source, count]));
  return [...new Set([...shown.keys(), ...retired.keys()])].sort().flatMap((name) => {
    const origins = shown.get(name) ?? [];
    const stale = origins.every(isStale) ? origins.reduce((sum, { count }) => sum + count, 0) : 0;
    return stale > 0 || retired.has(name) ? { name, stale, retired: retired.get(name) ?? 0 } : [];
  });
}

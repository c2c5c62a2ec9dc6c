// Which uploads are one cluster under several keys, and which of those keys the fleet shows.
import { groupBy } from "@/lib/cluster/group-by";
import { NO_ID } from "@/lib/cluster/identity";
import type { ClusterDetails } from "@/lib/report/fleet";
import type { SameClustersTable } from "@/lib/store/fleet/decisions";
import type { Lookalike } from "@/lib/store/fleet/lookalikes";
import type { FleetClustersTable } from "@/lib/store/fleet/tables";
import { readsAll } from "./likeness";

/** By key. */
export type Groups = Map<string, SameClustersTable>;

export const hasId = (key: string): boolean => !key.startsWith(NO_ID);

/** An input that does not state its time is taken to be from when it was uploaded. */
function timeOf({ seen_at, arrived_at, details }: Lookalike): string {
  return seen_at && !(JSON.parse(details) as ClusterDetails).capturedAtIsEstimate ? seen_at : arrived_at;
}

function isLater(one: Lookalike, other: Lookalike): boolean {
  const [time, otherTime] = [timeOf(one), timeOf(other)];
  // Two estimates can be compared, but an estimate is only a lower bound against a stated time.
  const areEstimates = [one, other].every((row) => row.seen_at && timeOf(row) !== row.seen_at);
  if (areEstimates && one.seen_at !== other.seen_at) return one.seen_at > other.seen_at;
  return time === otherTime ? one.arrived_at > other.arrived_at : time > otherTime;
}

const addsFault = (one: Lookalike, other: Lookalike): boolean =>
  one.faults.some((fault) => !other.faults.includes(fault));

const isPulled = ({ live, departure }: FleetClustersTable): boolean => live === 1 && !departure;

const isOut = ({ departure }: Lookalike): boolean => departure === "left" || departure === "retired";

/** A pull, or else the later one, unless that holds less and has no finding of its own. */
function better(one: Lookalike, other: Lookalike): Lookalike {
  if (isPulled(one) !== isPulled(other)) return isPulled(one) ? one : other;
  const [later, earlier] = isLater(one, other) ? [one, other] : [other, one];
  // A cluster that is out of the fleet keeps its copies out too, but not what is uploaded of it afterwards.
  if (isOut(later)) return later;
  if (isOut(earlier)) return later.arrived_at > (earlier.departed_at ?? "") ? later : earlier;
  if (readsAll(later, earlier) || addsFault(later, earlier)) return later;
  return addsFault(earlier, later) || readsAll(earlier, later) ? earlier : later;
}

function hidesNothing(one: Lookalike, other: Lookalike): boolean {
  const [shown, hidden] = better(one, other) === one ? [one, other] : [other, one];
  return !addsFault(hidden, shown) || (isLater(shown, hidden) && readsAll(shown, hidden));
}

const inOrder = (rows: Lookalike[]): Lookalike[] =>
  rows.toSorted((a, b) => a.arrived_at.localeCompare(b.arrived_at));

/** The rows with the same key or group. */
export function groupOf<Row extends { cluster_key: string }>(
  key: string,
  rows: Row[],
  groups: Groups,
): Row[] {
  const id = groups.get(key)?.group_id;
  return rows.filter(
    ({ cluster_key }) => cluster_key === key || (id && groups.get(cluster_key)?.group_id === id),
  );
}

/** Why these cannot be one cluster, if they cannot. */
export function conflictOf(rows: FleetClustersTable[]): "different_ids" | "both_pulled" | undefined {
  if (rows.filter(({ cluster_key }) => hasId(cluster_key)).length > 1) return "different_ids";
  return rows.filter(isPulled).length > 1 ? "both_pulled" : undefined;
}

/** Puts two keys, with all that is grouped with either, in one group. Gives the rows that changed in `groups`. */
export function join(groups: Groups, keys: [string, string], by: string | null): SameClustersTable[] {
  const [kept, dropped] = keys.map((key) => groups.get(key)?.group_id);
  const decided_at = new Date().toISOString();
  const group_id = kept ?? `${keys[0]} ${decided_at}`;
  const changed = [
    ...(dropped ? [...groups.values()] : [])
      .filter((row) => row.group_id === dropped && !keys.includes(row.cluster_key))
      .map((row) => ({ ...row, group_id })),
    ...keys.map((cluster_key) => {
      const before = by === null && groups.get(cluster_key);
      return { cluster_key, decided_at, decided_by: by, ...before, group_id };
    }),
  ];
  for (const row of changed) groups.set(row.cluster_key, row);
  return changed;
}

/**
 * Groups the rows that have the same nodes, where that hides no finding which may still be open. Nodes that two
 * clusters are known to have, by their ids or an editor's word, show nothing.
 */
export function joinTwins(rows: Lookalike[], groups: Groups): SameClustersTable[] {
  const changed: Groups = new Map();
  const comparable = rows.filter(({ node_set, departure }) => node_set && departure !== "left");
  for (const twins of groupBy(inOrder(comparable), (row) => row.node_set).values()) {
    if (conflictOf(twins) || twins.some(({ cluster_key }) => groups.get(cluster_key)?.group_id === null))
      continue;
    let standing: Lookalike[] = [];
    for (let row of twins.filter(({ departure }) => departure !== "merged")) {
      const apart = [];
      for (const other of standing) {
        const keys: [string, string] = [other.cluster_key, row.cluster_key];
        const both = new Set(keys.flatMap((key) => groupOf(key, rows, groups)));
        if (!hidesNothing(row, other) || conflictOf([...both])) apart.push(other);
        else {
          if (!groupOf(keys[0], [row], groups).length)
            for (const each of join(groups, keys, null)) changed.set(each.cluster_key, each);
          row = better(row, other);
        }
      }
      standing = [...apart, row];
    }
  }
  return [...changed.values()];
}

/** The keys that another of their group stands for. */
export function chooseMerged(rows: Lookalike[], groups: Groups): Set<string> {
  const byGroup = groupBy(inOrder(rows), (row) => groups.get(row.cluster_key)?.group_id ?? null);
  byGroup.delete(null);
  const merged = [...byGroup.values()].flatMap((members) => {
    const shown = members.reduce(better);
    // What came after the decision, with a finding that nothing later has looked for, stays in sight.
    const isNews = (row: Lookalike): boolean =>
      row.arrived_at > (groups.get(row.cluster_key)?.decided_at ?? "") &&
      isLater(row, shown) &&
      addsFault(row, shown);
    return members.filter((row) => row !== shown && !isPulled(row) && !isOut(row) && !isNews(row));
  });
  return new Set(merged.map((row) => row.cluster_key));
}

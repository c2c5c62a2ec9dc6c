// The Versions screen sorted by a version column: pools in one order, whichever cluster each is in.
import { groupBy } from "@/lib/cluster/group-by";
import type { ViewItem } from "../views";
import type { ListedGroup } from "./groups";
import { compareValues } from "./verdict";

/** By the key of the screen's column. */
const FIELDS = {
  requested: "requested",
  reported: "reported",
  build: "rhcos",
  kernel: "kernel",
  kubelet: "kubelet",
  runtime: "runtime",
} as const;

type Column = keyof typeof FIELDS;
/** A dash before it makes it descending. */
export type PoolSort = Column | `-${Column}`;
export const POOL_SORTS = Object.keys(FIELDS).flatMap((key) => [key, `-${key}`]) as PoolSort[];

/** RHCOS 9.6 follows 418.94. */
const numbered = (field: string, value: string): string =>
  field === "rhcos" && !/^4\d/.test(value) ? `9999.${value}` : value;

export type SortedField = (typeof FIELDS)[Column];

export function fieldOfSort(sort: PoolSort): SortedField {
  return FIELDS[sort.replace("-", "") as Column];
}

/** The values of the sort's field, each once, in its order. */
export function sortValues(all: (string | null)[], sort: PoolSort): string[] {
  const field = fieldOfSort(sort);
  const kind = field === "requested" || field === "reported" ? "release" : field;
  const values = [...new Set(all.flatMap((value) => value ?? []))].sort((a, b) =>
    compareValues(kind, numbered(field, a), numbered(field, b)),
  );
  return sort.startsWith("-") ? values.reverse() : values;
}

/**
 * One group for each pool. A pool stands where its oldest node does or, in descending order, its newest.
 * Those with no value come last. Ties keep a source's clusters together.
 */
export function sortPools<Group extends ListedGroup>(groups: Group[], sort: PoolSort): Group[] {
  const field = fieldOfSort(sort);
  const values = sortValues(
    groups.map((group) => group[field]),
    sort,
  );
  const byValue = groupBy(groups, (group): string | null => group[field]);
  const tie = ({ cluster, row }: Group): string => [cluster.source, cluster.name, cluster.key, row].join(" ");
  const pools = new Map<string, Group>();
  for (const value of [...values, null]) {
    const tied = (byValue.get(value) ?? []).map((group) => [tie(group), group] as const);
    for (const [key, group] of tied.sort(([a], [b]) => Number(a > b) - Number(a < b)))
      if (!pools.has(key)) pools.set(key, group);
  }
  return [...pools.values()];
}

type Item = ViewItem<"versions">;

/** Each pool's cluster, with only that pool's rows and findings. A pool that is not drawn gives nothing. */
export function itemsOfPools(pools: { cluster: { key: string }; row: string }[], drawn: Item[]): Item[] {
  const byKey = new Map(drawn.map((item) => [item.cluster.key, item]));
  return pools.flatMap(({ cluster, row }): Item[] => {
    const item = byKey.get(cluster.key);
    const rows =
      item?.view.rows.filter(({ kind, name }) => (kind.endsWith("Pool") ? name : "") === row) ?? [];
    if (!item || rows.length === 0) return [];
    const findings = item.findings.filter(({ id }) => rows.some((each) => each.findingIds.includes(id)));
    return [{ ...item, findings, view: { ...item.view, rows } }];
  });
}

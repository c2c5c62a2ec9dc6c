import { type Finding, type Screen, type Unknown } from "@/lib/cluster/check";
import type { Cluster, ClusterSet } from "@/lib/cluster/cluster";
import { groupBy } from "@/lib/cluster/group-by";
import { numaView } from "@/lib/numa/view";
import { hasWorkloads, rolloutsView } from "@/lib/rollouts/view";
import { hasUpdates, updatesView } from "@/lib/updates/view";
import { versionsView } from "@/lib/versions/view";
import { CHECKS } from "./checks";
import { contained, type OnFailure, rethrow } from "./contain";
import { hasHashes, hashesTab } from "./hashes-tab";
import type { Knowledge } from "./knowledge";
import { type ListedGroup, listGroups, narrowGroups } from "./nodes/groups";
import { itemsOfPools, type PoolSort, sortPools } from "./nodes/pool-order";
import { countStates, ranksInState, rankOf } from "./ranks";
import type { Report, ReportCluster } from "./report";
import { linkedTo } from "./stories";

interface View<Drawn> {
  /** What the screen draws for one cluster: plain data, or null when there is nothing to draw. */
  draw(cluster: Cluster, knowledge: Knowledge, state?: string): Drawn | null;
  /** Whether `draw` would give anything. It is asked of every cluster, so give it where drawing is slow. */
  canDraw?(cluster: Cluster): boolean;
  /** Another screen's checks whose findings bear on what this one draws. */
  borrows?: string[];
}

const VIEWS = {
  versions: { draw: versionsView },
  updates: { draw: updatesView, canDraw: hasUpdates, borrows: ["pool-update-stuck"] },
  hashes: { draw: hashesTab, canDraw: hasHashes },
  numa: { draw: numaView },
  rollouts: { draw: rolloutsView, canDraw: hasWorkloads },
} satisfies Record<Screen, View<object>>;

export type ClusterHeading = Pick<
  ReportCluster,
  "key" | "name" | "namespace" | "role" | "version" | "capturedAt"
>;

export interface ViewItem<S extends Screen = Screen> {
  cluster: ClusterHeading;
  view: NonNullable<ReturnType<(typeof VIEWS)[S]["draw"]>>;
  /** The cluster's findings that belong to this screen. */
  findings: Finding[];
  /** Its findings of other screens that explain those, follow from them, or bear on what is drawn. */
  linked: Finding[];
}

export interface ViewPage<S extends Screen = Screen> {
  /** How many clusters there are on all pages. */
  total: number;
  items: ViewItem<S>[];
  /** What this screen's checks could not tell, with the clusters that it concerns. */
  unknowns: Unknown[];
  clusters: ClusterHeading[];
  /** On a screen that sorts by state: how many clusters are in each, whichever the query chose. */
  states?: Record<string, number>;
}

export interface ViewQuery {
  screen: Screen;
  /** A cluster's key. */
  cluster?: string;
  /** Part of the name of a cluster, a namespace, a pool or a node, of an id, or of a version or OS build. */
  q?: string;
  /** Only the clusters in this state. On the Versions screen it is a row's, which the fleet-wide views do not index. */
  state?: string;
  /** On the Versions screen: pages by pool, in this order across all clusters. */
  sort?: PoolSort;
  offset: number;
  limit: number;
}

const viewOf = (screen: Screen): View<ViewItem["view"]> => VIEWS[screen];

function hasView(
  screen: Screen,
  cluster: Cluster,
  knowledge: Knowledge,
  onFailure: OnFailure,
  state?: string,
): boolean {
  const { draw, canDraw } = viewOf(screen);
  const ask = (): boolean => (canDraw ? canDraw(cluster) : draw(cluster, knowledge, state) !== null);
  return contained(screen, cluster, onFailure, ask) ?? false;
}

export function headingOf({
  key,
  name,
  namespace,
  role,
  version,
  capturedAt,
}: ClusterHeading): ClusterHeading {
  return { key, name, namespace, role, version, capturedAt };
}

export function screenOf(check: string): Screen | undefined {
  return CHECKS.find(({ id }) => id === check)?.screen;
}

type Filters = Pick<ViewQuery, "cluster" | "q">;

function matches(cluster: Cluster, { cluster: key, q = "" }: Filters): boolean {
  const members = [...cluster.pools, ...cluster.nodes].map((each) => each.name);
  const names = [
    cluster.name,
    cluster.namespace,
    cluster.controlPlane?.namespace,
    cluster.clusterId,
    cluster.infraId,
    ...members,
    cluster.version,
    ...cluster.pools.map((pool) => pool.version),
    ...cluster.nodes.map((node) => node.info.osImage),
    ...cluster.nodes.map((node) => node.info.kernelVersion),
  ];
  const wanted = q.trim().toLowerCase();
  return (!key || cluster.key === key) && names.some((name) => name?.toLowerCase().includes(wanted));
}

/** The node groups that the filter's text finds. */
export function groupsFound(joined: ClusterSet, report: Report, filters: Filters): ListedGroup[] {
  const keys = new Set(joined.clusters.filter((cluster) => matches(cluster, filters)).map(({ key }) => key));
  return narrowGroups(
    listGroups(report).filter(({ cluster }) => keys.has(cluster.key)),
    filters.q?.trim() ?? "",
  );
}

export function viewPage(
  joined: ClusterSet,
  report: Report,
  knowledge: Knowledge,
  query: ViewQuery,
  onFailure = rethrow,
): ViewPage {
  const { screen, sort, offset, limit } = query;
  if (sort && screen === "versions") {
    const whole = { ...query, sort: undefined, offset: 0, limit: Infinity };
    const all = viewPage(joined, report, knowledge, whole, onFailure) as ViewPage<"versions">;
    const items = itemsOfPools(sortPools(groupsFound(joined, report, query), sort), all.items);
    return { ...all, total: items.length, items: items.slice(offset, offset + limit) };
  }
  const onScreen = ({ check }: { check: string }): boolean => screenOf(check) === screen;
  const findings = groupBy(report.findings, (finding) => finding.cluster);
  const ranks = new Map(
    report.clusters.map((cluster) => {
      const worst = findings.get(cluster.key)?.find(onScreen);
      return [cluster.key, rankOf(screen, cluster, worst?.severity ?? "drawn")];
    }),
  );
  const chosen = joined.clusters.filter((cluster) => matches(cluster, query));
  const drawable = chosen
    .filter((cluster) => hasView(screen, cluster, knowledge, onFailure, query.state))
    .map((cluster) => ({ cluster, rank: ranks.get(cluster.key) ?? 0, count: 1 }));
  const [lowest, highest] = ranksInState(screen, query.state) ?? [0, Infinity];
  const ranked = drawable
    .filter(({ rank }) => rank >= lowest && rank <= highest)
    .sort((a, b) => a.rank - b.rank);

  const { draw, borrows = [] } = viewOf(screen);
  const items = ranked.slice(offset, offset + limit).flatMap(({ cluster }): ViewItem[] => {
    const view = contained(screen, cluster, onFailure, () => draw(cluster, knowledge, query.state));
    const all = findings.get(cluster.key) ?? [];
    const own = all.filter(onScreen);
    const borrowed = all.filter(({ check }) => borrows.includes(check));
    const linked = [...borrowed, ...linkedTo([...own, ...borrowed], all)];
    return view ? [{ cluster: headingOf(cluster), view, findings: own, linked }] : [];
  });

  const keys = new Set(chosen.map((cluster) => cluster.key));
  return {
    total: ranked.length,
    items,
    unknowns: report.unknowns.filter((unknown) => onScreen(unknown) && keys.has(unknown.cluster)),
    clusters: chosen.map(headingOf),
    states: countStates(screen, drawable),
  };
}

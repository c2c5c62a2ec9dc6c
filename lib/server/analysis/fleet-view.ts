import type { Screen } from "@/lib/cluster/check";
import { groupBy } from "@/lib/cluster/group-by";
import { fillNodeGroups, listPools } from "@/lib/history/nodes";
import { rulesOf } from "@/lib/history/rules";
import { pageOf } from "@/lib/report/drawings";
import type { ClusterDetails } from "@/lib/report/fleet";
import { itemsOfPools } from "@/lib/report/nodes/pool-order";
import { countStates, hasStates, ranksInState } from "@/lib/report/ranks";
import type { ViewItem, ViewPage, ViewQuery } from "@/lib/report/views";
import { loadDrawings } from "@/lib/store/fleet/drawings";
import { clustersOnScreen, countRanks } from "@/lib/store/fleet/screen-ranks";
import { unpackDrawing } from "@/lib/store/packing";
import type { Services } from "../services";
import { currentAnalysedWith, loadPartInput } from "./inputs";
import { requireRanks } from "./refresh";

/** By key, for the clusters that today's rules have drawn. One of which the screen says nothing has no page. */
async function storedPages(
  { db }: Services,
  { scope, screen, rules }: { scope: string; screen: Screen; rules: string },
  keys: string[],
): Promise<Map<string, ViewPage[]>> {
  const pages = new Map<string, ViewPage[]>();
  for (const { key, details, rankedWith, rank, body } of await loadDrawings(db, scope, screen, keys)) {
    if (rankedWith !== rules) continue;
    const { capturedAt } = JSON.parse(details) as ClusterDetails;
    if (body) pages.set(key, [pageOf(unpackDrawing(body), capturedAt)]);
    else if (rank === null) pages.set(key, []);
  }
  return pages;
}

/** What a screen draws for these clusters, in their order. */
async function drawClusters(
  services: Services,
  scope: string,
  screen: Screen,
  chosen: { key: string; part: string }[],
): Promise<Omit<ViewPage, "total">> {
  const rules = rulesOf(await currentAnalysedWith(services));
  const stored = await storedPages(
    services,
    { scope, screen, rules },
    chosen.map(({ key }) => key),
  );
  const pages = chosen.flatMap(({ key }) => stored.get(key) ?? []);
  // While new facts or builds work through a large fleet, a cluster whose turn has not come is drawn from its Captures.
  const waiting = chosen.filter(({ key }) => !stored.has(key));
  const whole = { screen, offset: 0, limit: chosen.length };
  for (const [part, clusters] of groupBy(waiting, (each) => each.part)) {
    const keys = clusters.map(({ key }) => key);
    const draw = async (): Promise<ViewPage> =>
      services.analysts.run("view", { ...(await loadPartInput(services, scope, part, keys)), query: whole });
    const key = JSON.stringify([scope, part, screen, keys, rules]);
    pages.push(await services.caches.views.forceFetch(key, { context: draw }));
  }
  const drawn = new Map(pages.flatMap((page) => page.items).map((item) => [item.cluster.key, item]));
  return {
    items: chosen.flatMap(({ key }) => drawn.get(key) ?? []),
    unknowns: pages.flatMap((page) => page.unknowns),
    clusters: pages.flatMap((page) => page.clusters),
  };
}

/** A screen of the latest fleet or a frozen one. The store picks the page. */
export async function fleetView(services: Services, scope: string, query: ViewQuery): Promise<ViewPage> {
  await requireRanks(services, scope);
  await fillNodeGroups(services.db, scope);
  const { screen, sort } = query;
  if (sort && screen === "versions") {
    const { total, items: shown } = await listPools(services.db, scope, { ...query, sort });
    const parts = new Map(shown.map(({ cluster, part }) => [cluster.key, part]));
    const page = await drawClusters(
      services,
      scope,
      screen,
      [...parts].map(([key, part]) => ({ key, part })),
    );
    return { ...page, total, items: itemsOfPools(shown, page.items as ViewItem<"versions">[]) };
  }
  const ranks = ranksInState(screen, query.state);
  const { total, items: chosen } = await clustersOnScreen(services.db, scope, { ...query, ranks });
  const counts = hasStates(screen) ? await countRanks(services.db, scope, query) : [];
  return {
    ...(await drawClusters(services, scope, screen, chosen)),
    total,
    states: countStates(screen, counts),
  };
}

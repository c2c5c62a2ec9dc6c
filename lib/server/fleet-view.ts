import { groupBy } from "@/lib/fleet/group-by";
import type { ViewPage, ViewQuery } from "@/lib/report/views";
import { clustersOnScreen } from "@/lib/store/fleet/clusters";
import { materialOfPart } from "./analysis";
import type { Services } from "./services";

/** A screen of the latest fleet or a frozen one. The store picks the page, so only its clusters' Captures are read. */
export async function fleetView(services: Services, scope: string, query: ViewQuery): Promise<ViewPage> {
  const { total, items: chosen } = await clustersOnScreen(services.db, scope, query);
  const whole = { screen: query.screen, offset: 0, limit: query.limit };
  const pages: ViewPage[] = [];
  for (const [part, clusters] of groupBy(chosen, (each) => each.part)) {
    const material = await materialOfPart(
      services,
      scope,
      part,
      clusters.map(({ key }) => key),
    );
    pages.push(await services.analysts.run("view", { ...material, query: whole }));
  }
  const drawn = new Map(pages.flatMap((page) => page.items).map((item) => [item.cluster.key, item]));
  return {
    total,
    items: chosen.flatMap(({ key }) => drawn.get(key) ?? []),
    unknowns: pages.flatMap((page) => page.unknowns),
    clusters: pages.flatMap((page) => page.clusters),
  };
}

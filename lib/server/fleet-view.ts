import { groupBy } from "@/lib/fleet/group-by";
import { analysedWith } from "@/lib/report/analyse";
import { knowledgeWith } from "@/lib/report/knowledge";
import type { ViewPage, ViewQuery } from "@/lib/report/views";
import { clustersOnScreen } from "@/lib/store/fleet/clusters";
import { materialOfPart } from "./analysis";
import { knowledgeFilesOf, type Services } from "./services";

const MOST_REMEMBERED = 40;

// Reading a management cluster's Capture takes most of a second, and a whole channel opens the same page.
const remembered = new Map<string, Promise<ViewPage>>();

function remember(key: string, draw: () => Promise<ViewPage>): Promise<ViewPage> {
  const page =
    remembered.get(key) ??
    draw().catch((error: unknown) => {
      remembered.delete(key);
      throw error;
    });
  remembered.set(key, page);
  for (const oldest of [...remembered.keys()].slice(0, -MOST_REMEMBERED)) remembered.delete(oldest);
  return page;
}

/** A screen of the latest fleet or a frozen one. The store picks the page, so only its clusters' Captures are read. */
export async function fleetView(services: Services, scope: string, query: ViewQuery): Promise<ViewPage> {
  const { total, items: chosen } = await clustersOnScreen(services.db, scope, query);
  const whole = { screen: query.screen, offset: 0, limit: query.limit };
  const rules = analysedWith(knowledgeWith(await knowledgeFilesOf(services)));
  const pages: ViewPage[] = [];
  for (const [part, clusters] of groupBy(chosen, (each) => each.part)) {
    const keys = clusters.map(({ key }) => key);
    const draw = async (): Promise<ViewPage> =>
      services.analysts.run("view", { ...(await materialOfPart(services, scope, part, keys)), query: whole });
    pages.push(await remember(JSON.stringify([scope, part, query.screen, keys, rules]), draw));
  }
  const drawn = new Map(pages.flatMap((page) => page.items).map((item) => [item.cluster.key, item]));
  return {
    total,
    items: chosen.flatMap(({ key }) => drawn.get(key) ?? []),
    unknowns: pages.flatMap((page) => page.unknowns),
    clusters: pages.flatMap((page) => page.clusters),
  };
}

// One cluster's share of a screen, made when it is analysed, so that a fleet's page is put together without its Captures.
import { type Screen, SCREENS, type Unknown } from "@/lib/cluster/check";
import type { ClusterSet } from "@/lib/cluster/cluster";
import { groupBy } from "@/lib/cluster/group-by";
import type { OnFailure } from "./contain";
import type { Knowledge } from "./knowledge";
import type { Report } from "./report";
import { type ClusterHeading, type ViewItem, type ViewPage, viewPage } from "./views";

export interface Drawing {
  /** Without its time, which would make every pull's drawing a new one. */
  cluster: Omit<ClusterHeading, "capturedAt">;
  /** Left out when there is nothing to draw. */
  item?: Omit<ViewItem, "cluster">;
  unknowns: Unknown[];
}

export type Drawings = Partial<Record<Screen, Drawing>>;

/** By cluster key. */
export function drawingsOf(
  joined: ClusterSet,
  report: Report,
  knowledge: Knowledge,
  onFailure: OnFailure,
): Map<string, Drawings> {
  const all = new Map<string, Drawings>();
  for (const screen of SCREENS) {
    const page = viewPage(joined, report, knowledge, { screen, offset: 0, limit: Infinity }, onFailure);
    const items = new Map(page.items.map(({ cluster, ...item }) => [cluster.key, item]));
    const unknowns = groupBy(page.unknowns, (unknown) => unknown.cluster);
    for (const { capturedAt, ...cluster } of page.clusters) {
      const drawing = { cluster, item: items.get(cluster.key), unknowns: unknowns.get(cluster.key) ?? [] };
      all.set(cluster.key, { ...all.get(cluster.key), [screen]: drawing });
    }
  }
  return all;
}

export function pageOf({ item, unknowns, ...drawing }: Drawing, capturedAt: string | null): ViewPage {
  const cluster = { ...drawing.cluster, capturedAt };
  const items = item ? [{ cluster, ...item }] : [];
  return { total: items.length, items, unknowns, clusters: [cluster] };
}

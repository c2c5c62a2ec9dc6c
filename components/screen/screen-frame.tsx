"use client";

import { keepPreviousData } from "@tanstack/react-query";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { useSnapshotId } from "@/components/context/address";
import { LatestFindingDrawer } from "@/components/findings/latest-finding-drawer";
import { UnknownList } from "@/components/findings/unknown-list";
import { CsvButton } from "@/components/ui/csv-button";
import { FilterBox } from "@/components/ui/filter-box";
import { Pager, usePage } from "@/components/ui/pager";
import { EmptyState, Loaded } from "@/components/ui/states";
import { call, everyItem } from "@/lib/api/client";
import { getView } from "@/lib/api/endpoints/snapshots";
import { getFreshness } from "@/lib/api/endpoints/sources";
import { useApi } from "@/lib/api/hooks";
import type { Screen } from "@/lib/cluster/check";
import type { Cell } from "@/lib/report/csv";
import type { PoolSort } from "@/lib/report/nodes/pool-order";
import type { ClusterHeading, ViewItem } from "@/lib/report/views";
import { ClusterFilter } from "./cluster-filter";
import { WithFreshness } from "./freshness";

const PAGE_SIZE = 20;

interface EveryPage<S extends Screen> {
  clusters: ClusterHeading[];
  load: () => Promise<ViewItem<S>[]>;
}

interface Props<S extends Screen> {
  screen: S;
  /** Says why there may be nothing to draw. */
  empty: string;
  /** More controls or a legend, beside the filter. */
  toolbar?: ReactNode;
  /** The CSV's header, and the rows of these clusters. `all` is the clusters of every page. */
  csv?: (items: ViewItem<S>[], all: ViewItem<S>[]) => Cell[][];
  /** Draws how many clusters are in each state, on a screen that counts them. */
  states?: (counts: Record<string, number>) => ReactNode;
  /** Pages by pool, in this order. */
  sort?: PoolSort;
  /** Drawn below the filter in place of the clusters, which are then not loaded. */
  instead?: ReactNode;
  /** Draws one page. `everyPage` is for a further export. */
  children: (items: ViewItem<S>[], everyPage: EveryPage<S>) => ReactNode;
}

/** What the screens share: loading, filtering and paging by cluster, CSV, and what could not be checked. */
export function ScreenFrame<S extends Screen>({
  screen,
  empty,
  toolbar,
  csv,
  states,
  sort,
  instead,
  children,
}: Props<S>): ReactNode {
  const search = useSearchParams();
  const params = { id: useSnapshotId(), screen };
  const filters = {
    cluster: search.get("cluster") ?? undefined,
    q: search.get("q") ?? undefined,
    state: search.get("state") ?? undefined,
    sort,
  };
  const page = useApi(
    getView,
    { params, query: { ...filters, ...usePage(PAGE_SIZE) } },
    { placeholderData: keepPreviousData, enabled: !instead },
  );

  const allItems = (): Promise<ViewItem[]> =>
    everyItem(100, (page) => call(getView, { params, query: { ...filters, ...page } }));

  async function csvOfEveryPage(rowsOf: NonNullable<typeof csv>): Promise<Cell[][]> {
    const all = (await allItems()) as ViewItem<S>[];
    const stale = new Set((await call(getFreshness, { query: { snapshot: params.id } })).staleClusters);
    const [header = []] = rowsOf([], all);
    const rows = all.flatMap((item) =>
      rowsOf([item], all)
        .slice(1)
        .map((row) => [...header.map((_, index) => row[index]), stale.has(item.cluster.key)]),
    );
    return [[...header, "stale"], ...rows];
  }

  return (
    <div className="space-y-3">
      <WithFreshness snapshot={params.id}>
        {page.data?.states && states?.(page.data.states)}
        <div className="flex flex-wrap items-center gap-2">
          <FilterBox placeholder="Filter by cluster, pool or node" />
          <ClusterFilter clusters={page.data?.clusters ?? []} />
          <div className="flex grow flex-wrap items-center gap-2">{toolbar}</div>
          {csv && !instead && Boolean(page.data?.total) && (
            <CsvButton name={screen} rows={() => csvOfEveryPage(csv)} />
          )}
        </div>
        {instead || (
          <Loaded query={page}>
            {({ items, total, unknowns, clusters }) => (
              <>
                {items.length > 0
                  ? children(items as ViewItem<S>[], {
                      clusters,
                      load: () => allItems() as Promise<ViewItem<S>[]>,
                    })
                  : total === 0 && (
                      <EmptyState title="Nothing to draw">
                        {clusters.length === 0 && (filters.q || filters.cluster)
                          ? "No cluster matches the filter."
                          : empty}
                      </EmptyState>
                    )}
                <Pager total={total} limit={PAGE_SIZE} />
                <UnknownList unknowns={unknowns} clusters={clusters} />
              </>
            )}
          </Loaded>
        )}
        {params.id === "latest" && page.data && <LatestFindingDrawer drawn={page.data.items} />}
      </WithFreshness>
    </div>
  );
}

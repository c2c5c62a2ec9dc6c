"use client";

import { keepPreviousData } from "@tanstack/react-query";
import { SearchX } from "lucide-react";
import dynamic from "next/dynamic";
import Link from "next/link";
import type { ReactNode } from "react";
import { useScreenBase, useSnapshotId } from "@/components/context/address";
import { useNow } from "@/components/context/use-now";
import { LatestFindingDrawer } from "@/components/findings/latest-finding-drawer";
import { FreshnessNotice } from "@/components/screen/freshness";
import { CsvButton } from "@/components/ui/csv-button";
import { Notice } from "@/components/ui/notice";
import { Pager, usePage } from "@/components/ui/pager";
import { EmptyState, Loaded } from "@/components/ui/states";
import { getOverview, listClusters } from "@/lib/api/endpoints/fleet";
import { useApi } from "@/lib/api/hooks";
import { counted } from "@/lib/cluster/wording";
import { readQuestion } from "@/lib/report/nodes/question";
import { CauseTable } from "./cause-table";
import { fleetCsv } from "./fleet-csv";
import { FleetFilters } from "./fleet-filters";
import { useFleetQuery } from "./fleet-query";
import { FleetTable } from "./fleet-table";
import { FormerHint } from "./former-hint";
import { RecentSnapshots } from "./recent-snapshots";

const PAGE_SIZE = 100;

// Recharts is large, and the table should not wait for it.
const FleetCharts = dynamic(async () => (await import("./fleet-charts")).FleetCharts, {
  ssr: false,
  loading: () => <div className="panel h-32 grow" />,
});

/** A cluster that is not listed may only lack the data, so the table must not pass for the whole answer. */
function QuestionNotice({ q = "" }: { q?: string }): ReactNode {
  const { conditions, problem } = readQuestion(q);
  const href = `${useScreenBase()}/versions?${new URLSearchParams({ q })}`;
  if (conditions.length === 0) return null;
  return (
    <Notice tone="info">
      {problem ?? (
        <>
          Only clusters with a node or pool that is known to match are listed.{" "}
          <Link className="link" href={href}>
            See the nodes, and those that could not be compared
          </Link>
        </>
      )}
    </Notice>
  );
}

/** The latest fleet, or under /s/:id a frozen one. */
export function FleetPage(): ReactNode {
  const snapshot = useSnapshotId();
  const isLatest = snapshot === "latest";
  const query = { ...useFleetQuery(), snapshot };
  const overview = useApi(getOverview, { query: { snapshot } }, { staleTime: 5000 }).data;
  const clusters = useApi(
    listClusters,
    { query: { ...query, ...usePage(PAGE_SIZE) } },
    { placeholderData: keepPreviousData },
  );
  const now = Math.max(useNow(), clusters.dataUpdatedAt);
  const total = clusters.data?.total;
  return (
    <div className="space-y-2">
      <div className="flex gap-2 max-md:hidden">
        {overview && <FleetCharts overview={overview} />}
        {isLatest && <RecentSnapshots />}
      </div>
      <FreshnessNotice snapshot={snapshot} />
      <div className="flex flex-wrap items-center gap-2">
        <FleetFilters overview={overview} />
        <div className="ml-auto flex items-center gap-2">
          <span role="status" className="text-muted tabular-nums">
            {total !== undefined && counted(total, "cluster")}
          </span>
          {Boolean(total) && <CsvButton name="fleet" rows={() => fleetCsv(query)} />}
        </div>
      </div>
      <QuestionNotice q={query.q} />
      <CauseTable query={query} />
      <Loaded query={clusters}>
        {({ items, total }) => (
          <>
            {items.length > 0 ? (
              <FleetTable clusters={items} now={isLatest ? now : null} />
            ) : (
              total === 0 && (
                <EmptyState icon={SearchX} title="No cluster matches">
                  The search takes any part of a cluster’s name, or the start of a cluster id, infra id,
                  namespace, pool, node, hash, version or operator.
                </EmptyState>
              )
            )}
            <Pager total={total} limit={PAGE_SIZE} />
          </>
        )}
      </Loaded>
      {overview?.former && !query.only && <FormerHint query={query} />}
      {isLatest && <LatestFindingDrawer />}
    </div>
  );
}

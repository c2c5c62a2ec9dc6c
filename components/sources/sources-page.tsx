"use client";

import { Cable, RefreshCw } from "lucide-react";
import Link from "next/link";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { useIsEditor } from "@/components/context/session";
import { Button } from "@/components/ui/button";
import { CommandLine } from "@/components/ui/command-line";
import { CsvButton } from "@/components/ui/csv-button";
import { FilterBox } from "@/components/ui/filter-box";
import { Notice } from "@/components/ui/notice";
import { PageHeader, PageTitle } from "@/components/ui/page-header";
import { Pager, usePage } from "@/components/ui/pager";
import { EmptyState, Loaded } from "@/components/ui/states";
import { TableBox } from "@/components/ui/table";
import { listSources, pullNow, type SourceInfo } from "@/lib/api/endpoints/sources";
import { useApi, useApiAction } from "@/lib/api/hooks";
import { counted } from "@/lib/cluster/wording";
import type { Cell } from "@/lib/report/csv";
import { QuietSources } from "./quiet-sources";
import { COLUMNS, SourceRow } from "./source-row";
import { problemsFirst, stateOf } from "./source-state";

const PAGE_SIZE = 100;

function csvRows(sources: SourceInfo[]): Cell[][] {
  return [
    [
      "source",
      "server",
      "state",
      "detail",
      "stale",
      "last good pull",
      "hosted clusters",
      "guest of",
      "next pull",
    ],
    ...sources.map((each) => [
      each.name,
      each.server,
      stateOf(each).label,
      stateOf(each).detail ?? null,
      each.stale ? "yes" : "no",
      each.lastSuccess?.capturedAt ?? null,
      each.lastSuccess?.hostedClusters ?? null,
      each.host,
      each.configured ? each.nextPullAt : null,
    ]),
  ];
}

function NoSources(): ReactNode {
  return (
    <EmptyState title="No live clusters yet" icon={Cable}>
      <p className="mb-3">
        Restart the server with a kubeconfig, and it pulls each of its contexts on a schedule. It only ever
        reads.
      </p>
      <CommandLine text="skewscope serve --kubeconfig ~/.kube/config" />
      <p className="mt-3">
        <Link href="/docs/live-clusters" className="link">
          How to connect clusters, and the least role that works
        </Link>
      </p>
    </EmptyState>
  );
}

function SourceTable({ sources }: { sources: SourceInfo[] }): ReactNode {
  const filter = (useSearchParams().get("q") ?? "").trim().toLowerCase();
  const { offset } = usePage(PAGE_SIZE);
  const shown = problemsFirst(sources).filter((each) =>
    `${each.name} ${each.server} ${stateOf(each).label} ${each.stale ? "stale" : ""}`
      .toLowerCase()
      .includes(filter),
  );
  const failing = sources.filter(({ configured, error }) => configured && error).length;
  return (
    <>
      <div className="flex flex-wrap items-center gap-3">
        <FilterBox placeholder="Filter by name, server or state" />
        <span className="grow text-muted">
          {counted(sources.length, "source")}
          {failing > 0 && `, ${failing} failing`}
        </span>
        <CsvButton name="sources" rows={() => csvRows(shown)} />
      </div>
      {shown.length === 0 ? (
        <EmptyState title="No source matches the filter" />
      ) : (
        <TableBox className="panel">
          <table className="data-table whitespace-nowrap">
            <thead>
              <tr>
                {COLUMNS.map((column) => (
                  <th key={column}>{column}</th>
                ))}
                <th className="relative w-0">
                  <span className="sr-only">Actions</span>
                </th>
              </tr>
            </thead>
            <tbody>
              {shown.slice(offset, offset + PAGE_SIZE).map((source) => (
                <SourceRow key={source.name} source={source} />
              ))}
            </tbody>
          </table>
        </TableBox>
      )}
      <Pager total={shown.length} limit={PAGE_SIZE} />
    </>
  );
}

export function SourcesPage(): ReactNode {
  const sources = useApi(
    listSources,
    {},
    {
      refetchInterval: ({ state }) =>
        state.data?.items.some((each) => each.progress || each.queued) ? 1000 : 5000,
    },
  );
  const pullAll = useApiAction(pullNow);
  const canPull = useIsEditor() && sources.data?.items.some(({ configured }) => configured);
  return (
    <div className="space-y-3">
      <PageTitle parts={["Sources"]} />
      <PageHeader
        title="Sources"
        actions={
          canPull && (
            <Button icon={RefreshCw} onClick={() => pullAll.mutate({ body: {} })}>
              Pull all now
            </Button>
          )
        }
      >
        The live clusters in this server&apos;s configuration. One that cannot be pulled keeps its last
        snapshot, marked stale.
      </PageHeader>
      {pullAll.error && <Notice tone="critical">{pullAll.error.message}</Notice>}
      <Loaded query={sources}>
        {({ items }) => (items.length > 0 ? <SourceTable sources={items} /> : <NoSources />)}
      </Loaded>
      {sources.data && <QuietSources listed={sources.data.items.map(({ name }) => name)} />}
    </div>
  );
}

"use client";

import { keepPreviousData } from "@tanstack/react-query";
import { SearchX } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { ForEditors, usePermalink } from "@/components/context/session";
import { titleOf } from "@/components/context/snapshot-context";
import { DemoButton } from "@/components/snapshot-list/demo-button";
import { SnapshotTable } from "@/components/snapshot-list/snapshot-table";
import { CsvButton } from "@/components/ui/csv-button";
import { FilterBox } from "@/components/ui/filter-box";
import { PageHeader, PageTitle, Section } from "@/components/ui/page-header";
import { Pager, usePage } from "@/components/ui/pager";
import { QueryLink } from "@/components/ui/query-link";
import { EmptyState, Loaded } from "@/components/ui/states";
import { Uploader } from "@/components/upload/uploader";
import { call, everyItem } from "@/lib/api/client";
import { listSnapshots, type SnapshotInfo } from "@/lib/api/endpoints/snapshots";
import { useApi } from "@/lib/api/hooks";
import { counted } from "@/lib/cluster/wording";
import type { Cell } from "@/lib/report/csv";

const PAGE_SIZE = 50;

function csvRows(snapshots: SnapshotInfo[], permalink: (path: string) => string): Cell[][] {
  return [
    ["snapshot", "verdict", "from", "captured", "added", "link"],
    ...snapshots.map((each) => [
      titleOf(each),
      each.summary?.verdict ?? each.status,
      each.source,
      each.capturedAt,
      each.createdAt,
      permalink(`/s/${each.id}`),
    ]),
  ];
}

export function SnapshotsPage(): ReactNode {
  const permalink = usePermalink();
  const search = useSearchParams();
  const kind = search.get("kind") === "pull" ? "pull" : undefined;
  const q = search.get("q")?.trim();
  const snapshots = useApi(
    listSnapshots,
    { query: { kind, q, ...usePage(PAGE_SIZE) } },
    { placeholderData: keepPreviousData },
  );
  const total = snapshots.data?.total;
  const loadAll = (): Promise<SnapshotInfo[]> =>
    everyItem(
      200,
      (page) => call(listSnapshots, { query: { kind, q, ...page } }),
      ({ id }) => id,
    );
  return (
    <div className="space-y-4">
      <PageTitle parts={["Snapshots"]} />
      <PageHeader title="Snapshots" actions={<DemoButton />}>
        A snapshot never changes, so its link shows a colleague what you saw.
      </PageHeader>
      <ForEditors to="upload">
        <Uploader />
      </ForEditors>
      <Section title={kind ? "Pulls, newest first" : "Uploads and shared views, newest first"}>
        <div className="space-y-2">
          <div className="flex flex-wrap items-center gap-x-3 gap-y-2">
            <FilterBox placeholder="Filter by title, note, cluster or file" />
            <QueryLink className="link" set={{ kind: kind ? null : "pull", page: null }}>
              {kind ? "Show uploads and shared views" : "Show pulls"}
            </QueryLink>
            <span className="ml-auto text-muted tabular-nums">
              {total !== undefined && counted(total, "snapshot")}
            </span>
            {Boolean(total) && (
              <CsvButton name="snapshots" rows={async () => csvRows(await loadAll(), permalink)} />
            )}
          </div>
          <Loaded query={snapshots}>
            {({ items, total }) =>
              total === 0 && (q || kind) ? (
                <EmptyState icon={SearchX} title={q ? "No snapshot matches the filter" : "No pulls yet"} />
              ) : (
                <>
                  {(items.length > 0 || total === 0) && <SnapshotTable snapshots={items} />}
                  <Pager total={total} limit={PAGE_SIZE} />
                </>
              )
            }
          </Loaded>
        </div>
      </Section>
    </div>
  );
}

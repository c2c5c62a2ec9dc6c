"use client";

import type { ReactNode } from "react";
import { ForEditors, usePermalink } from "@/components/access/session";
import { CsvButton } from "@/components/ui/csv-button";
import { PageHeader, PageTitle, Section } from "@/components/ui/page-header";
import { Pager, usePage } from "@/components/ui/pager";
import { Loaded } from "@/components/ui/states";
import { titleOf } from "@/components/snapshot/snapshot-context";
import { Uploader } from "@/components/upload/uploader";
import { listSnapshots, type SnapshotInfo } from "@/lib/api/endpoints/snapshots";
import { useApi } from "@/lib/api/hooks";
import type { Cell } from "@/lib/report/csv";
import { DemoButton } from "./demo-button";
import { SnapshotTable } from "./snapshot-table";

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
  const snapshots = useApi(listSnapshots, { query: usePage(PAGE_SIZE) });
  return (
    <div className="space-y-4">
      <PageTitle parts={["Snapshots"]} />
      <PageHeader title="Snapshots" actions={<DemoButton />}>
        A snapshot never changes, so its link shows a colleague what you saw.
      </PageHeader>
      <ForEditors to="upload">
        <Uploader />
      </ForEditors>
      <Loaded query={snapshots}>
        {({ items, total }) => (
          <>
            <Section
              title="Newest first"
              aside={total > 0 && <CsvButton name="snapshots" rows={() => csvRows(items, permalink)} />}
            >
              <SnapshotTable snapshots={items} />
            </Section>
            <Pager total={total} limit={PAGE_SIZE} />
          </>
        )}
      </Loaded>
    </div>
  );
}

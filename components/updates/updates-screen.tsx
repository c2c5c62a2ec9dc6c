"use client";

import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { ScreenFrame } from "@/components/screen/screen-frame";
import { TableBox, TableHead } from "@/components/ui/table";
import type { Cell } from "@/lib/report/csv";
import { causeFirst } from "@/lib/report/stories";
import type { ViewItem } from "@/lib/report/views";
import { StateCounts } from "./states";
import { COLUMNS, UpdateRows } from "./update-rows";

/** With more clusters than this, the list matters more than its first entry. */
const MOST_TO_OPEN_FIRST = 3;

function asCsv(items: ViewItem<"updates">[]): Cell[][] {
  return [
    [
      "cluster",
      "namespace",
      "state",
      "version",
      "from",
      "target",
      "started",
      "minutes",
      "operators updated",
      "operators updating",
      "operators waiting",
      "nodes updated",
      "nodes",
      "first cause",
      "captured",
    ],
    ...items.map(({ cluster, view: { state, update }, findings, linked }) => [
      cluster.name,
      cluster.namespace,
      state,
      cluster.version,
      update?.from,
      update?.target,
      update?.startedAt,
      update?.minutes,
      update?.operators?.updated,
      update?.operators?.updating.join(" "),
      update?.operators?.waiting,
      update?.nodes?.updated,
      update?.nodes?.total,
      causeFirst([...findings, ...linked])[0]?.finding.summary,
      cluster.capturedAt,
    ]),
  ];
}

function UpdateTable({ items }: { items: ViewItem<"updates">[] }): ReactNode {
  const open =
    useSearchParams().get("open") ?? (items.length <= MOST_TO_OPEN_FIRST ? items[0]?.cluster.key : undefined);
  return (
    <TableBox className="panel">
      <table aria-label="Updates" className="data-table [&>*>tr>*]:px-2">
        <TableHead columns={COLUMNS} />
        {items.map((item) => (
          <UpdateRows key={item.cluster.key} item={item} isOpen={item.cluster.key === open} />
        ))}
      </table>
    </TableBox>
  );
}

export function UpdatesScreen(): ReactNode {
  const isFiltered = useSearchParams().has("state");
  return (
    <ScreenFrame
      screen="updates"
      empty={
        isFiltered
          ? "No cluster is in this state."
          : "Only clusters of OpenShift 4 and later update themselves."
      }
      csv={asCsv}
      states={(counts) => <StateCounts counts={counts} />}
    >
      {(items) => <UpdateTable items={items} />}
    </ScreenFrame>
  );
}

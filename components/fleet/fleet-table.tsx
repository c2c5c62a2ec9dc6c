"use client";

import { useWindowVirtualizer } from "@tanstack/react-virtual";
import { ArrowDown, ArrowUp } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { QueryLink } from "@/components/ui/query-link";
import { TableBox } from "@/components/ui/table";
import type { FleetCluster } from "@/lib/report/fleet";
import { type Column, columnsFor } from "./fleet-columns";
import { useFleetQuery } from "./fleet-query";
import { FleetRow, ROW_HEIGHT } from "./fleet-row";

function Heading({ label, width, sort }: Omit<Column, "width"> & { width?: number }): ReactNode {
  const { sort: current = "findings", order = "asc" } = useFleetQuery();
  if (!sort) return <th style={{ width }}>{label}</th>;
  const isCurrent = sort === current;
  const [Arrow, direction] =
    order === "asc" ? ([ArrowUp, "ascending"] as const) : ([ArrowDown, "descending"] as const);
  return (
    <th style={{ width }} aria-sort={isCurrent ? direction : undefined}>
      <QueryLink
        set={{ sort, order: isCurrent && order === "asc" ? "desc" : null, page: null }}
        className="flex items-center gap-1 hover:text-ink"
      >
        {label}
        {isCurrent && <Arrow aria-hidden className="size-3" />}
      </QueryLink>
    </th>
  );
}

/** Draws only the rows near the screen. Ages count from `now`, which a frozen fleet has none of. */
export function FleetTable({ clusters, now }: { clusters: FleetCluster[]; now: number | null }): ReactNode {
  // The overscan also makes up for what is above the table.
  const virtualiser = useWindowVirtualizer({
    count: clusters.length,
    estimateSize: () => ROW_HEIGHT,
    overscan: 25,
  });
  const drawn = virtualiser.getVirtualItems();
  const [first, last] = [drawn[0]?.index ?? 0, drawn.at(-1)?.index ?? 0];
  const spacer = (rows: number): ReactNode =>
    rows > 0 && <tr aria-hidden style={{ height: rows * ROW_HEIGHT }} />;
  const columns = useMemo(() => columnsFor(clusters), [clusters]);
  const minWidth = columns.reduce((sum, { width }) => sum + width, 0);
  return (
    <TableBox className="panel">
      <table
        aria-label="Clusters"
        aria-rowcount={clusters.length + 1}
        style={{ minWidth }}
        className="data-table table-fixed whitespace-nowrap"
      >
        <thead>
          <tr className="*:px-1.5">
            {/* The names get whatever room is left. */}
            {columns.map(({ width, ...column }, index) => (
              <Heading key={column.label} {...column} width={index > 0 ? width : undefined} />
            ))}
          </tr>
        </thead>
        <tbody>
          {spacer(first)}
          {clusters.slice(first, last + 1).map((cluster, index) => (
            <FleetRow key={cluster.key} cluster={cluster} now={now} rowIndex={first + index + 2} />
          ))}
          {spacer(clusters.length - 1 - last)}
        </tbody>
      </table>
    </TableBox>
  );
}

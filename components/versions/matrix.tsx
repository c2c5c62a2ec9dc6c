"use client";

import { ArrowDown, ArrowUp } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { ClusterTitle, FindingLine } from "@/components/screen/cluster-panel";
import { QueryLink } from "@/components/ui/query-link";
import { InView, TableBox } from "@/components/ui/table";
import { POOL_SORTS } from "@/lib/report/nodes/pool-order";
import type { ViewItem } from "@/lib/report/views";
import { type Column, COLUMNS, DEFAULT_SORT, sorted } from "./columns";
import { narrowedRows } from "./narrow";
import { PoolRows } from "./pool-rows";

function ColumnHeader({ column: { key, label, order }, sort }: { column: Column; sort: string }): ReactNode {
  const direction = sort === key ? "ascending" : sort === `-${key}` ? "descending" : undefined;
  const Arrow = direction === "descending" ? ArrowDown : ArrowUp;
  return (
    <th scope="col" aria-sort={direction} className={key === "build" ? "border-l" : ""}>
      {order || POOL_SORTS.some((each) => each === key) ? (
        <QueryLink
          set={{ sort: sort === key ? `-${key}` : key, page: null }}
          className="flex items-center gap-0.5 hover:text-ink"
        >
          {label}
          {direction && <Arrow aria-hidden className="size-3 shrink-0" />}
        </QueryLink>
      ) : (
        label
      )}
    </th>
  );
}

interface ClusterProps {
  item: ViewItem<"versions">;
  sort: string;
  /** The pool above is of the same cluster. */
  continues: boolean;
}

function ClusterRows({ item, sort, continues }: ClusterProps): ReactNode {
  const { cluster, view, findings } = item;
  const search = useSearchParams();
  const isFiltered = search.has("state");
  const inRows = new Set(view.rows.flatMap((row) => row.findingIds));
  // With a filter on, these would be the findings of the rows that it hides.
  const unplaced = isFiltered ? [] : findings.filter(({ id }) => !inRows.has(id));
  return (
    <tbody>
      {!continues && (
        <tr className="bg-page">
          <th scope="rowgroup" colSpan={COLUMNS.length}>
            <InView>
              <ClusterTitle
                cluster={{
                  ...cluster,
                  version: [view.controlPlane, view.target].filter(Boolean).join(" → "),
                }}
              />
              {unplaced.map((finding) => (
                <FindingLine key={finding.id} finding={finding} />
              ))}
            </InView>
          </th>
        </tr>
      )}
      {sorted(narrowedRows(item, search.get("q") ?? ""), sort).map((row) => (
        <PoolRows
          key={row.id}
          row={row}
          cluster={cluster.key}
          matrix={view}
          findings={findings.filter(({ id }) => row.findingIds.includes(id))}
        />
      ))}
    </tbody>
  );
}

export function Matrix({ items }: { items: ViewItem<"versions">[] }): ReactNode {
  const sort = useSearchParams().get("sort") ?? DEFAULT_SORT;
  return (
    <TableBox className="panel">
      <table aria-label="Version matrix" className="data-table [&_:is(td,th)]:px-1.5 [&_td]:align-top">
        <thead>
          <tr className="[&>th]:static [&>th]:border-b-0 [&>th]:pb-0">
            <td colSpan={3} className="rounded-tl-lg bg-sunken" />
            <th scope="colgroup" colSpan={3} className="text-ink">
              What the objects say
            </th>
            <th scope="colgroup" colSpan={4} className="border-l text-ink">
              What the nodes really run
            </th>
          </tr>
          <tr className="[&>th]:rounded-none">
            {COLUMNS.map((column) => (
              <ColumnHeader key={column.key} column={column} sort={sort} />
            ))}
          </tr>
        </thead>
        {items.map((item, index) => (
          <ClusterRows
            key={`${item.cluster.key} ${item.view.rows[0]?.id}`}
            item={item}
            sort={sort}
            continues={items[index - 1]?.cluster.key === item.cluster.key}
          />
        ))}
      </table>
    </TableBox>
  );
}

"use client";

import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/page-header";
import { type QueryChanges, QueryLink } from "@/components/ui/query-link";
import { TableBox, TableHead } from "@/components/ui/table";
import { WithCode } from "@/components/ui/text";
import type { PlanPage } from "@/lib/planning/plan/model";
import { describeNodes } from "@/lib/planning/plan/summary";
import { WeightBadge } from "./badges";

const ROWS_AT_FIRST = 8;

export const UNFILTERED = { state: null, chore: null, wave: null, q: null, page: null };

/** Lists these clusters in the table below. */
function ClustersLink({ set, children }: { set: QueryChanges; children: ReactNode }): ReactNode {
  return (
    <QueryLink
      set={{ ...UNFILTERED, ...set }}
      className="link"
      onClickCapture={() => document.getElementById("clusters")?.scrollIntoView({ block: "nearest" })}
    >
      {children}
    </QueryLink>
  );
}

function FoldedTable({
  title,
  columns,
  children,
}: {
  title: string;
  columns: string[];
  children: ReactNode[];
}): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <Section title={title}>
      <TableBox className="panel">
        <table className="data-table tabular-nums [&_td]:align-top">
          <TableHead columns={columns} />
          <tbody>{isOpen ? children : children.slice(0, ROWS_AT_FIRST)}</tbody>
        </table>
      </TableBox>
      {children.length > ROWS_AT_FIRST && (
        <Button look="quiet" aria-expanded={isOpen} onClick={() => setIsOpen(!isOpen)}>
          {isOpen ? "Show fewer" : `Show all ${children.length} ${title.toLowerCase()}`}
        </Button>
      )}
    </Section>
  );
}

export function ChoreTable({ chores }: Pick<PlanPage, "chores">): ReactNode {
  if (chores.length === 0) return <Section title="Chores">Nothing needs to be done first.</Section>;
  return (
    <FoldedTable title="Chores" columns={["Weight", "Reason, and what clears it", "Clusters"]}>
      {chores.map(({ id, weight, title, remedy, remedyOf, size }) => (
        <tr key={id}>
          <td className="w-0">
            <WeightBadge weight={weight} />
          </td>
          <td className="wrap-anywhere">
            <ClustersLink set={{ chore: id }}>{title}</ClustersLink>
            <p className="line-clamp-2 text-xs text-muted">
              {remedyOf && `For ${remedyOf}: `}
              <WithCode>{remedy}</WithCode>
            </p>
          </td>
          <td className="w-0 text-right">{size.toLocaleString("en")}</td>
        </tr>
      ))}
    </FoldedTable>
  );
}

export function WaveTable({ waves }: Pick<PlanPage, "waves">): ReactNode {
  if (waves.length === 0) return <Section title="Waves">No cluster is ready to go.</Section>;
  return (
    <FoldedTable title="Waves" columns={["Wave", "Group", "Clusters", "Nodes"]}>
      {waves.map(({ number, group, size, nodes }) => (
        <tr key={number}>
          <td className="whitespace-nowrap">
            <ClustersLink set={{ wave: number }}>Wave {number}</ClustersLink>
          </td>
          <td className="wrap-anywhere">{group}</td>
          <td className="w-0 text-right">{size}</td>
          <td>{describeNodes(nodes)}</td>
        </tr>
      ))}
    </FoldedTable>
  );
}

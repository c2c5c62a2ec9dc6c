"use client";

import Link from "next/link";
import { type ReactNode, useState } from "react";
import { SeverityBadge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { CsvButton } from "@/components/ui/csv-button";
import { Section } from "@/components/ui/page-header";
import type { Comparison } from "@/lib/report/compare";
import type { Cell } from "@/lib/report/csv";
import { caveatOf, OUTCOME_LABELS, OutcomeBadge } from "./outcome-badge";

const ROWS_AT_ONCE = 100;
const NOT_COLLECTED = "not collected";

interface Props<Row> {
  title: string;
  empty: string;
  rows: Row[];
  columns: { label: string; width?: string; text: (row: Row) => Cell; draw?: (row: Row) => ReactNode }[];
}

function Table<Row>({ title, empty, rows, columns }: Props<Row>): ReactNode {
  const [shown, setShown] = useState(ROWS_AT_ONCE);
  const csv = (): Cell[][] => [
    columns.map(({ label }) => label),
    ...rows.map((row) => columns.map(({ text }) => text(row))),
  ];
  return (
    <Section
      title={title}
      aside={rows.length > 0 && <CsvButton name={title.toLowerCase().replaceAll(" ", "-")} rows={csv} />}
    >
      <div className="panel">
        {rows.length === 0 ? (
          <p className="px-3 py-2 text-muted">{empty}</p>
        ) : (
          // On a narrow screen each row is a few lines of text, since four columns do not fit.
          <table className="data-table table-fixed wrap-anywhere">
            <thead className="max-lg:hidden">
              <tr>
                {columns.map(({ label, width }) => (
                  <th key={label} className={width}>
                    {label}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {rows.slice(0, shown).map((row, index) => (
                <tr
                  key={index}
                  className="align-top max-lg:flex max-lg:flex-wrap max-lg:gap-x-3 max-lg:px-3 max-lg:py-1.5 max-lg:not-last:border-b max-lg:*:border-0! max-lg:*:p-0! max-lg:*:first:font-medium"
                >
                  {columns.map(({ label, width, text, draw = text }) => (
                    <td key={label} className="max-lg:min-w-0">
                      {!width && <span className="text-muted lg:hidden">{label}: </span>}
                      {draw(row)}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </div>
      {rows.length > shown && (
        <Button className="mt-2" onClick={() => setShown(shown + ROWS_AT_ONCE)}>
          Show more of {rows.length.toLocaleString("en")}
        </Button>
      )}
    </Section>
  );
}

export function ComparedFindings({
  findings,
  from,
  to,
}: Pick<Comparison, "findings"> & { from: string; to: string }): ReactNode {
  const summary = (row: Comparison["findings"][number]): ReactNode => (
    <>
      {row.summary} <span className="text-muted">{caveatOf(row)}</span>{" "}
      <Link
        data-row
        prefetch={false}
        className="link"
        href={`/s/${row.outcome === "new" || row.outcome === "unchanged" ? to : from}?finding=${row.id}`}
      >
        Proof
      </Link>
    </>
  );
  return (
    <Table
      title="Findings"
      empty="Neither snapshot has a finding."
      rows={findings}
      columns={[
        { label: "Cluster", width: "w-52", text: (row) => row.clusterName },
        {
          label: "Change",
          width: "w-44",
          text: (row) => OUTCOME_LABELS[row.outcome],
          draw: (row) => <OutcomeBadge outcome={row.outcome} />,
        },
        {
          label: "Severity",
          width: "w-28",
          text: (row) => row.severity,
          draw: (row) => <SeverityBadge severity={row.severity} />,
        },
        { label: "Finding", text: (row) => row.summary, draw: summary },
      ]}
    />
  );
}

function value(text: string | null): ReactNode {
  return text === null ? (
    <span className="text-muted">{NOT_COLLECTED}</span>
  ) : (
    <span className="font-mono">{text}</span>
  );
}

export function ChangeTable({ title, changes }: Pick<Comparison, "changes"> & { title: string }): ReactNode {
  return (
    <Table
      title={title}
      empty="No change in what was collected."
      rows={changes}
      columns={[
        { label: "Cluster", width: "w-52", text: (row) => row.clusterName },
        { label: "What", width: "w-72", text: (row) => row.what },
        { label: "Before", text: (row) => row.before ?? NOT_COLLECTED, draw: (row) => value(row.before) },
        { label: "After", text: (row) => row.after ?? NOT_COLLECTED, draw: (row) => value(row.after) },
      ]}
    />
  );
}

"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { CsvButton } from "@/components/ui/csv-button";
import { Section } from "@/components/ui/page-header";
import { Pager, usePage } from "@/components/ui/pager";
import { EmptyState, Loaded } from "@/components/ui/states";
import { TableBox, TableHead } from "@/components/ui/table";
import { Time, Wrapping } from "@/components/ui/text";
import { call, everyItem } from "@/lib/api/client";
import { type AuditEventInfo, listAuditEvents } from "@/lib/api/endpoints/access";
import { useApi } from "@/lib/api/hooks";
import type { Cell } from "@/lib/report/csv";

const PAGE_SIZE = 25;
const COLUMNS = ["When", "Who", "Known by", "Did", "To", "Through"];
const SNAPSHOT_ID = /^[0-9a-f]{32}$/;

async function csvRows(): Promise<Cell[][]> {
  const events = await everyItem(
    1000,
    (query) => call(listAuditEvents, { query }),
    ({ id }) => id,
  );
  return [
    COLUMNS,
    ...events.map(({ at, who, via, action, target, route }) => [at, who, via, action, target, route]),
  ];
}

function EventRow({ at, who, via, action, target, route }: AuditEventInfo): ReactNode {
  return (
    <tr>
      <td>
        <Time value={at} />
      </td>
      <td>
        <Wrapping>{who}</Wrapping>
      </td>
      <td className="text-muted">{via}</td>
      <td className="font-medium">{action}</td>
      <td className="font-mono">
        {target && SNAPSHOT_ID.test(target) ? (
          <Link href={`/s/${target}`} prefetch={false} className="link">
            {target}
          </Link>
        ) : (
          <Wrapping least={32}>{target}</Wrapping>
        )}
      </td>
      <td className="font-mono text-muted">{route}</td>
    </tr>
  );
}

export function AuditLog(): ReactNode {
  const events = useApi(listAuditEvents, { query: usePage(PAGE_SIZE) });
  return (
    <Section title="Audit log" aside={<CsvButton name="audit-log" rows={csvRows} />}>
      <Loaded query={events}>
        {({ items, total }) =>
          total === 0 ? (
            <EmptyState title="Nothing has been changed yet">
              Each upload, pull, share and deletion is listed here.
            </EmptyState>
          ) : (
            <div className="space-y-3">
              <TableBox className="panel">
                <table className="data-table whitespace-nowrap">
                  <TableHead columns={COLUMNS} />
                  <tbody>
                    {items.map((event) => (
                      <EventRow key={event.id} {...event} />
                    ))}
                  </tbody>
                </table>
              </TableBox>
              <Pager total={total} limit={PAGE_SIZE} />
            </div>
          )
        }
      </Loaded>
    </Section>
  );
}

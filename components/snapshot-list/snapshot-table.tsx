"use client";

import { Pin, Trash2 } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { ForEditors } from "@/components/context/session";
import { titleOf } from "@/components/context/snapshot-context";
import { Badge, CountBadges } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/states";
import { TableBox, TableHead } from "@/components/ui/table";
import { Time, Wrapping } from "@/components/ui/text";
import type { SnapshotInfo } from "@/lib/api/endpoints/snapshots";
import { DeleteDialog } from "./delete-dialog";

export function SnapshotTable({ snapshots }: { snapshots: SnapshotInfo[] }): ReactNode {
  const [doomed, setDoomed] = useState<SnapshotInfo>();
  if (snapshots.length === 0)
    return (
      <EmptyState title="No snapshots yet">Each upload becomes a snapshot with a link of its own.</EmptyState>
    );
  return (
    <TableBox className="panel">
      <table className="data-table whitespace-nowrap">
        <TableHead columns={["Snapshot", "Findings", "From", "Captured", "Added", ""]} />
        <tbody>
          {snapshots.map((snapshot) => (
            <tr key={snapshot.id}>
              <td>
                <Link data-row href={`/s/${snapshot.id}`} className="link">
                  <Wrapping>{titleOf(snapshot)}</Wrapping>
                </Link>
                {snapshot.pinned && (
                  <Pin role="img" aria-label="pinned" className="ml-1.5 inline size-3.5 text-muted" />
                )}
              </td>
              <td>
                {snapshot.summary ? (
                  <CountBadges counts={snapshot.summary.counts} />
                ) : (
                  <Badge tone={snapshot.status === "failed" ? "critical" : "unknown"}>
                    {snapshot.status}
                  </Badge>
                )}
              </td>
              <td className="text-muted">
                <Wrapping>{snapshot.source}</Wrapping>
              </td>
              <td>
                <Time value={snapshot.capturedAt} />
              </td>
              <td className="text-muted">
                <Time value={snapshot.createdAt} />
              </td>
              <td className="py-0">
                <ForEditors>
                  <Button
                    look="quiet"
                    icon={Trash2}
                    aria-label={`Delete ${titleOf(snapshot)}`}
                    onClick={() => setDoomed(snapshot)}
                  />
                </ForEditors>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      {doomed && <DeleteDialog snapshot={doomed} onClose={() => setDoomed(undefined)} />}
    </TableBox>
  );
}

"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { titleOf } from "@/components/context/snapshot-context";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Notice } from "@/components/ui/notice";
import { Time } from "@/components/ui/text";
import { deleteSnapshot, listSnapshots, type SnapshotInfo } from "@/lib/api/endpoints/snapshots";
import { useApi, useApiAction } from "@/lib/api/hooks";
import { counted } from "@/lib/cluster/wording";

/** Whoever deletes a snapshot to be rid of its data must know of the copies. */
function OtherHolders({ id }: { id: string }): ReactNode {
  const query = { sharesDataWith: id, limit: 3 };
  const pages = [
    useApi(listSnapshots, { query }).data,
    useApi(listSnapshots, { query: { ...query, kind: "pull" } }).data,
  ];
  const others = pages.flatMap((page) => page?.items ?? []);
  const total = pages.reduce((sum, page) => sum + (page?.total ?? 0), 0);
  if (total === 0) return null;
  return (
    <Notice tone="info">
      Some or all of its data will stay on this server, in {counted(total, "other snapshot")}
      {total > others.length && ", such as"}:
      <ul>
        {others.map((other) => (
          <li key={other.id}>
            <Link href={`/s/${other.id}`} prefetch={false} className="link">
              {titleOf(other)}
            </Link>
            , added <Time value={other.createdAt} />
          </li>
        ))}
      </ul>
    </Notice>
  );
}

export function DeleteDialog({
  snapshot,
  onClose,
}: {
  snapshot: SnapshotInfo;
  onClose: () => void;
}): ReactNode {
  const deletion = useApiAction(deleteSnapshot);
  return (
    <ConfirmDialog
      title="Delete this snapshot?"
      confirm="Delete the snapshot"
      action={deletion}
      onConfirm={() => deletion.mutate({ params: { id: snapshot.id } }, { onSuccess: onClose })}
      onClose={onClose}
    >
      <p>
        <strong>{titleOf(snapshot)}</strong> will be gone for everyone who has its link. This cannot be
        undone.
      </p>
      <OtherHolders id={snapshot.id} />
    </ConfirmDialog>
  );
}

"use client";

import type { ReactNode } from "react";
import { titleOf } from "@/components/context/snapshot-context";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { deleteSnapshot, type SnapshotInfo } from "@/lib/api/endpoints/snapshots";
import { useApiAction } from "@/lib/api/hooks";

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
    </ConfirmDialog>
  );
}

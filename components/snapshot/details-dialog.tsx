"use client";

import type { ReactNode, SubmitEvent } from "react";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import { annotateSnapshot, type SnapshotInfo } from "@/lib/api/endpoints/snapshots";
import { useApiAction } from "@/lib/api/hooks";

export function DetailsDialog({
  snapshot,
  onClose,
}: {
  snapshot: SnapshotInfo;
  onClose: () => void;
}): ReactNode {
  const saving = useApiAction(annotateSnapshot);
  function save(event: SubmitEvent<HTMLFormElement>): void {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const text = (name: string): string | null => String(form.get(name)).trim() || null;
    saving.mutate(
      { params: { id: snapshot.id }, body: { title: text("title"), note: text("note") } },
      { onSuccess: onClose },
    );
  }
  return (
    <Dialog title="Title and note" onClose={onClose}>
      <form onSubmit={save} className="space-y-3">
        <label className="block font-medium">
          Title
          <input
            name="title"
            maxLength={200}
            defaultValue={snapshot.title ?? ""}
            className="field mt-1 w-full font-normal"
          />
        </label>
        <label className="block font-medium">
          Note
          <textarea
            name="note"
            rows={5}
            maxLength={10_000}
            defaultValue={snapshot.note ?? ""}
            className="field mt-1 w-full font-normal"
          />
        </label>
        {saving.error && <Notice tone="critical">{saving.error.message}</Notice>}
        <div className="flex justify-end gap-2">
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" look="primary" disabled={saving.isPending}>
            Save
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

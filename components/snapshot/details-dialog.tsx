"use client";

import { useQueryClient } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Field } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { call } from "@/lib/api/client";
import { ApiError } from "@/lib/api/endpoint";
import { annotateSnapshot, getSnapshot, type SnapshotInfo } from "@/lib/api/endpoints/snapshots";
import { useAction } from "@/lib/api/hooks";

const FIELDS = ["title", "note"] as const;

type Details = Pick<SnapshotInfo, (typeof FIELDS)[number]>;

/** A textarea gives its lines back with other ends than a script may have stored. */
const tidy = (text: unknown): string | null =>
  String(text ?? "")
    .replaceAll("\r\n", "\n")
    .trim() || null;

export function DetailsDialog({
  snapshot,
  onClose,
}: {
  snapshot: SnapshotInfo;
  onClose: () => void;
}): ReactNode {
  const queries = useQueryClient();
  const [opened] = useState<Details>(snapshot);
  /** What someone else saved meanwhile, once it has been shown. */
  const [theirs, setTheirs] = useState<Partial<Details>>({});
  const seen = { ...opened, ...theirs };
  const params = { id: snapshot.id };

  const saving = useAction(async (form: FormData) => {
    const edited = FIELDS.filter((field) => tidy(form.get(field)) !== tidy(opened[field]));
    const pick = (fields: typeof edited, read: (field: keyof Details) => string | null): Partial<Details> =>
      Object.fromEntries(fields.map((field) => [field, read(field)]));
    const changes = pick(edited, (field) => tidy(form.get(field)));
    try {
      await call(annotateSnapshot, {
        params,
        body: { ...changes, expected: pick(edited, (field) => seen[field]) },
      });
      onClose();
    } catch (error) {
      if (!(error instanceof ApiError && error.code === "edited_meanwhile")) throw error;
      const now = await call(getSnapshot, { params });
      setTheirs(
        pick(
          edited.filter((field) => field in theirs || now[field] !== seen[field]),
          (field) => now[field],
        ),
      );
    }
    void queries.invalidateQueries();
  });

  const clashes = FIELDS.filter((field) => field in theirs);
  return (
    <ConfirmDialog
      title="Title and note"
      confirm={clashes.length > 0 ? "Save over theirs" : "Save"}
      cancel="Cancel"
      look="primary"
      action={saving}
      onConfirm={saving.mutate}
      onClose={onClose}
    >
      <Field label="Title">
        <input name="title" maxLength={200} defaultValue={opened.title ?? ""} className="field" />
      </Field>
      <Field label="Note">
        <textarea
          name="note"
          rows={5}
          maxLength={10_000}
          defaultValue={opened.note ?? ""}
          className="field"
        />
      </Field>
      {clashes.map((field) => (
        <Notice key={field} tone="critical">
          Nothing was saved: someone else has {theirs[field] ? "changed" : "removed"} the {field} meanwhile.
          {theirs[field] && (
            <>
              {" "}
              Copy what you want to keep of theirs:
              <blockquote className="mt-1 rounded-md bg-panel px-2.5 py-1 whitespace-pre-wrap">
                {theirs[field]}
              </blockquote>
            </>
          )}
        </Notice>
      ))}
    </ConfirmDialog>
  );
}

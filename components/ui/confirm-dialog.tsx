"use client";

import type { ReactNode } from "react";
import { Button, type Look } from "./button";
import { Dialog } from "./dialog";
import { Notice } from "./notice";

interface Props {
  /** The confirming button's words, which name what it does. */
  confirm: string;
  cancel?: string;
  look?: Look;
  /** What `useApiAction` gave. */
  action: { isPending: boolean; error: Error | null };
  /** `form` holds the values of any fields among the children. */
  onConfirm: (form: FormData) => void;
  onClose: () => void;
  children: ReactNode;
}

export function ConfirmForm({
  confirm,
  cancel = "Keep it",
  look = "danger",
  action,
  onConfirm,
  onClose,
  children,
}: Props): ReactNode {
  return (
    <form
      className="space-y-3 wrap-anywhere"
      onSubmit={(event) => {
        event.preventDefault();
        // React carries events out of a portal, to any form around the opener.
        event.stopPropagation();
        onConfirm(new FormData(event.currentTarget));
      }}
    >
      {children}
      {action.error && <Notice tone="critical">{action.error.message}</Notice>}
      <div className="flex flex-wrap justify-end gap-2">
        <Button onClick={onClose}>{cancel}</Button>
        <Button type="submit" look={look} disabled={action.isPending}>
          {confirm}
        </Button>
      </div>
    </form>
  );
}

/** Asks before an action, and stays open to say why if it fails. */
export function ConfirmDialog({ title, ...form }: Props & { title: string }): ReactNode {
  return (
    <Dialog title={title} onClose={form.onClose}>
      <ConfirmForm {...form} />
    </Dialog>
  );
}

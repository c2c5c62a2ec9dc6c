"use client";

import type { ComponentProps, ReactNode } from "react";
import { ConfirmDialog } from "./confirm-dialog";
import { Field } from "./field";

type Props = Pick<ComponentProps<typeof ConfirmDialog>, "title" | "action" | "onClose"> & {
  onRetire: (note: string) => void;
};

export function RetireDialog({ onRetire, ...dialog }: Props): ReactNode {
  return (
    <ConfirmDialog
      {...dialog}
      confirm="Retire"
      cancel="Cancel"
      look="primary"
      onConfirm={(form) => onRetire(form.get("note") as string)}
    >
      <p>
        A retired cluster leaves the fleet’s headline, tabs, metrics and plans, and keeps its name and
        history. It returns by itself if it is pulled or uploaded again, and you can put it back at any time.
      </p>
      <Field label="Why (optional)">
        <input name="note" maxLength={500} className="field" />
      </Field>
    </ConfirmDialog>
  );
}

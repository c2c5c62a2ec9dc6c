"use client";

import type { ReactNode } from "react";
import { ConfirmForm } from "@/components/ui/confirm-dialog";
import { CopyButton } from "@/components/ui/copy-button";
import { Dialog } from "@/components/ui/dialog";
import { Field } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { createToken, type TokenInfo } from "@/lib/api/endpoints/access";
import { useApiAction } from "@/lib/api/hooks";

function Secret({ secret }: { secret: string }): ReactNode {
  return (
    <div data-keep className="space-y-3">
      <Notice tone="warning">Copy it now. The server keeps only its hash, and cannot show it again.</Notice>
      <code className="block rounded-md bg-sunken p-2.5 text-xs wrap-anywhere select-all">{secret}</code>
      <div className="flex items-center justify-between gap-3">
        <p className="text-muted">
          Send it as <code>Authorization: Bearer …</code>
        </p>
        <CopyButton autoFocus look="primary" text={() => secret}>
          Copy the token
        </CopyButton>
      </div>
    </div>
  );
}

export function NewTokenDialog({ onClose }: { onClose: () => void }): ReactNode {
  const creation = useApiAction(createToken);
  function create(form: FormData): void {
    const [name, role] = [form.get("name") as string, form.get("role") as TokenInfo["role"]];
    creation.mutate({ body: { name, role, days: Number(form.get("days")) || undefined } });
  }
  // The answer holds the only copy of the secret.
  const close = (): void => (creation.isPending ? undefined : onClose());
  return (
    <Dialog title="New API token" onClose={close}>
      {creation.data ? (
        <Secret secret={creation.data.secret} />
      ) : (
        <ConfirmForm
          confirm="Make the token"
          cancel="Cancel"
          look="primary"
          action={creation}
          onConfirm={create}
          onClose={close}
        >
          <Field label="Name">
            <input name="name" required maxLength={100} placeholder="What it is for" className="field" />
          </Field>
          <div className="grid gap-3 sm:grid-cols-2">
            <Field label="Role">
              <select name="role" className="field">
                <option value="reader">Reader: reports and metrics</option>
                <option value="editor">Editor: also uploads, pulls and deletes</option>
              </select>
            </Field>
            <Field label="Expires">
              <select name="days" defaultValue="90" className="field">
                {[7, 30, 90, 365].map((days) => (
                  <option key={days} value={days}>
                    In {days} days
                  </option>
                ))}
                <option value="">Never</option>
              </select>
            </Field>
          </div>
        </ConfirmForm>
      )}
    </Dialog>
  );
}

"use client";

import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copy-button";
import { Dialog } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import { createToken, type TokenInfo } from "@/lib/api/endpoints/access";
import { useApiAction } from "@/lib/api/hooks";

function Secret({ secret }: { secret: string }): ReactNode {
  return (
    <div className="space-y-3">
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
  return (
    <Dialog title="New API token" onClose={onClose}>
      {creation.data ? (
        <Secret secret={creation.data.secret} />
      ) : (
        <form
          className="grid gap-3 sm:grid-cols-2"
          onSubmit={(event) => {
            event.preventDefault();
            create(new FormData(event.currentTarget));
          }}
        >
          <label className="grid gap-1 sm:col-span-2">
            Name
            <input name="name" required maxLength={100} placeholder="What it is for" className="field" />
          </label>
          <label className="grid gap-1">
            Role
            <select name="role" className="field">
              <option value="reader">Reader: reports and metrics</option>
              <option value="editor">Editor: also uploads, pulls and deletes</option>
            </select>
          </label>
          <label className="grid gap-1">
            Expires
            <select name="days" defaultValue="90" className="field">
              {[7, 30, 90, 365].map((days) => (
                <option key={days} value={days}>
                  In {days} days
                </option>
              ))}
              <option value="">Never</option>
            </select>
          </label>
          <div className="space-y-3 sm:col-span-2">
            {creation.error && <Notice tone="critical">{creation.error.message}</Notice>}
            <div className="flex justify-end gap-2">
              <Button onClick={onClose}>Cancel</Button>
              <Button type="submit" look="primary" disabled={creation.isPending}>
                Make the token
              </Button>
            </div>
          </div>
        </form>
      )}
    </Dialog>
  );
}

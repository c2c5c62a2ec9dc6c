"use client";

import { BellOff } from "lucide-react";
import { type ReactNode, useState } from "react";
import { ForEditors } from "@/components/context/session";
import { SeverityBadge } from "@/components/ui/badge";
import { Button, type ButtonProps } from "@/components/ui/button";
import { ConfirmDialog } from "@/components/ui/confirm-dialog";
import { Field } from "@/components/ui/field";
import { acknowledge, MOST_DAYS } from "@/lib/api/endpoints/acknowledgements";
import { listClusters } from "@/lib/api/endpoints/fleet";
import { useApi, useApiAction } from "@/lib/api/hooks";
import type { Acknowledged, Finding } from "@/lib/cluster/check";
import { counted, listed } from "@/lib/cluster/wording";
import { MAX_REASON, MAX_TICKET } from "@/lib/report/acknowledgement-fields";

const USUAL_DAYS = 7;
const NAMED_CLUSTERS = 5;

interface Target {
  /** A cause id. */
  cause: string;
  /** Without it, the whole cause is acknowledged. With it, the dialog offers both. */
  finding?: Pick<Finding, "id" | "severity" | "summary">;
  /** To start the form from. */
  earlier?: Acknowledged | null;
}

const dayAfter = (days: number): string =>
  new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10);

function AcknowledgeDialog({
  cause,
  finding,
  earlier,
  onClose,
}: Target & { onClose: () => void }): ReactNode {
  const action = useApiAction(acknowledge);
  const alike = useApi(listClusters, { query: { cause, sort: "name", limit: NAMED_CLUSTERS } }).data;
  const names = alike?.items.map(({ name }) => name) ?? [];
  const more = (alike?.total ?? 0) - names.length;
  const everywhere =
    alike &&
    `${counted(alike.total, "cluster")}: ${listed(more > 0 ? [...names, `${more} more`] : names, 9)}`;

  function submit(form: FormData): void {
    const text = (name: string): string => form.get(name) as string;
    const target = finding && form.get("scope") !== "cause" ? { finding: finding.id } : { cause };
    const body = { ...target, reason: text("reason"), ticket: text("ticket"), until: text("until") };
    action.mutate({ body }, { onSuccess: onClose });
  }
  return (
    <ConfirmDialog
      title={finding ? "Acknowledge this finding" : "Acknowledge this cause"}
      confirm="Acknowledge"
      cancel="Cancel"
      look="primary"
      action={action}
      onConfirm={submit}
      onClose={onClose}
    >
      {finding ? (
        <p>
          <SeverityBadge severity={finding.severity} /> {finding.summary}
        </p>
      ) : (
        <p>
          <span className="font-mono">{cause}</span> {everywhere && `in ${everywhere}`}
        </p>
      )}
      {finding && (alike?.total ?? 0) > 1 && (
        <fieldset className="space-y-1 *:flex *:items-baseline *:gap-2">
          <legend className="sr-only">What to acknowledge</legend>
          <label>
            <input type="radio" name="scope" value="finding" defaultChecked /> Only this finding
          </label>
          <label>
            <input type="radio" name="scope" value="cause" /> The same cause in all {everywhere}
          </label>
        </fieldset>
      )}
      <Field label="Reason">
        <input
          name="reason"
          required
          maxLength={MAX_REASON}
          defaultValue={earlier?.reason}
          className="field"
        />
      </Field>
      <Field label="Ticket link (optional)">
        <input
          name="ticket"
          inputMode="url"
          pattern="\s*[Hh][Tt][Tt][Pp][Ss]?://\S+\s*"
          title="An https:// or http:// link"
          placeholder="https://"
          maxLength={MAX_TICKET}
          defaultValue={earlier?.ticket}
          className="field"
        />
      </Field>
      <Field label="Until the end of (UTC)">
        <input
          name="until"
          type="date"
          required
          min={dayAfter(0)}
          max={dayAfter(MOST_DAYS - 1)}
          defaultValue={dayAfter(USUAL_DAYS)}
          className="field w-44"
        />
      </Field>
      <p className="text-muted">
        It stays listed, but leaves the headline and the alerts. It returns after that day, or if it gets
        worse. A cluster that gets the same cause later is not covered. This replaces any earlier
        acknowledgement.
      </p>
    </ConfirmDialog>
  );
}

/** Acknowledges a finding of the latest fleet, or a whole cause. A reader gets nothing. */
export function AcknowledgeButton({
  cause,
  finding,
  earlier,
  children = "Acknowledge",
  ...button
}: Target & ButtonProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <ForEditors>
      <Button icon={BellOff} onClick={() => setOpen(true)} {...button}>
        {children}
      </Button>
      {isOpen && <AcknowledgeDialog {...{ cause, finding, earlier }} onClose={() => setOpen(false)} />}
    </ForEditors>
  );
}

"use client";

import { type ReactNode, use } from "react";
import { SnapshotContext } from "@/components/context/snapshot-context";
import { getFindingAcknowledgement } from "@/lib/api/endpoints/acknowledgements";
import { useApi } from "@/lib/api/hooks";
import { counted } from "@/lib/cluster/wording";
import { AcknowledgeButton } from "./acknowledge-button";
import { AcknowledgedNote, TicketLink } from "./acknowledged";
import { WithdrawButton } from "./withdraw-button";

/**
 * What the fleet has made of a finding. An alert links to a pull, so a snapshot's drawer has it too.
 * A frozen fleet says what held when it was shared, and the demo is not in the fleet.
 */
export function AcknowledgementPanel({ id }: { id: string }): ReactNode {
  const shown = use(SnapshotContext)?.snapshot;
  const isFrozen = shown?.kind === "shared";
  const { data, error } = useApi(
    getFindingAcknowledgement,
    { params: { id }, query: { snapshot: isFrozen ? shown.id : "latest" } },
    { enabled: shown?.kind !== "demo" },
  );
  if (error) return <p className="text-muted">Whether it is acknowledged is not known: {error.message}</p>;
  if (!data?.open) return null;
  const { open, acknowledged, acknowledgement, ended } = data;
  const target = { cause: open.causeId, finding: { ...open, id }, earlier: acknowledged ?? ended };
  if (isFrozen && !acknowledged) return null;
  const others = (acknowledgement?.held ?? 1) - 1;
  const notes = [
    shown && (isFrozen ? "When the fleet was frozen." : "In the fleet now."),
    others > 0 && `With ${counted(others, "other finding")} of the same cause.`,
  ];
  return (
    <section aria-label="Acknowledgement" className="space-y-2 empty:hidden">
      {acknowledged && (
        <div className="panel px-3 py-2">
          <AcknowledgedNote {...acknowledged} />
          <p className="text-xs text-muted">{notes.filter(Boolean).join(" ")}</p>
        </div>
      )}
      {ended && (
        <p className="panel px-3 py-2 wrap-anywhere">
          It was acknowledged, but {ended.why}.{" "}
          <span className="text-muted">
            {ended.by}: {ended.reason}
          </span>{" "}
          <TicketLink ticket={ended.ticket} />
        </p>
      )}
      {!isFrozen && (
        <div className="flex flex-wrap gap-2 empty:hidden">
          <AcknowledgeButton {...target}>
            {acknowledged ? "Change or extend" : "Acknowledge"}
          </AcknowledgeButton>
          {acknowledgement && <WithdrawButton acknowledgement={acknowledgement} />}
        </div>
      )}
    </section>
  );
}

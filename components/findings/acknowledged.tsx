import { BellOff } from "lucide-react";
import type { ReactNode } from "react";
import { Badge, SeverityBadge } from "@/components/ui/badge";
import { Time } from "@/components/ui/text";
import type { Acknowledged, Finding } from "@/lib/cluster/check";

/** Grey, and never green: the fault is still there. */
export function AcknowledgedBadge({ children }: { children: ReactNode }): ReactNode {
  return (
    <Badge tone="unknown" icon={BellOff}>
      {children}
    </Badge>
  );
}

export function FindingBadge({
  finding,
}: {
  finding: Pick<Finding, "severity" | "acknowledged">;
}): ReactNode {
  if (!finding.acknowledged) return <SeverityBadge severity={finding.severity} />;
  return (
    <AcknowledgedBadge>
      <span className="sr-only">acknowledged</span> {finding.severity}
    </AcknowledgedBadge>
  );
}

/** An imported store has not been through the API's check, so anything but a web address stays text. */
export function TicketLink({ ticket }: Pick<Acknowledged, "ticket">): ReactNode {
  if (!ticket || !/^https?:\/\//i.test(ticket)) return ticket;
  return (
    <a href={ticket} target="_blank" rel="noreferrer" className="link wrap-anywhere">
      {ticket.replace(/^https:\/\//i, "")}
    </a>
  );
}

/** Who, until when, why, and the ticket. */
export function AcknowledgedNote({ by, until, reason, ticket }: Acknowledged): ReactNode {
  return (
    <p className="min-w-0 wrap-anywhere">
      <span className="text-muted">
        Acknowledged by {by} until <Time value={until} />:
      </span>{" "}
      {reason} <TicketLink ticket={ticket} />
    </p>
  );
}

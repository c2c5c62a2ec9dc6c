"use client";

import type { ReactNode } from "react";
import { FindingLink } from "@/components/findings/finding-link";
import { SeverityBadge } from "@/components/ui/badge";
import { Time } from "@/components/ui/text";
import type { Finding } from "@/lib/cluster/check";
import type { ClusterHeading } from "@/lib/report/views";
import { StaleMark } from "./freshness";

export function ClusterTitle({ cluster }: { cluster: ClusterHeading }): ReactNode {
  return (
    <div className="flex flex-wrap items-baseline gap-x-2 font-normal text-muted">
      <h2 className="font-semibold wrap-anywhere text-ink">{cluster.name}</h2>
      <StaleMark cluster={cluster} />
      <span className="wrap-anywhere">{[cluster.role, cluster.namespace].filter(Boolean).join(" · ")}</span>
      <span className="font-mono">{cluster.version}</span>
      <span className="ml-auto text-xs">
        captured <Time value={cluster.capturedAt} />
      </span>
    </div>
  );
}

/** One line for a finding, which opens its proof. */
export function FindingLine({ finding }: { finding: Finding }): ReactNode {
  return (
    <FindingLink
      finding={finding}
      className="group flex items-start gap-2 py-0.5 font-normal whitespace-normal"
    >
      <SeverityBadge severity={finding.severity} />
      <span className="min-w-0 wrap-anywhere">
        {finding.summary} <span className="link whitespace-nowrap group-hover:decoration-accent">Proof</span>
      </span>
    </FindingLink>
  );
}

/** A cluster's heading and findings, above what the screen draws for it. */
export function ClusterPanel({
  item,
  children,
}: {
  item: { cluster: ClusterHeading; findings: Finding[] };
  children: ReactNode;
}): ReactNode {
  return (
    <section className="panel">
      <div className="space-y-1 border-b px-3 py-2">
        <ClusterTitle cluster={item.cluster} />
        {item.findings.map((finding) => (
          <FindingLine key={finding.id} finding={finding} />
        ))}
      </div>
      {children}
    </section>
  );
}

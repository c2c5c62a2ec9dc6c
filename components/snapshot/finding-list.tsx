"use client";

import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { FindingLink } from "@/components/findings/finding-link";
import { ToldSummary } from "@/components/findings/story";
import { SeverityBadge } from "@/components/ui/badge";
import { WithCode } from "@/components/ui/text";
import { counted, listed } from "@/lib/cluster/wording";
import type { ReportCluster } from "@/lib/report/report";
import type { Row } from "@/lib/report/stories";
import { withAge } from "@/lib/report/verdict";

/** Each of a row's findings, with its own words and proof. They are drawn only once asked for: there may be thousands. */
function Alike({
  row: { alike, clusters, depth },
  names,
}: {
  row: Row;
  names: Map<string, string>;
}): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details
      className="px-3 pb-2.5 sm:pl-[6.75rem]"
      style={{ marginLeft: `${depth * 1.25}rem` }}
      onToggle={(event) => setOpen(event.currentTarget.open)}
    >
      <summary className="link wrap-anywhere">
        In{" "}
        {listed(
          clusters.map((key) => names.get(key) ?? key),
          5,
        )}
      </summary>
      <ul className="mt-1 max-h-96 overflow-y-auto">
        {isOpen &&
          alike.map((finding) => (
            <li key={finding.id}>
              <FindingLink
                finding={finding}
                className="flex items-start gap-2 rounded-md p-1 hover:bg-sunken/60"
              >
                <SeverityBadge severity={finding.severity} />
                <span className="min-w-0 wrap-anywhere">
                  <span className="font-medium">{names.get(finding.cluster)}</span>: {finding.summary}
                  {finding.confidence === "suspected" && <span className="text-muted"> (suspected)</span>}
                  {finding.unchecked && <span className="text-muted"> (unchecked)</span>}
                </span>
              </FindingLink>
            </li>
          ))}
      </ul>
    </details>
  );
}

export function FindingList({ rows, clusters }: { rows: Row[]; clusters: ReportCluster[] }): ReactNode {
  const names = new Map(clusters.map((cluster) => [cluster.key, withAge(cluster.name, cluster)]));
  return (
    <ol aria-label="Findings" className="panel divide-y overflow-hidden">
      {rows.map(({ finding, ...place }) => (
        <li key={finding.id}>
          <FindingLink
            finding={finding}
            className="group grid gap-x-3 gap-y-1 px-3 py-2.5 hover:bg-sunken/60 sm:grid-cols-[5.25rem_1fr_auto]"
          >
            <span className="flex items-center gap-x-2 self-start sm:flex-col sm:items-start sm:gap-y-0.5">
              <SeverityBadge severity={finding.severity} />
              <span className="text-xs text-muted">
                {finding.unchecked ? "unchecked" : finding.confidence}
              </span>
            </span>
            <span className="min-w-0 wrap-anywhere" style={{ paddingLeft: `${place.depth * 1.25}rem` }}>
              <span className="block text-base leading-snug font-medium">
                <ToldSummary step={{ finding, ...place }} />
                {place.clusters.length > 1 && !finding.summary.includes(names.get(finding.cluster) ?? "") && (
                  <span className="font-normal text-muted"> In {names.get(finding.cluster)}.</span>
                )}
              </span>
              <span className="mt-0.5 line-clamp-2 text-muted sm:line-clamp-1">
                <WithCode>{finding.remedy}</WithCode>
              </span>
            </span>
            <span className="flex items-center gap-2 self-start sm:w-60 sm:justify-end sm:text-right">
              <span className="min-w-0">
                <span className="block font-medium wrap-anywhere">
                  {place.clusters.length > 1
                    ? counted(place.clusters.length, "cluster")
                    : names.get(finding.cluster)}
                </span>
                <span className="block font-mono text-xs text-muted">{finding.check}</span>
              </span>
              <ChevronRight
                aria-hidden
                className="size-4 shrink-0 text-muted group-hover:text-accent max-sm:hidden"
              />
            </span>
          </FindingLink>
          {place.clusters.length > 1 && <Alike row={{ finding, ...place }} names={names} />}
        </li>
      ))}
    </ol>
  );
}

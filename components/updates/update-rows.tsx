"use client";

import { ChevronDown, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { FindingLink } from "@/components/findings/finding-link";
import { StaleMark } from "@/components/screen/freshness";
import { type Tone, TONES } from "@/components/ui/badge";
import { QueryLink } from "@/components/ui/query-link";
import { InView } from "@/components/ui/table";
import { Time, Wrapping } from "@/components/ui/text";
import { type Finding, qualifiedName } from "@/lib/cluster/check";
import { duration } from "@/lib/cluster/wording";
import { causeFirst } from "@/lib/report/stories";
import type { ViewItem } from "@/lib/report/views";
import { Details } from "./details";
import { nodeParts, operatorParts, type Part, ProgressBar } from "./progress-bar";
import { shortened } from "./shortened";
import { StateBadge } from "./states";

export const COLUMNS = [
  "Cluster",
  "State",
  "Release",
  "For",
  "Operators",
  "Nodes",
  "First cause",
  "Captured",
];

type Item = ViewItem<"updates">;

function Done({ parts }: { parts: Part[] }): ReactNode {
  const total = parts.reduce((sum, { count }) => sum + count, 0);
  if (total === 0) return null;
  return (
    <span className="flex items-center gap-2 tabular-nums">
      <ProgressBar parts={parts} className="h-2 w-10 shrink-0 2xl:w-16" />
      {parts.find(({ name }) => name === "updated")?.count ?? 0}/{total}
    </span>
  );
}

function releaseOf({ view: { update, state }, cluster }: Item, write: (version: string) => string): string {
  if (!update) return `${write(cluster.version ?? "")}${state === "running" ? ", new config" : ""}`;
  return `${update.stage === "install" ? "install" : write(update.from ?? "?")} → ${write(update.target)}`;
}

function toneOf({ view: { state } }: Item, faults: Finding[]): Tone | undefined {
  if (state === "stopped")
    return faults.some(({ severity }) => severity === "critical") ? undefined : "warning";
  return state === "settled" && faults.length > 0 ? "unknown" : undefined;
}

/** The row already says which update it is, so of that finding only the reason is shown. */
function Cause({ finding, reason }: { finding: Finding; reason: string | null }): ReactNode {
  const { icon: Icon, colours } = TONES[finding.severity];
  return (
    <FindingLink
      finding={finding}
      title={finding.summary}
      className="flex items-center gap-1.5 hover:underline"
    >
      <Icon aria-label={finding.severity} className={`size-4 shrink-0 rounded-full ${colours}`} />
      <span className="line-clamp-2 wrap-anywhere whitespace-normal first-letter:uppercase">
        {(finding.check === "cluster-update-stuck" && reason) || finding.summary}
      </span>
    </FindingLink>
  );
}

export function UpdateRows({ item, isOpen }: { item: Item; isOpen: boolean }): ReactNode {
  const { cluster, view } = item;
  const { update } = view;
  const findings = [...item.findings, ...item.linked];
  const faults = findings.filter(({ severity }) => severity !== "info");
  const steps = causeFirst([...faults, ...findings.filter(({ severity }) => severity === "info")]);
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  return (
    <tbody aria-label={cluster.name}>
      <tr className="whitespace-nowrap">
        <th scope="row" className="font-medium">
          <QueryLink
            set={{ open: isOpen ? "" : cluster.key }}
            aria-expanded={isOpen}
            title={qualifiedName(cluster)}
            className="flex items-center gap-1"
          >
            <Chevron aria-hidden className="size-4 shrink-0 text-muted" />
            <Wrapping>{cluster.name}</Wrapping>
            <StaleMark cluster={cluster} />
          </QueryLink>
        </th>
        <td>
          <StateBadge state={view.state} tone={toneOf(item, faults)} />
        </td>
        <td className="min-w-44 font-mono text-xs whitespace-normal" title={releaseOf(item, String)}>
          {releaseOf(item, shortened)
            .split(/(?<=[→,] )/)
            .map((part, index) => (
              <span key={index} className="inline-block whitespace-pre">
                {part}
              </span>
            ))}
        </td>
        <td className="tabular-nums">{typeof update?.minutes === "number" && duration(update.minutes)}</td>
        <td>{update?.operators && <Done parts={operatorParts(update.operators)} />}</td>
        <td>
          <Done parts={nodeParts(view.pools)} />
        </td>
        <td className="w-full min-w-56">
          {steps[0] && <Cause finding={steps[0].finding} reason={view.reason} />}
        </td>
        <td className="text-muted">
          <Time value={cluster.capturedAt} />
        </td>
      </tr>
      {isOpen && (
        <tr className="bg-transparent!">
          <td colSpan={COLUMNS.length}>
            <InView>
              <Details cluster={cluster.key} view={view} steps={steps} />
            </InView>
          </td>
        </tr>
      )}
    </tbody>
  );
}

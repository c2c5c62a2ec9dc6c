"use client";

import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import { QueryLink } from "@/components/ui/query-link";
import { getReport } from "@/lib/api/endpoints/snapshots";
import { useApi } from "@/lib/api/hooks";
import type { Report } from "@/lib/report/report";
import { verdictOf } from "@/lib/report/verdict";

/** What a report concludes, whatever its wording. */
function conclusions({ findings, unknowns }: Report): string {
  const found = findings.map(({ id, severity, confidence, subjects }) =>
    [id, severity, confidence, ...subjects.map((each) => each.name)].join(),
  );
  return [...found, ...new Set(unknowns.map(({ check, cluster }) => check + cluster))].sort().join("\n");
}

/** Offers both reports when today's release, catalogue or builds would conclude otherwise. */
export function ReanalysisNotice({ id, showing }: { id: string; showing: "first" | "current" }): ReactNode {
  const first = useApi(getReport, { params: { id }, query: { as: "first" } }).data;
  const current = useApi(getReport, { params: { id }, query: { as: "current" } }).data;
  if (!first || !current || conclusions(first) === conclusions(current)) return null;
  return (
    <Notice tone="info">
      {showing === "first" ? (
        <>
          These findings are as first reported. Today’s rules and catalogue, which the other tabs draw from,
          report differently: {verdictOf(current).toLowerCase()}.{" "}
          <QueryLink className="link" set={{ as: "current" }}>
            Show today’s findings
          </QueryLink>
        </>
      ) : (
        <>
          These findings come from today’s rules and catalogue. The first report differed:{" "}
          {verdictOf(first).toLowerCase()}.{" "}
          <QueryLink className="link" set={{ as: null }}>
            Show the first report
          </QueryLink>
        </>
      )}
    </Notice>
  );
}

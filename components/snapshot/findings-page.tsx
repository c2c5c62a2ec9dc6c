"use client";

import { SearchX } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { useSnapshot } from "@/components/context/snapshot-context";
import { CoveragePanel } from "@/components/coverage/coverage-panel";
import { UnknownList } from "@/components/findings/unknown-list";
import { ClusterFilter } from "@/components/screen/cluster-filter";
import { TONES } from "@/components/ui/badge";
import { CsvButton } from "@/components/ui/csv-button";
import { FilterBox } from "@/components/ui/filter-box";
import { Pager, usePage } from "@/components/ui/pager";
import { EmptyState } from "@/components/ui/states";
import type { Finding } from "@/lib/cluster/check";
import type { Cell } from "@/lib/report/csv";
import type { Report } from "@/lib/report/report";
import { rowsOf } from "@/lib/report/stories";
import { verdictOf } from "@/lib/report/verdict";
import { ClusterTable } from "./cluster-table";
import { FindingList } from "./finding-list";
import { WarningList } from "./warning-list";

const PAGE_SIZE = 50;

function Verdict({ report }: { report: Report }): ReactNode {
  const whole =
    report.unknowns.length + report.warnings.length === 0 &&
    !report.clusters.some((each) => each.stale) &&
    report.clusters.some((each) => each.passed.length > 0);
  const { icon: Icon, colours } = TONES[report.findings[0]?.severity ?? (whole ? "ok" : "unknown")];
  return (
    <h2 className="flex grow basis-80 items-center gap-2 text-base font-semibold">
      <span className={`rounded-md p-1.5 ${colours}`}>
        <Icon aria-hidden className="size-5" />
      </span>
      {verdictOf(report)}
    </h2>
  );
}

function csvRows(findings: Finding[], names: Map<string, string>): Cell[][] {
  return [
    ["severity", "confidence", "check", "cluster", "summary", "subjects", "remedy", "id"],
    ...findings.map(({ severity, confidence, check, cluster, summary, subjects, remedy, id }) => [
      severity,
      confidence,
      check,
      names.get(cluster),
      summary,
      subjects.map(({ kind, name }) => `${kind}/${name}`).join(" "),
      remedy,
      id,
    ]),
  ];
}

export function FindingsPage(): ReactNode {
  const { snapshot, report } = useSnapshot();
  const query = useSearchParams();
  const { offset } = usePage(PAGE_SIZE);
  const [key, wanted] = [query.get("cluster"), query.get("q")?.trim().toLowerCase() ?? ""];
  const names = new Map(report.clusters.map((cluster) => [cluster.key, cluster.name]));
  const inCluster = ({ cluster }: { cluster: string }): boolean => !key || cluster === key;
  const findings = report.findings.filter(inCluster).filter((finding) => {
    const { summary, check, severity, bug, cluster, subjects, evidence } = finding;
    const texts = [
      summary,
      finding.causeId ?? check,
      severity,
      bug,
      cluster,
      names.get(cluster),
      ...subjects.map((each) => each.name),
      ...evidence.map((each) => each.value),
    ];
    return texts.some((text) => text?.toLowerCase().includes(wanted));
  });
  const rows = rowsOf(findings);

  return (
    <div className="space-y-5">
      <div className="space-y-2">
        <div className="flex flex-wrap items-center gap-2">
          <Verdict report={report} />
          <ClusterFilter clusters={report.clusters} />
          {report.findings.length > 0 && <FilterBox placeholder="Filter findings" />}
          {findings.length > 0 && <CsvButton name="findings" rows={() => csvRows(findings, names)} />}
        </div>
        {findings.length > 0 && (
          <FindingList rows={rows.slice(offset, offset + PAGE_SIZE)} clusters={report.clusters} />
        )}
        {findings.length === 0 && report.findings.length > 0 && (
          <EmptyState icon={SearchX} title="No finding matches the filter" />
        )}
        <Pager total={rows.length} limit={PAGE_SIZE} />
      </div>
      <UnknownList unknowns={report.unknowns.filter(inCluster)} clusters={report.clusters} />
      <WarningList warnings={report.warnings} />
      {snapshot.kind !== "shared" && <ClusterTable report={report} hasHistory={snapshot.kind !== "demo"} />}
      <CoveragePanel clusters={report.clusters.filter((cluster) => inCluster({ cluster: cluster.key }))} />
    </div>
  );
}

"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { clusterHref } from "@/components/context/links";
import { CountBadges } from "@/components/ui/badge";
import { CsvButton } from "@/components/ui/csv-button";
import { Section } from "@/components/ui/page-header";
import { QueryLink } from "@/components/ui/query-link";
import { TableBox, TableHead } from "@/components/ui/table";
import { Time, Wrapping } from "@/components/ui/text";
import { qualifiedName } from "@/lib/cluster/check";
import { groupBy } from "@/lib/cluster/group-by";
import { counted } from "@/lib/cluster/wording";
import type { Report } from "@/lib/report/report";
import { countsOf } from "@/lib/report/verdict";

const COLUMNS = ["Cluster", "Role", "Version", "Pools", "Nodes", "Findings", "Passed", "Captured"];

export function ClusterTable({ report, hasHistory }: { report: Report; hasHistory: boolean }): ReactNode {
  const findings = groupBy(report.findings, (finding) => finding.cluster);
  const unknowns = groupBy(report.unknowns, (unknown) => unknown.cluster);
  const rows = report.clusters.map((cluster) => ({
    ...cluster,
    counts: countsOf({
      clusters: [cluster],
      findings: findings.get(cluster.key) ?? [],
      unknowns: unknowns.get(cluster.key) ?? [],
    }),
  }));
  const csv = (): (string | number | null)[][] => [
    COLUMNS,
    ...rows.map((row) => [
      row.name,
      row.role,
      row.version,
      row.pools.length,
      row.nodes.length,
      findings.get(row.key)?.length ?? 0,
      row.passed.join(" "),
      row.capturedAt,
    ]),
  ];
  return (
    <Section title="Clusters" aside={<CsvButton name="clusters" rows={csv} />}>
      <TableBox className="panel">
        <table className="data-table whitespace-nowrap">
          <TableHead columns={[...COLUMNS, ...(hasHistory ? ["History"] : [])]} />
          <tbody>
            {rows.map((row) => (
              <tr key={row.key}>
                <td className="whitespace-normal" title={qualifiedName(row)}>
                  <QueryLink
                    set={{ cluster: row.key, page: null }}
                    className={`link ${row.managementKey ? "ml-4" : ""}`}
                  >
                    <Wrapping>{row.name}</Wrapping>
                  </QueryLink>{" "}
                  <Wrapping className="ml-1 text-muted">{row.namespace}</Wrapping>
                </td>
                <td>{row.role}</td>
                <td>
                  {row.version ? (
                    <Wrapping least={17} className="font-mono">
                      {row.version}
                    </Wrapping>
                  ) : (
                    <span className="text-muted">unknown</span>
                  )}
                </td>
                <td className="tabular-nums">{row.pools.length}</td>
                <td className="tabular-nums">{row.nodes.length}</td>
                <td>
                  <CountBadges counts={row.counts} />
                </td>
                <td title={row.passed.join("\n")}>{counted(row.passed.length, "check")}</td>
                <td>
                  {row.capturedAtIsEstimate && "after "}
                  <Time value={row.capturedAt} />
                </td>
                {hasHistory && (
                  <td>
                    <Link prefetch={false} className="link" href={clusterHref(row.key)}>
                      Timeline<span className="sr-only"> of {row.name}</span>
                    </Link>
                  </td>
                )}
              </tr>
            ))}
          </tbody>
        </table>
      </TableBox>
    </Section>
  );
}

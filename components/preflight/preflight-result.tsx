"use client";

import { X } from "lucide-react";
import Link from "next/link";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { StaleMark } from "@/components/screen/freshness";
import { Badge } from "@/components/ui/badge";
import { buttonClass } from "@/components/ui/button";
import { CsvButton } from "@/components/ui/csv-button";
import { FilterBox } from "@/components/ui/filter-box";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/page-header";
import { Pager, usePage } from "@/components/ui/pager";
import { QueryLink } from "@/components/ui/query-link";
import { EmptyState } from "@/components/ui/states";
import { TableBox } from "@/components/ui/table";
import { Time, Wrapping } from "@/components/ui/text";
import { listed } from "@/lib/cluster/wording";
import { worstEffect } from "@/lib/planning/effect";
import type { Preflight, PreflightCluster, PreflightGroup } from "@/lib/planning/preflight";
import { describeTargetBuilds, summariseEffects, summarisePreflight } from "@/lib/planning/preflight-summary";
import { EFFECT_TONES, EffectBadge, VerdictBadge } from "./badges";
import { ClusterDrawer } from "./cluster-drawer";
import { HaproxyBadge } from "./node-pool-list";

const PAGE_SIZE = 50;
const CAUSE_COLUMNS = ["Verdict", "Cause", "Clusters", "Pools", "Nodes"];

function CauseTable({ groups }: { groups: PreflightGroup[] }): ReactNode {
  const rows = (): (string | number)[][] =>
    groups.map((each) => [each.verdict, each.cause, each.clusters.length, each.pools, each.nodes]);
  return (
    <Section
      title="By cause"
      aside={<CsvButton name="preflight-causes" rows={() => [CAUSE_COLUMNS, ...rows()]} />}
    >
      <TableBox className="panel">
        <table className="data-table tabular-nums [&_tr>:nth-child(n+3)]:w-24 [&_tr>:nth-child(n+3)]:text-right">
          <thead>
            <tr>
              {CAUSE_COLUMNS.map((column) => (
                <th key={column} className="first:w-28">
                  {column}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {groups.map((group, index) => (
              <tr key={index}>
                <td>
                  <VerdictBadge verdict={group.verdict} />
                </td>
                <td className="min-w-48 wrap-anywhere">
                  <QueryLink set={{ cause: index + 1, page: null }} className="link">
                    {group.cause}
                  </QueryLink>
                </td>
                <td>{group.clusters.length}</td>
                <td>{group.pools}</td>
                <td>{group.nodes}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </TableBox>
    </Section>
  );
}

function ClusterTable({
  clusters,
  changesOperator,
}: {
  clusters: PreflightCluster[];
  changesOperator: boolean;
}): ReactNode {
  const columns = [
    "Verdict",
    "Effect",
    "Hosted cluster",
    "Release",
    "Field at fault",
    "Control plane (A)",
    "Operator (B)",
    "Pools",
    "Nodes",
    "Captured",
  ];
  return (
    <TableBox className="panel">
      <table className="data-table whitespace-nowrap tabular-nums">
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column} className="first:w-28">
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {clusters.map((cluster) => (
            <tr key={cluster.key}>
              <td>
                <VerdictBadge verdict={cluster.verdict} />
              </td>
              <td>
                <EffectBadge effect={cluster.effect} />
              </td>
              <td className="whitespace-normal">
                <Wrapping className="text-muted">{cluster.namespace && `${cluster.namespace}/`}</Wrapping>
                <QueryLink data-row set={{ cluster: cluster.key }} className="link">
                  <Wrapping>{cluster.name}</Wrapping>
                </QueryLink>
                <StaleMark cluster={cluster} />{" "}
                {cluster.mismatchedNow && <Badge tone="warning">mismatched now</Badge>}{" "}
                {cluster.pools.some(({ rolling }) => rolling) && <Badge tone="info">rolling now</Badge>}{" "}
                {changesOperator && cluster.pools.some((pool) => pool.haproxyFromOperator) && (
                  <HaproxyBadge />
                )}
              </td>
              <td className="font-mono">
                <Wrapping least={12}>{cluster.release ?? "–"}</Wrapping>
              </td>
              <td className="min-w-48 font-mono wrap-anywhere whitespace-normal">
                {cluster.fields.join(", ") || "–"}
              </td>
              <td className="font-mono">{cluster.controlPlane?.hash ?? "–"}</td>
              <td className="font-mono">{cluster.operator?.hash ?? "–"}</td>
              <td>{cluster.pools.length}</td>
              <td>{cluster.nodes}</td>
              <td className="text-muted">
                <Time value={cluster.capturedAt} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </TableBox>
  );
}

export function PreflightResult({
  result,
  planHref,
  screenBase,
}: {
  result: Preflight;
  planHref: string;
  screenBase: string;
}): ReactNode {
  const search = useSearchParams();
  const { offset } = usePage(PAGE_SIZE);
  const [worst] = result.groups;
  if (!worst) {
    return (
      <EmptyState
        title={result.unmatched.length > 0 ? "The edit names no cluster here" : "No hosted clusters here"}
      >
        {result.unmatched.length > 0
          ? `No cluster here is ${listed(result.unmatched)}.`
          : "This change is for hosted clusters."}{" "}
        Choose a snapshot of a hypershift dump or of a management cluster.
      </EmptyState>
    );
  }

  const cause = result.groups[Number(search.get("cause")) - 1];
  const [inCause, wanted] = [new Set(cause?.clusters), search.get("q")?.trim().toLowerCase() ?? ""];
  const shown = result.clusters.filter(
    ({ key, name, namespace, pools }) =>
      (!cause || inCause.has(key)) &&
      [name, namespace, ...pools.flatMap((pool) => [pool.name, pool.effect])].some((each) =>
        each?.toLowerCase().includes(wanted),
      ),
  );
  const selected = result.clusters.find(({ key }) => key === search.get("cluster"));
  return (
    <>
      <Notice
        tone={
          worst.verdict === "breaks"
            ? "critical"
            : EFFECT_TONES[worstEffect(result.clusters.map(({ effect }) => effect))]
        }
      >
        <p className="text-base font-semibold">{summarisePreflight(result)}</p>
        <p className="text-base font-semibold">{summariseEffects(result)}</p>
        <p>{result.blindSpots.join(" ")}</p>
        <p>
          {describeTargetBuilds(result)} {result.scope} For all else that can hold an update,{" "}
          <Link href={planHref} className="link">
            plan the upgrade
          </Link>
          .
        </p>
        {Object.values(result.targetBuilds).some((ids) => ids?.length === 0) && (
          <Link href="/builds" className="link">
            Add the missing build from its source
          </Link>
        )}
      </Notice>
      <CauseTable groups={result.groups} />
      <div className="flex flex-wrap items-center gap-2">
        <FilterBox placeholder="Filter by cluster, pool or effect" />
        {cause && (
          <QueryLink
            set={{ cause: null, page: null }}
            title="Show every cause"
            className={`${buttonClass()} max-w-full`}
          >
            <span className="truncate">{cause.cause}</span>
            <X aria-hidden className="size-3.5 shrink-0" />
          </QueryLink>
        )}
      </div>
      {shown.length === 0 ? (
        <EmptyState title="No cluster matches the filter" />
      ) : (
        <ClusterTable
          clusters={shown.slice(offset, offset + PAGE_SIZE)}
          changesOperator={Boolean(result.target.operator)}
        />
      )}
      <Pager total={shown.length} limit={PAGE_SIZE} />
      {selected && <ClusterDrawer cluster={selected} result={result} screenBase={screenBase} />}
    </>
  );
}

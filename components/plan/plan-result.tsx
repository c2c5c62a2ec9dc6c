"use client";

import { X } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { StaleMark } from "@/components/screen/freshness";
import { buttonClass } from "@/components/ui/button";
import { FilterBox } from "@/components/ui/filter-box";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/page-header";
import { Pager } from "@/components/ui/pager";
import { QueryLink } from "@/components/ui/query-link";
import { EmptyState } from "@/components/ui/states";
import { TableBox, TableHead } from "@/components/ui/table";
import { Time, Wrapping } from "@/components/ui/text";
import { PLAN_STATES, type PlannedCluster, type PlanPage } from "@/lib/planning/plan/model";
import { describeNodesOf, describeRoute, PLAN_SCOPE, summarisePlan } from "@/lib/planning/plan/summary";
import { ClusterBadge, type Standing, StandingBadge, toneOf } from "./badges";
import { ClusterDrawer } from "./cluster-drawer";
import { ChoreTable, UNFILTERED, WaveTable } from "./overview";

export const PAGE_SIZE = 50;
export const STANDINGS: Standing[] = [...PLAN_STATES, "arrived"];

function FirstReason({ reasons }: Pick<PlannedCluster, "reasons">): ReactNode {
  const [first] = reasons;
  if (!first) return "–";
  const more = new Set(reasons.map(({ title }) => title)).size - 1;
  return (
    <span className={first.weight === "note" ? "text-muted" : undefined}>
      {first.title} {more > 0 && <span className="whitespace-nowrap text-muted">+{more}</span>}
    </span>
  );
}

function ClusterTable({ clusters, total }: Pick<PlanPage, "clusters" | "total">): ReactNode {
  if (clusters.length === 0) return total === 0 && <EmptyState title="No cluster matches the filter" />;
  return (
    <TableBox className="panel">
      <table className="data-table tabular-nums">
        <TableHead
          columns={["State", "Cluster", "Management", "Route", "Reasons", "Nodes", "Wave", "Captured"]}
        />
        <tbody>
          {clusters.map((cluster) => (
            <tr key={cluster.key}>
              <td className="w-0">
                <ClusterBadge cluster={cluster} />
              </td>
              <td>
                <QueryLink
                  data-row
                  set={{ cluster: cluster.key }}
                  className="link"
                  title={cluster.namespace ?? undefined}
                >
                  <Wrapping>{cluster.name}</Wrapping>
                </QueryLink>
                <StaleMark cluster={cluster} />
              </td>
              <td>
                <Wrapping least={16}>{cluster.management?.name ?? "–"}</Wrapping>
              </td>
              <td title={describeRoute(cluster)} className="min-w-52 font-mono text-xs">
                <span className="line-clamp-3">{describeRoute(cluster)}</span>
              </td>
              <td className="min-w-48 wrap-anywhere">
                <FirstReason reasons={cluster.reasons} />
              </td>
              <td className="min-w-28">{describeNodesOf(cluster)}</td>
              <td>{cluster.wave ?? "–"}</td>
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

function Filters({ counts, budgetsUnseen, chores }: PlanPage): ReactNode {
  const search = useSearchParams();
  const [state, chore, wave] = ["state", "chore", "wave"].map((name) => search.get(name));
  const narrowed = chore ? (chores.find(({ id }) => id === chore)?.title ?? chore) : wave && `Wave ${wave}`;
  return (
    <div className="flex flex-wrap items-center gap-2">
      <FilterBox placeholder="Filter by cluster, its host or a pool" />
      {STANDINGS.filter((each) => counts[each] > 0 || each === state).map((each) => (
        <QueryLink
          key={each}
          set={{ ...UNFILTERED, state: each === state ? null : each }}
          aria-current={each === state || undefined}
          className={`${buttonClass()} aria-[current]:border-accent aria-[current]:ring-1 aria-[current]:ring-accent`}
        >
          <StandingBadge standing={each} budgetsUnseen={budgetsUnseen > 0} />{" "}
          {counts[each].toLocaleString("en")}
        </QueryLink>
      ))}
      {narrowed && (
        <QueryLink set={UNFILTERED} title="Show every cluster" className={`${buttonClass()} max-w-full`}>
          <span className="truncate">{narrowed}</span>
          <X aria-hidden className="size-3.5 shrink-0" />
        </QueryLink>
      )}
    </div>
  );
}

/** `base` goes before the path of a cluster's tabs. */
export function PlanResult({ plan, base }: { plan: PlanPage; base: string }): ReactNode {
  const key = useSearchParams().get("cluster");
  const selected = plan.clusters.find((cluster) => cluster.key === key);
  const worst = STANDINGS.find((each) => plan.counts[each] > 0 || (each === "unknown" && plan.incomplete));
  return (
    <>
      <Notice tone={toneOf(worst ?? "unknown", plan.budgetsUnseen > 0)}>
        <p className="text-base font-semibold">{summarisePlan(plan)}</p>
        <p>{PLAN_SCOPE}</p>
      </Notice>
      <div className="grid items-start gap-3 xl:grid-cols-[2fr_1fr] [&>*]:min-w-0">
        <ChoreTable chores={plan.chores} />
        <WaveTable waves={plan.waves} />
      </div>
      <Section title="Clusters">
        <div id="clusters" className="space-y-2">
          <Filters {...plan} />
          <ClusterTable clusters={plan.clusters} total={plan.total} />
          <Pager total={plan.total} limit={PAGE_SIZE} />
        </div>
      </Section>
      {selected && <ClusterDrawer cluster={selected} base={base} />}
    </>
  );
}

"use client";

import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { ChangeTable } from "@/components/configs/change-table";
import { GapNotices } from "@/components/configs/diff-details";
import { StaleMark } from "@/components/screen/freshness";
import { Badge } from "@/components/ui/badge";
import { Dialog } from "@/components/ui/dialog";
import { FilterBox } from "@/components/ui/filter-box";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/page-header";
import { Pager, usePage } from "@/components/ui/pager";
import { pushQuery, QueryLink } from "@/components/ui/query-link";
import { EmptyState } from "@/components/ui/states";
import { TableBox, TableHead } from "@/components/ui/table";
import { Time } from "@/components/ui/text";
import { worstOf } from "@/lib/configs/cost";
import {
  cautionsOf,
  type ConfigPreflight,
  type ConfigPreflightCluster,
  describeBatches,
  describeLeftOut,
  summariseConfigPreflight,
} from "@/lib/planning/config-preflight";
import type { PoolPrediction } from "@/lib/planning/machine-config";
import { EFFECT_TONES, EffectBadge } from "./badges";

const PAGE_SIZE = 50;

function PoolDetail({ pool }: { pool: PoolPrediction }): ReactNode {
  return (
    <Section title={pool.name} aside={<span className="text-muted">{describeBatches(pool)}</span>}>
      <div className="space-y-2 wrap-anywhere">
        <p>
          <EffectBadge effect={pool.effect} /> {pool.summary}
        </p>
        {pool.changes.length > 0 && (
          <div className="panel">
            <ChangeTable changes={pool.changes} />
          </div>
        )}
        {cautionsOf(pool).map((caution, index) => (
          <Notice key={index} tone="warning">
            {caution}
          </Notice>
        ))}
        <GapNotices gaps={pool.gaps} />
      </div>
    </Section>
  );
}

interface Row {
  cluster: ConfigPreflightCluster;
  /** Absent in the row that says that pools were not collected. */
  pool?: PoolPrediction;
}

function PoolRow({ cluster, pool }: Row): ReactNode {
  return (
    <tr>
      <td>
        <EffectBadge effect={pool?.effect ?? "unknown"} />
      </td>
      <td>
        <QueryLink data-row set={{ cluster: cluster.key }} className="link">
          {cluster.name}
        </QueryLink>
        <StaleMark cluster={cluster} />
      </td>
      <td>{pool?.name ?? "–"}</td>
      <td className="w-full min-w-80 wrap-anywhere whitespace-normal">
        {pool?.summary ?? cluster.gaps[0]?.missing} {pool?.paused && <Badge tone="info">paused</Badge>}{" "}
        {pool?.holds[0] && <Badge tone="warning">a budget holds the drain</Badge>}
      </td>
      <td>{pool?.nodeCount ?? "–"}</td>
      <td>{pool && pool.effect !== "unchanged" && pool.effect !== "refused" ? pool.batchSize : "–"}</td>
      <td className="text-muted">
        <Time value={cluster.capturedAt} />
      </td>
    </tr>
  );
}

/** A pool that does not select it gets a row only if no pool of its cluster does. */
function rowsOf(cluster: ConfigPreflightCluster): Row[] {
  const touched = cluster.pools.filter(({ effect, takes }) => effect !== "unchanged" || takes.length > 0);
  const pools = touched.length > 0 ? touched : cluster.pools;
  return [...pools.map((pool) => ({ cluster, pool })), ...(cluster.gaps.length > 0 ? [{ cluster }] : [])];
}

export function ConfigResult({ result }: { result: ConfigPreflight }): ReactNode {
  const search = useSearchParams();
  const { offset } = usePage(PAGE_SIZE);
  if (result.clusters.length === 0) {
    return (
      <EmptyState title="No MachineConfigPools here">
        Choose a must-gather, or a standalone or management cluster. {describeLeftOut(result)}
      </EmptyState>
    );
  }
  const wanted = search.get("q")?.trim().toLowerCase() ?? "";
  const rows = result.clusters
    .flatMap(rowsOf)
    .filter(({ cluster, pool }) =>
      [cluster.name, pool?.name, pool?.effect ?? "unknown"].some((each) =>
        each?.toLowerCase().includes(wanted),
      ),
    );
  const selected = result.clusters.find(({ key }) => key === search.get("cluster"));
  return (
    <>
      <Notice tone={EFFECT_TONES[worstOf(result.clusters.map(({ effect }) => effect))]}>
        <p className="text-base font-semibold">{summariseConfigPreflight(result)}</p>
        <p>
          Read from {result.target.machineConfig}, and merged as the machine-config operator would.{" "}
          {describeLeftOut(result)}
        </p>
      </Notice>
      <FilterBox placeholder="Filter by cluster, pool or effect" />
      {rows.length === 0 ? (
        <EmptyState title="No pool matches the filter" />
      ) : (
        <TableBox className="panel">
          <table className="data-table whitespace-nowrap tabular-nums">
            <TableHead columns={["Effect", "Cluster", "Pool", "Why", "Nodes", "At a time", "Captured"]} />
            <tbody>
              {rows.slice(offset, offset + PAGE_SIZE).map((row) => (
                <PoolRow key={`${row.cluster.key} ${row.pool?.name}`} {...row} />
              ))}
            </tbody>
          </table>
        </TableBox>
      )}
      <Pager total={rows.length} limit={PAGE_SIZE} />
      {selected && (
        <Dialog place="drawer" title={selected.name} onClose={() => pushQuery({ cluster: null })}>
          <div className="space-y-4">
            <GapNotices gaps={selected.gaps} />
            {selected.pools
              .toSorted((a, b) => b.takes.length - a.takes.length)
              .map((pool) => (
                <PoolDetail key={pool.name} pool={pool} />
              ))}
          </div>
        </Dialog>
      )}
    </>
  );
}

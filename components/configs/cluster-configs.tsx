"use client";

import { GitCompareArrows } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { ClusterPanel } from "@/components/screen/cluster-panel";
import { Badge, type Tone } from "@/components/ui/badge";
import { buttonClass } from "@/components/ui/button";
import { type QueryChanges, QueryLink } from "@/components/ui/query-link";
import { TableBox, TableHead } from "@/components/ui/table";
import { Time, Wrapping } from "@/components/ui/text";
import type { Override } from "@/lib/configs/overrides";
import type { ConfigsView, PoolConfigs, RenderedConfig } from "@/lib/configs/view";
import { counted } from "@/lib/cluster/wording";
import type { ViewItem } from "@/lib/report/views";
import { EntryName } from "./change-table";
import { Comparison } from "./comparison";
import { DiffDetails, GapNotices } from "./diff-details";

const POOL_STATES: Record<PoolConfigs["state"], { tone: Tone; label: string }> = {
  settled: { tone: "ok", label: "settled" },
  rolling: { tone: "info", label: "rolling" },
  paused: { tone: "info", label: "paused" },
  degraded: { tone: "critical", label: "degraded" },
  unknown: { tone: "unknown", label: "cannot tell" },
};

const HASH_STATES: Record<RenderedConfig["state"], { tone: Tone; label: string }> = {
  reproduced: { tone: "ok", label: "reproduced" },
  "not-reproduced": { tone: "unknown", label: "not reproduced" },
  edited: { tone: "warning", label: "edited" },
  "no-body": { tone: "unknown", label: "not recomputed" },
};

function comparing(cluster: string, from: string, to: string): QueryChanges {
  return { cluster, from, to, fromSnapshot: null, fromCluster: null, page: null };
}

function Recomputed({ config }: { config: RenderedConfig | undefined }): ReactNode {
  if (!config) return <Badge tone="unknown">not in the input</Badge>;
  const { tone, label } = HASH_STATES[config.state];
  return (
    <span title={config.hash ?? undefined}>
      <Badge tone={tone}>{label}</Badge> <span className="text-muted">{config.note}</span>
    </span>
  );
}

function ConfigTable({
  pool,
  view,
  cluster,
}: {
  pool: PoolConfigs;
  view: ConfigsView;
  cluster: string;
}): ReactNode {
  const { target } = pool;
  const named = (name: string | null): RenderedConfig | undefined =>
    view.rendered.find((each) => each.name === name);
  return (
    <TableBox>
      <table aria-label={`Rendered configs of ${pool.name}`} className="data-table">
        <TableHead
          columns={["Rendered config", "Nodes on it", "Going to it", "Release", "Rendered", "Recomputed"]}
        />
        <tbody>
          {pool.configs.map(({ name, nodesOn, nodesGoing }) => {
            const config = named(name);
            return (
              <tr key={name}>
                <td className="w-[34%] min-w-72">
                  <span className="font-mono">{name}</span>{" "}
                  {name === target ? (
                    <span className="text-muted">newest</span>
                  ) : (
                    config &&
                    target &&
                    named(target) && (
                      <QueryLink className="link" set={comparing(cluster, name, target)}>
                        Diff<span className="sr-only"> {name} with the newest</span>
                      </QueryLink>
                    )
                  )}
                </td>
                <td className="w-24 tabular-nums">{pool.nodesSeen > 0 ? nodesOn : "–"}</td>
                <td className="w-24 tabular-nums">{nodesGoing || "–"}</td>
                <td className="w-40 font-mono">
                  <Wrapping least={17}>{config?.release ?? "–"}</Wrapping>
                </td>
                <td className="w-40">{config?.createdAt ? <Time value={config.createdAt} /> : "–"}</td>
                <td className="min-w-56">
                  <Recomputed config={config} />
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </TableBox>
  );
}

function Overrides({ overrides }: { overrides: Override[] }): ReactNode {
  return (
    <details open={overrides.length <= 3} className="px-3 py-2">
      <summary className="text-muted">{counted(overrides.length, "override")}</summary>
      <ul className="mt-1 space-y-0.5">
        {overrides.map((each) => (
          <li key={`${each.section} ${each.name} ${each.config}`}>
            <EntryName {...each} />: <span className="font-mono">{each.by}</span> overrides{" "}
            <span className="font-mono">{each.config}</span>
          </li>
        ))}
      </ul>
    </details>
  );
}

/** A cluster's pools, or the comparison that the query asks for. */
export function ClusterConfigs({ item, view }: { item: ViewItem<"hashes">; view: ConfigsView }): ReactNode {
  const search = useSearchParams();
  const cluster = item.cluster.key;
  const [from, to] = [search.get("from"), search.get("to")];
  if (search.get("cluster") === cluster && from && to) {
    return (
      <ClusterPanel item={item}>
        <Comparison cluster={cluster} from={from} to={to} rendered={view.rendered} />
      </ClusterPanel>
    );
  }
  const reproduced = view.rendered.filter(({ state }) => state === "reproduced").length;
  const [newest] = view.rendered;
  const earlier =
    view.rendered.find((each) => each !== newest && each.pool === newest?.pool) ?? view.rendered[1] ?? newest;
  return (
    <ClusterPanel item={item}>
      <div className="divide-y">
        <div className="space-y-2 px-3 py-2 empty:hidden">
          <GapNotices gaps={view.gaps} />
        </div>
        {view.pools.map((pool) => (
          <section key={pool.name} aria-label={`Pool ${pool.name}`}>
            <h3 className="px-3 py-2 font-medium wrap-anywhere">
              <Badge tone={POOL_STATES[pool.state].tone}>{POOL_STATES[pool.state].label}</Badge>{" "}
              {pool.summary}
            </h3>
            {pool.configs.length > 0 && <ConfigTable pool={pool} view={view} cluster={cluster} />}
            {pool.diff && <DiffDetails diff={pool.diff} said={view.gaps} />}
            {pool.overrides.length > 0 && <Overrides overrides={pool.overrides} />}
          </section>
        ))}
        {newest && earlier && (
          <p className="flex flex-wrap items-center gap-3 px-3 py-2">
            <QueryLink className={buttonClass()} set={comparing(cluster, earlier.name, newest.name)}>
              <GitCompareArrows aria-hidden className="size-4" />
              Compare any two
            </QueryLink>
            <span className="text-muted">
              {counted(view.rendered.length, "rendered config")}
              {reproduced > 0 && `, ${reproduced} reproduced`}
            </span>
          </p>
        )}
      </div>
    </ClusterPanel>
  );
}

"use client";

import { Pause, RefreshCw } from "lucide-react";
import type { ReactNode } from "react";
import { ClusterPanel } from "@/components/screen/cluster-panel";
import { ScreenFrame } from "@/components/screen/screen-frame";
import { Badge } from "@/components/ui/badge";
import { listed } from "@/lib/fleet/wording";
import type { NumaView, OperatorView } from "@/lib/numa/view";
import type { Cell } from "@/lib/report/csv";
import type { ViewItem } from "@/lib/report/views";
import { Mapping } from "./mapping";
import { ZoneTable } from "./zone-table";

type Item = ViewItem<"numa">;

function csvRows(items: Item[]): Cell[][] {
  const rows = items.flatMap(({ cluster, view }) =>
    view.nodes.flatMap((node) => {
      const groups = view.groups.filter(({ pools }) => pools?.some((pool) => node.pools.includes(pool)));
      const start = [
        cluster.name,
        groups.map(({ index }) => index).join(" "),
        node.pools.join(" "),
        node.name,
        node.policy,
      ];
      const resources = (node.zones ?? []).flatMap((zone) =>
        zone.resources.map(({ name, available, allocatable }) => [zone.name, name, available, allocatable]),
      );
      return (resources.length > 0 ? resources : [[null, null, null, null]]).map((cells) => [
        ...start,
        ...cells,
      ]);
    }),
  );
  return [
    ["cluster", "groups", "pools", "node", "policy", "zone", "resource", "available", "allocatable"],
    ...rows,
  ];
}

/** Available is not drawn green: an operator that says so may still be misconfigured. */
function OperatorState({ state }: Pick<OperatorView, "state">): ReactNode {
  if (!state) return <Badge tone="unknown">no status</Badge>;
  if (state.type === "Degraded") return <Badge tone="critical">Degraded</Badge>;
  return (
    <Badge tone="info" icon={state.type === "Progressing" ? RefreshCw : undefined}>
      {state.type}
    </Badge>
  );
}

function Facts({ view, operator }: { view: NumaView; operator: OperatorView }): ReactNode {
  const { state } = operator;
  return (
    <div className="flex flex-wrap items-center gap-x-5 gap-y-1 px-3 pb-2.5 text-muted">
      <span title={state?.message || state?.reason}>
        The operator says <OperatorState state={state} />
      </span>
      {operator.reconciliationPaused && (
        <Badge tone="warning" icon={Pause}>
          reconciliation paused, so its status may be stale
        </Badge>
      )}
      {view.schedulerName && (
        <span>
          Scheduler <code className="text-ink">{view.schedulerName}</code>
        </span>
      )}
      {view.unselectedPools.length > 0 && (
        <span>
          Not selected <span className="text-ink">{listed(view.unselectedPools, 6)}</span>
        </span>
      )}
    </div>
  );
}

function ClusterNuma({ item }: { item: Item }): ReactNode {
  const { view } = item;
  return (
    <ClusterPanel item={item}>
      {view.groups.length > 0 ? (
        <div
          role="group"
          aria-label={`Node groups of ${item.cluster.name}`}
          tabIndex={0}
          className="overflow-x-auto"
        >
          <Mapping view={view} />
        </div>
      ) : (
        <p className="px-3 py-2 text-muted">
          {view.operator
            ? "The operator has no node groups, so it runs no exporter."
            : "This snapshot has no NUMAResourcesOperator, so there are no node groups to draw."}
        </p>
      )}
      {view.operator && <Facts view={view} operator={view.operator} />}
      {view.nodes.length > 0 && <ZoneTable nodes={view.nodes} />}
    </ClusterPanel>
  );
}

export function NumaScreen(): ReactNode {
  return (
    <ScreenFrame
      screen="numa"
      empty="This snapshot has no objects of the NUMA Resources Operator. A default must-gather leaves them out, and the operator's own has them."
      csv={csvRows}
    >
      {(items) => items.map((item) => <ClusterNuma key={item.cluster.key} item={item} />)}
    </ScreenFrame>
  );
}

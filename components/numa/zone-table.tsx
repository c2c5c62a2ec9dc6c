"use client";

import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { QueryLink } from "@/components/ui/query-link";
import { TableBox, TableHead } from "@/components/ui/table";
import type { NodeView, ResourceView, ZoneView } from "@/lib/numa/view";
import { PolicyBadge } from "./policy-badge";

const NODES_AT_FIRST = 25;

const COLUMNS = ["CPU free", "Memory free", "Huge pages free", "Devices free"] as const;

function columnOf({ name }: ResourceView): (typeof COLUMNS)[number] {
  if (name === "cpu") return "CPU free";
  if (name === "memory") return "Memory free";
  return name.startsWith("hugepages-") ? "Huge pages free" : "Devices free";
}

function Meter({ resource }: { resource: ResourceView }): ReactNode {
  const { name, available, allocatable } = resource;
  const inBytes = name === "memory" || name.startsWith("hugepages-");
  const [unit, size] = !inBytes ? ["", 1] : allocatable < 2 ** 30 ? [" MiB", 2 ** 20] : [" GiB", 2 ** 30];
  const amount = (value: number): string => (value / size).toLocaleString("en", { maximumFractionDigits: 1 });
  return (
    <div className="flex items-center gap-2 tabular-nums">
      <span aria-hidden className="h-1.5 w-14 shrink-0 overflow-hidden rounded-full bg-line">
        <span
          className="block h-full bg-accent"
          style={{ width: `${(100 * available) / (allocatable || 1)}%` }}
        />
      </span>
      <span>
        {amount(available)}{" "}
        <span className="text-muted">
          of {amount(allocatable)}
          {unit}
          {name !== "cpu" && name !== "memory" && ` (${name.replace("hugepages-", "")})`}
        </span>
      </span>
    </div>
  );
}

function ZoneCells({ zone, columns }: { zone: ZoneView; columns: string[] }): ReactNode {
  return (
    <>
      <td className="font-mono">{zone.name}</td>
      {columns.map((column) => {
        const resources = zone.resources.filter((each) => columnOf(each) === column && each.allocatable > 0);
        return (
          <td key={column}>
            {resources.map((resource) => (
              <Meter key={resource.name} resource={resource} />
            ))}
            {resources.length === 0 && <span className="text-muted">none</span>}
          </td>
        );
      })}
    </>
  );
}

function NodeRows({ node, columns }: { node: NodeView; columns: string[] }): ReactNode {
  const [first, ...rest] = node.zones ?? [];
  const span = { rowSpan: rest.length + 1, className: "align-top font-normal group-last:border-b-0" };
  return (
    <tbody className="group">
      <tr>
        <th scope="rowgroup" {...span}>
          {node.name}
        </th>
        <td {...span}>{node.pools.join(", ") || <span className="text-muted">none known</span>}</td>
        <td {...span} title={node.policyFrom ?? undefined}>
          <PolicyBadge node={node} />
          {node.scope && <span className="text-xs text-muted"> per {node.scope}</span>}
        </td>
        {first ? (
          <ZoneCells zone={first} columns={columns} />
        ) : (
          <td colSpan={columns.length + 1} className="text-muted">
            No NodeResourceTopology in this snapshot
          </td>
        )}
      </tr>
      {rest.map((zone) => (
        <tr key={zone.name}>
          <ZoneCells zone={zone} columns={columns} />
        </tr>
      ))}
    </tbody>
  );
}

/** Each node's NUMA zones, with what is free of what can be allocated. */
export function ZoneTable({ nodes }: { nodes: NodeView[] }): ReactNode {
  const search = useSearchParams();
  const wanted = search.get("q")?.trim().toLowerCase() ?? "";
  const named = nodes.filter((node) => [node.name, ...node.pools].some((name) => name.includes(wanted)));
  // The filter may have matched the cluster's name instead.
  const matching = named.length > 0 ? named : nodes;
  const shown = search.get("nodes") === "all" ? matching : matching.slice(0, NODES_AT_FIRST);
  const hasDevices = nodes.some(({ zones }) =>
    zones?.some(({ resources }) => resources.some((each) => columnOf(each) === "Devices free")),
  );
  const columns = COLUMNS.filter((column) => hasDevices || column !== "Devices free");
  return (
    <TableBox className="border-t">
      <table className="data-table whitespace-nowrap [&_thead_th]:rounded-none!">
        <TableHead columns={["Node", "Selected through", "Topology policy", "Zone", ...columns]} />
        {shown.map((node) => (
          <NodeRows key={node.name} node={node} columns={columns} />
        ))}
      </table>
      {shown.length < matching.length && (
        <p className="border-t px-3 py-1.5">
          <QueryLink set={{ nodes: "all" }} className="link">
            Show all {matching.length} nodes
          </QueryLink>
        </p>
      )}
    </TableBox>
  );
}

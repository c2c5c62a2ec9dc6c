"use client";

import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { QueryLink } from "@/components/ui/query-link";
import { TableBox, TableHead } from "@/components/ui/table";
import { Time, Wrapping } from "@/components/ui/text";
import type { ConfigsView } from "@/lib/configs/view";
import type { ViewItem } from "@/lib/report/views";
import { ClusterConfigs } from "./cluster-configs";

function isQuiet({ pools }: ConfigsView): boolean {
  return pools.length > 0 && pools.every(({ state }) => state === "settled");
}

/** One row for each cluster whose pools have all settled. */
function QuietConfigs({ items }: { items: ViewItem<"hashes">[] }): ReactNode {
  return (
    <TableBox className="panel">
      <table aria-label="Clusters whose pools have settled" className="data-table">
        <TableHead columns={["Cluster", "Rendered configs", "Pools", "Overrides", "Captured"]} />
        <tbody>
          {items.map(({ cluster, view }) => {
            const pools = view.configs?.pools ?? [];
            const gap = view.configs?.gaps[0];
            const isEdited = view.configs?.rendered.some(
              ({ name, state }) => state === "edited" && pools.some(({ target }) => target === name),
            );
            return (
              <tr key={cluster.key}>
                <th scope="row" className="font-medium">
                  <QueryLink data-row className="link" set={{ cluster: cluster.key, page: null }}>
                    <Wrapping>{cluster.name}</Wrapping>
                  </QueryLink>
                </th>
                <td>{isEdited ? <Badge tone="warning">edited</Badge> : <Badge tone="ok">settled</Badge>}</td>
                <td>{pools.map(({ name }) => name).join(", ")}</td>
                <td className="tabular-nums">
                  {gap ? (
                    <span className="text-muted">{gap.missing}</span>
                  ) : (
                    pools.flatMap(({ overrides }) => overrides).length || "–"
                  )}
                </td>
                <td>
                  <Time value={cluster.capturedAt} />
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
    </TableBox>
  );
}

/** The clusters of a page that have rendered configs. Among several clusters, those that have settled get a row each. */
export function ConfigPanels({ items }: { items: ViewItem<"hashes">[] }): ReactNode {
  const quiet = items.filter(({ view }) => items.length > 1 && view.configs && isQuiet(view.configs));
  return (
    <>
      {items.map(
        (item) =>
          item.view.configs &&
          !quiet.includes(item) && (
            <ClusterConfigs key={item.cluster.key} item={item} view={item.view.configs} />
          ),
      )}
      {quiet.length > 0 && <QuietConfigs items={quiet} />}
    </>
  );
}

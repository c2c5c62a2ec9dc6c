"use client";

import type { ReactNode } from "react";
import { ClusterPanel } from "@/components/screen/cluster-panel";
import { StaleMark } from "@/components/screen/freshness";
import { ScreenFrame } from "@/components/screen/screen-frame";
import { Badge } from "@/components/ui/badge";
import { QueryLink } from "@/components/ui/query-link";
import { TableBox, TableHead } from "@/components/ui/table";
import { Time, Wrapping } from "@/components/ui/text";
import { qualifiedName } from "@/lib/cluster/check";
import { counted } from "@/lib/cluster/wording";
import type { Cell } from "@/lib/report/csv";
import type { ViewItem } from "@/lib/report/views";
import { StallTable } from "./stall-table";
import { describeVerdict, stallTone, VerdictBadge } from "./verdict-badge";
import { WorkloadTable } from "./workload-table";

type Item = ViewItem<"rollouts">;

function csvRows(items: Item[]): Cell[][] {
  const rows = items.flatMap(({ cluster, view }) => {
    const stalls = new Map(view.stalled.map((stall) => [`${stall.side} ${qualifiedName(stall)}`, stall]));
    const judged = view.workloads.map((workload) => {
      const key = `${workload.side} ${qualifiedName(workload)}`;
      const stall = workload.verdict === "stalled" ? stalls.get(key) : undefined;
      if (stall) stalls.delete(key);
      return [
        cluster.name,
        workload.namespace,
        workload.kind,
        workload.name,
        describeVerdict(workload).label,
        workload.replicas,
        workload.rollingUpdate?.maxSurge.pods ?? null,
        workload.rollingUpdate?.maxUnavailable.pods ?? null,
        workload.topologyKey,
        workload.usableDomains,
        workload.domains
          .flatMap(({ pods }) => pods.filter(({ blocks }) => blocks).map(({ name }) => name))
          .join(" "),
        stall?.why ?? null,
      ];
    });
    const others = [...stalls.values()].map(({ namespace, name, replicas, why }) => [
      ...[cluster.name, namespace, "Deployment", name, "stalled", replicas],
      ...[null, null, null, null, null, why],
    ]);
    return [...judged, ...others];
  });
  const header = [
    "cluster",
    "namespace",
    "kind",
    "name",
    "rollout",
    "replicas",
    "maxSurge",
    "maxUnavailable",
  ];
  return [[...header, "topology key", "usable domains", "held by", "stalled because"], ...rows];
}

function ClusterRollouts({ item }: { item: Item }): ReactNode {
  const { workloads, unaffected, stalled } = item.view;
  const others = counted(unaffected, workloads.length > 0 ? "other workload" : "workload");
  return (
    <ClusterPanel item={item}>
      {stalled.length > 0 && <StallTable stalls={stalled} />}
      {workloads.length > 0 && <WorkloadTable clusterKey={item.cluster.key} workloads={workloads} />}
      {unaffected > 0 && (
        <p
          className={`px-3 py-1.5 text-muted ${workloads.length + stalled.length > 0 ? "border-t text-xs" : ""}`}
        >
          Required anti-affinity plays no part in {others} in this snapshot.
        </p>
      )}
    </ClusterPanel>
  );
}

function QuietVerdict({ view: { workloads, stalled, complete } }: Pick<Item, "view">): ReactNode {
  const [worst] = workloads;
  if (stalled[0]) return <Badge tone={stallTone(stalled[0].side)}>stalled</Badge>;
  if (worst && worst.verdict !== "rolls") return <VerdictBadge workload={worst} />;
  return complete ? <Badge tone="ok">can roll</Badge> : <Badge tone="unknown">partly collected</Badge>;
}

/** One line for each cluster that has no finding, since a fleet is mostly those. */
function QuietClusters({ items }: { items: Item[] }): ReactNode {
  return (
    <TableBox className="panel">
      <table className="data-table whitespace-nowrap">
        <TableHead
          columns={[
            "Cluster",
            "Role",
            "Rollouts",
            "Workloads read",
            "With required anti-affinity",
            "Captured",
          ]}
        />
        <tbody>
          {items.map(({ cluster, view }) => (
            <tr key={cluster.key}>
              <td className="whitespace-normal">
                <QueryLink data-row set={{ cluster: cluster.key, page: null }} className="link">
                  <Wrapping>{cluster.name}</Wrapping>
                </QueryLink>
                <StaleMark cluster={cluster} />{" "}
                <Wrapping className="text-muted">{cluster.namespace}</Wrapping>
              </td>
              <td>{cluster.role}</td>
              <td>
                <QuietVerdict view={view} />
              </td>
              <td className="font-mono">{view.workloads.length + view.unaffected}</td>
              <td className="font-mono">{view.workloads.length}</td>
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

export function RolloutsScreen(): ReactNode {
  return (
    <ScreenFrame screen="rollouts" empty="This snapshot has no Deployments or StatefulSets." csv={csvRows}>
      {(items) => {
        const isOpen = (item: Item): boolean => item.findings.length > 0 || items.length === 1;
        const quiet = items.filter((item) => !isOpen(item));
        return (
          <>
            {items.filter(isOpen).map((item) => (
              <ClusterRollouts key={item.cluster.key} item={item} />
            ))}
            {quiet.length > 0 && <QuietClusters items={quiet} />}
          </>
        );
      }}
    </ScreenFrame>
  );
}

"use client";

import { ChevronRight } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { QueryLink } from "@/components/ui/query-link";
import { InView, TableBox, TableHead } from "@/components/ui/table";
import { Wrapping } from "@/components/ui/text";
import { digestOf } from "@/lib/capture/digest";
import { counted } from "@/lib/cluster/wording";
import type { Limit } from "@/lib/rollouts/strategy";
import type { WorkloadView } from "@/lib/rollouts/view";
import { Domains } from "./domains";
import { Sum } from "./sum";
import { VerdictBadge } from "./verdict-badge";

const COLUMNS = [
  "Workload",
  "Namespace",
  "Rollout",
  "Replicas",
  "maxSurge",
  "maxUnavailable",
  "Usable",
  "Held by",
];

function LimitCell({ limit: { given, pods } }: { limit: Limit }): ReactNode {
  return (
    <td className="font-mono">
      {pods} {given !== String(pods) && <span className="text-muted">({given})</span>}
    </td>
  );
}

function Holders({ workload: { domains, undrawn, podsCollected } }: { workload: WorkloadView }): ReactNode {
  const [first, ...others] = domains.flatMap(({ pods }) => pods.filter((pod) => pod.blocks));
  if (!first) return <span className="text-muted">{podsCollected ? "–" : "pods not collected"}</span>;
  if (others.length > 0) return counted(others.length + 1 + undrawn.held, "pod");
  return <Wrapping className="font-mono text-xs">{first.name}</Wrapping>;
}

interface RowProps {
  workload: WorkloadView;
  isOpen: boolean;
  /** The query's `toggled` after a click. */
  toggled: string | null;
}

function Row({ workload, isOpen, toggled }: RowProps): ReactNode {
  const { kind, name, namespace, replicas, rollingUpdate, usableDomains, noun } = workload;
  return (
    <>
      <tr className={isOpen ? "*:border-b-0!" : ""}>
        <th scope="row" className="font-medium">
          <QueryLink
            data-row
            set={{ toggled }}
            aria-expanded={isOpen}
            className="flex items-center gap-1 hover:underline"
          >
            <ChevronRight aria-hidden className={`size-4 shrink-0 text-muted ${isOpen ? "rotate-90" : ""}`} />
            <Wrapping least={28}>{name}</Wrapping>
          </QueryLink>
        </th>
        <td className="text-muted">
          <Wrapping>{namespace}</Wrapping>
        </td>
        <td>
          <VerdictBadge workload={workload} />
        </td>
        <td className="font-mono">{replicas}</td>
        {rollingUpdate ? (
          <>
            <LimitCell limit={rollingUpdate.maxSurge} />
            <LimitCell limit={rollingUpdate.maxUnavailable} />
          </>
        ) : (
          <td colSpan={2} className="text-muted">
            {kind === "StatefulSet" ? kind : "Recreate"}
          </td>
        )}
        <td>{typeof usableDomains === "number" ? counted(usableDomains, noun) : usableDomains}</td>
        <td>
          <Holders workload={workload} />
        </td>
      </tr>
      {isOpen && (
        <tr className="bg-transparent!">
          <td colSpan={COLUMNS.length}>
            <InView>
              <section
                aria-label={`Rollout of ${namespace}/${name}`}
                className="mb-2 grid items-start gap-x-6 gap-y-3 rounded-lg bg-page p-3 wrap-anywhere *:min-w-0 sm:ml-5 lg:grid-cols-[26rem_1fr]"
              >
                <Sum workload={workload} />
                <Domains workload={workload} />
              </section>
            </InView>
          </td>
        </tr>
      )}
    </>
  );
}

/** The worst workload starts open. The query's `toggled` lists the rows that differ from that, by digest, so that it names no customer. */
export function WorkloadTable({
  clusterKey,
  workloads,
}: {
  clusterKey: string;
  workloads: WorkloadView[];
}): ReactNode {
  const toggled = useSearchParams().get("toggled")?.split(".") ?? [];
  return (
    <TableBox>
      <table className="data-table whitespace-nowrap [&_thead_th]:rounded-none!">
        <TableHead columns={COLUMNS} />
        <tbody>
          {workloads.map((workload, index) => {
            const { side, kind, namespace, name, verdict } = workload;
            const id = digestOf([clusterKey, side, kind, namespace, name].join("/")).slice(0, 8);
            const isToggled = toggled.includes(id);
            const startsOpen = index === 0 && ["stuck", "blocks", "short"].includes(verdict);
            const after = isToggled ? toggled.filter((each) => each !== id) : [...toggled, id];
            return (
              <Row
                key={id}
                workload={workload}
                isOpen={startsOpen !== isToggled}
                toggled={after.join(".") || null}
              />
            );
          })}
        </tbody>
      </table>
    </TableBox>
  );
}

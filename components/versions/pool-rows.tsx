"use client";

import { ChevronDown, ChevronRight } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { ConfigsLink } from "@/components/configs/configs-link";
import { FindingLine } from "@/components/screen/cluster-panel";
import { CommandLine } from "@/components/ui/command-line";
import { QueryLink } from "@/components/ui/query-link";
import { InView } from "@/components/ui/table";
import { Wrapping } from "@/components/ui/text";
import type { Finding } from "@/lib/cluster/check";
import { type ClusterMatrix, type MatrixRow, RUNNING_FIELDS } from "@/lib/versions/matrix/model";
import { COLUMNS } from "./columns";
import type { NarrowedRow } from "./narrow";
import { NodeRows } from "./node-rows";
import { labelOf, StateBadge } from "./states";
import { Absent, AMBER, Tallies, Version } from "./values";

/** The query's `open` lists the rows that show their nodes. A row with nodes that the filter found starts open. */
function useOpenRow({ id, found }: NarrowedRow): { isOpen: boolean; toggled: string | null } {
  const open = useSearchParams().get("open")?.split(".") ?? [];
  const isListed = open.includes(id);
  const next = isListed ? open.filter((each) => each !== id) : [...open, id];
  return { isOpen: isListed !== Boolean(found), toggled: next.join(".") || null };
}

function WideRow({ children }: { children: ReactNode }): ReactNode {
  return (
    <tr>
      <td colSpan={COLUMNS.length} className="pt-0">
        <InView>
          <div className="pl-5">{children}</div>
        </InView>
      </td>
    </tr>
  );
}

function Explanation({ row: { kind, states, note, gap } }: { row: MatrixRow }): ReactNode {
  return (
    <div className="grid items-center gap-x-6 gap-y-1 pt-1 lg:grid-flow-col lg:auto-cols-fr">
      <p className="text-muted wrap-anywhere">
        <span className="text-ink">
          {kind}: {states.map(labelOf).join(", ")}.
        </span>{" "}
        {note}
      </p>
      {gap && <CommandLine text={gap.howToCollect} on={gap.on} />}
    </div>
  );
}

/** What a wrong value should be, where the row does not show that already. */
function Expected({ row }: { row: MatrixRow }): ReactNode {
  return RUNNING_FIELDS.map((field) => {
    const { text, against } = row.running[field].find(({ isWrong }) => isWrong) ?? {};
    if (!against || row.running[field].some((tally) => tally.text === against)) return null;
    return (
      <p key={field} className="text-muted">
        Expected {field} <Version value={{ text: against, against: text }} field={field} />
      </p>
    );
  });
}

function Release({ text, against }: { text: string | null; against?: string | null }): ReactNode {
  return <Tallies total={null} tallies={text ? [{ text, count: 0, against: against ?? undefined }] : []} />;
}

function NodeCount({ row: { nodeCount, wanted, nodes } }: { row: MatrixRow }): ReactNode {
  if (nodeCount === null) return <Absent />;
  const isPartial = nodes.length > 0 && nodes.length < nodeCount;
  if (!wanted && !isPartial) return nodeCount;
  const share = (part: number, whole: number, what: string): ReactNode => (
    <div>
      {part} of {whole} <span className="block text-xs text-muted">{what}</span>
    </div>
  );
  return (
    <>
      {wanted && share(nodeCount, wanted, "joined")}
      {isPartial && share(nodes.length, nodeCount, "collected")}
    </>
  );
}

interface Props {
  row: NarrowedRow;
  /** Its key. */
  cluster: string;
  matrix: ClusterMatrix;
  findings: Finding[];
}

/** A pool's row, its findings, and when opened, why it is in its state and each of its nodes. */
export function PoolRows({ row, cluster, matrix: { controlPlane, target }, findings }: Props): ReactNode {
  const { isOpen, toggled } = useOpenRow(row);
  const Chevron = isOpen ? ChevronDown : ChevronRight;
  const isPool = row.kind === "NodePool" || row.kind === "MachineConfigPool";
  const isMoving =
    row.kind === "MachineConfigPool" &&
    row.states.some((state) => ["rolling", "paused", "stuck"].includes(state));
  const tint = findings.some(({ severity }) => severity === "critical") ? "" : AMBER;
  return (
    <>
      <tr className={findings.length > 0 ? `[&>*]:border-b-0 ${tint}` : ""}>
        <th scope="row" className="align-top font-medium">
          <QueryLink
            data-row
            set={{ open: toggled }}
            aria-expanded={isOpen}
            className="flex gap-1 hover:text-accent"
          >
            <Chevron aria-hidden className="mt-0.5 size-4 shrink-0 text-muted" />
            <Wrapping least={16}>{row.name}</Wrapping>
          </QueryLink>
        </th>
        <td title={row.note ?? undefined} className="leading-none">
          <StateBadge state={row.states[0]} findings={findings} />
          {isMoving && <ConfigsLink cluster={cluster} pool={row.name} />}
        </td>
        <td className="whitespace-nowrap tabular-nums">
          <NodeCount row={row} />
        </td>
        <td className="text-muted">
          <Release text={controlPlane} />
        </td>
        <td>
          <Release text={row.requested} against={isPool && row.requested !== target ? controlPlane : null} />
        </td>
        <td>
          <Tallies tallies={row.reported} total={row.nodeCount} />
        </td>
        {RUNNING_FIELDS.map((field) => (
          <td key={field} className={field === "build" ? "border-l" : ""}>
            <Tallies field={field} tallies={row.running[field]} total={row.nodeCount} />
          </td>
        ))}
      </tr>
      {findings.length > 0 && (
        <WideRow>
          <div className="flex flex-wrap items-baseline justify-between gap-x-6">
            <div>
              {findings.map((finding) => (
                <FindingLine key={finding.id} finding={finding} />
              ))}
            </div>
            <Expected row={row} />
          </div>
        </WideRow>
      )}
      {isOpen && row.note && (
        <WideRow>
          <Explanation row={row} />
        </WideRow>
      )}
      {isOpen && <NodeRows row={row} tint={tint} />}
    </>
  );
}

"use client";

import { OctagonAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import { compareNaturally } from "@/lib/release/version";
import { type MatrixNode, type MatrixRow, RUNNING_FIELDS, type Tally } from "@/lib/versions/matrix/model";
import { COLUMNS } from "./columns";
import type { NarrowedRow } from "./narrow";
import { Absent, type RunningField, Version } from "./values";

const NODES_AT_A_TIME = 50;

/** Marked as in the pool's own cell. */
function NodeValue({
  text,
  tallies,
  field,
  isBlamed,
}: {
  text: string | null;
  tallies: Tally[];
  field?: RunningField;
  isBlamed: boolean;
}): ReactNode {
  if (text === null) return <Absent />;
  const { against, isWrong } = tallies.find((tally) => tally.text === text) ?? {};
  return <Version value={{ text, against, isWrong: isWrong && isBlamed }} field={field} />;
}

function NodeRow({ node, row, tint }: { node: MatrixNode; row: MatrixRow; tint: string }): ReactNode {
  return (
    <tr className={tint}>
      <th scope="row" colSpan={5} className="align-top font-normal">
        <div className="flex flex-wrap items-baseline gap-x-2 pl-5 contain-inline-size">
          <span className="font-mono text-xs leading-5 wrap-anywhere">{node.name}</span>
          {node.isBlamed && (
            <span className="text-xs text-critical">
              <OctagonAlert aria-hidden className="mr-1 inline size-3.5 align-text-bottom" />
              in the finding
            </span>
          )}
          <span className="text-xs text-muted">{node.notes.join(", ")}</span>
        </div>
      </th>
      <td>
        <NodeValue text={node.release} tallies={row.reported} isBlamed={node.isBlamed} />
      </td>
      {RUNNING_FIELDS.map((field) => (
        <td key={field} className={field === "build" ? "border-l" : ""}>
          <NodeValue field={field} text={node[field]} tallies={row.running[field]} isBlamed={node.isBlamed} />
        </td>
      ))}
    </tr>
  );
}

/** The nodes that need attention come first. */
export function NodeRows({ row, tint }: { row: NarrowedRow; tint: string }): ReactNode {
  const [shown, setShown] = useState(NODES_AT_A_TIME);
  const nodes = (row.found ?? row.nodes).toSorted(
    (a, b) =>
      Number(b.isBlamed) - Number(a.isBlamed) ||
      b.notes.length - a.notes.length ||
      compareNaturally(a.name, b.name),
  );
  return (
    <>
      {nodes.slice(0, shown).map((node) => (
        <NodeRow key={`${node.name} ${node.release}`} node={node} row={row} tint={tint} />
      ))}
      {nodes.length > shown && (
        <tr>
          <td colSpan={COLUMNS.length}>
            <button type="button" className="link ml-5" onClick={() => setShown(shown * 4)}>
              Show more ({(nodes.length - shown).toLocaleString("en")} left)
            </button>
          </td>
        </tr>
      )}
    </>
  );
}

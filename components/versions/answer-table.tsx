"use client";

import { CloudOff } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { QueryLink } from "@/components/ui/query-link";
import { TableBox, TableHead } from "@/components/ui/table";
import { Time, Wrapping } from "@/components/ui/text";
import { counted } from "@/lib/cluster/wording";
import type { NodeAnswer } from "@/lib/report/nodes/answer";
import type { NodeField } from "@/lib/report/nodes/question";
import { Absent } from "./values";
import { FIELD_LABELS } from "./verdicts";

type Item = NodeAnswer["items"][number];

function Nodes({ nodes, names }: Item): ReactNode {
  if (nodes === null) return <span className="text-muted">number unknown</span>;
  if (names.length === 0) return counted(nodes, "node");
  return (
    <details>
      <summary className="cursor-pointer whitespace-nowrap">{counted(nodes, "node")}</summary>
      <ul className="font-mono text-xs leading-5">
        {names.map((name) => (
          <li key={name}>{name}</li>
        ))}
      </ul>
    </details>
  );
}

function Value({ item, field }: { item: Item; field: NodeField }): ReactNode {
  if (item[field]) return <Wrapping className="font-mono text-xs">{item[field]}</Wrapping>;
  return item[field] === "" || item.nodes === 0 ? (
    <Absent />
  ) : (
    <span className="text-muted">not collected</span>
  );
}

/** The fields that were asked about come first. */
export function AnswerTable({ items, asked }: { items: Item[]; asked: NodeField[] }): ReactNode {
  const fields = [...new Set<NodeField>([...asked, "release", "rhcos", "kernel"])];
  return (
    <TableBox className="panel">
      <table aria-label="Nodes" className="data-table [&_td]:align-top">
        <TableHead
          columns={["Cluster", "Pool", "Nodes", ...fields.map((field) => FIELD_LABELS[field]), "Captured"]}
        />
        <tbody>
          {items.map((item, index) => (
            <tr key={`${item.cluster.key} ${index}`}>
              <td>
                <QueryLink
                  data-row
                  set={{ cluster: item.cluster.key, q: null, show: null, build: null, page: null }}
                  className="link font-medium"
                >
                  <Wrapping>{item.cluster.name}</Wrapping>
                </QueryLink>
              </td>
              <td>{item.pool ? <Wrapping least={16}>{item.pool}</Wrapping> : <Absent />}</td>
              <td className="tabular-nums">
                <Nodes {...item} />
              </td>
              {fields.map((field) => (
                <td key={field}>
                  <Value item={item} field={field} />
                </td>
              ))}
              <td className="whitespace-nowrap text-muted">
                <Time value={item.cluster.capturedAt} />{" "}
                {item.cluster.stale && (
                  <Badge tone="warning" icon={CloudOff}>
                    stale
                  </Badge>
                )}
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </TableBox>
  );
}

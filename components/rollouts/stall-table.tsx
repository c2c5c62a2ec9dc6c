import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { TableBox, TableHead } from "@/components/ui/table";
import { Wrapping } from "@/components/ui/text";
import { duration } from "@/lib/cluster/wording";
import type { StallView } from "@/lib/rollouts/view";
import { stallTone } from "./verdict-badge";

function Row({ stall }: { stall: StallView }): ReactNode {
  const { name, namespace, side, replicas, updated, available, minutes, why, pod, message } = stall;
  return (
    <tr className="*:align-top">
      <th scope="row" className="font-medium">
        <Wrapping least={28}>{name}</Wrapping>
      </th>
      <td className="text-muted">
        <Wrapping>{namespace}</Wrapping>
      </td>
      <td>
        <Badge tone={stallTone(side)}>stalled</Badge> {minutes !== null && duration(minutes)}
      </td>
      <td className="font-mono">
        {updated} of {replicas}
      </td>
      <td className="font-mono">{available}</td>
      <td className="w-full min-w-80 wrap-anywhere whitespace-normal">
        <p className="first-letter:uppercase">{why}</p>
        <p className="text-xs whitespace-pre-line text-muted">
          {pod && <code>{pod}: </code>}
          {message}
        </p>
      </td>
    </tr>
  );
}

/** The Deployments that have stopped, each with the words of whatever stopped it. */
export function StallTable({ stalls }: { stalls: StallView[] }): ReactNode {
  return (
    <TableBox className="[&+div]:border-t">
      <table
        aria-label="Stalled rollouts"
        className="data-table whitespace-nowrap [&_thead_th]:rounded-none!"
      >
        <TableHead columns={["Deployment", "Namespace", "Rollout", "Updated", "Available", "Why"]} />
        <tbody>
          {stalls.map((stall) => (
            <Row key={`${stall.side}/${stall.namespace}/${stall.name}`} stall={stall} />
          ))}
        </tbody>
      </table>
    </TableBox>
  );
}

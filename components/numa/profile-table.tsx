import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Badge, type Tone } from "@/components/ui/badge";
import { TableBox, TableHead } from "@/components/ui/table";
import { groupBy } from "@/lib/cluster/group-by";
import { listed } from "@/lib/cluster/wording";
import { ASPECTS, type Reading } from "@/lib/numa/tuning";
import type { ProfileView, TunedNodeView } from "@/lib/numa/view";
import { describeNodeCount } from "./layout";

export const NODE_STATES: Record<TunedNodeView["state"], { tone: Tone; label: string }> = {
  unmet: { tone: "warning", label: "not met" },
  unsettled: { tone: "info", label: "not settled" },
  unknown: { tone: "unknown", label: "cannot tell" },
  met: { tone: "ok", label: "as requested" },
};

function Actual({ reading: { actual, met } }: { reading: Reading }): ReactNode {
  if (actual === null) return <td className="text-muted">not collected</td>;
  if (met !== false) {
    return (
      <td className="font-mono text-xs">
        {actual} {met === null && <span className="font-sans text-muted">(unexplained)</span>}
      </td>
    );
  }
  return (
    <td>
      <mark className="inline-flex items-center gap-1 rounded bg-warning-soft px-1 py-0.5 font-mono text-xs font-semibold text-warning">
        <TriangleAlert role="img" aria-label="Differs:" className="size-3.5" />
        {actual}
      </mark>
    </td>
  );
}

function ProfileRows({ profile }: { profile: ProfileView }): ReactNode {
  const { name, degraded, pool, requested, nodes, uncollected } = profile;
  const order = Object.keys(NODE_STATES);
  const worstFirst = nodes.toSorted((a, b) => order.indexOf(a.state) - order.indexOf(b.state));
  const alike = [...groupBy(worstFirst, ({ state, readings }) => JSON.stringify([state, readings])).values()];
  const span = { rowSpan: alike.length + 1, className: "align-top group-last:border-b-0" };
  return (
    <tbody className="group">
      <tr>
        <th scope="rowgroup" {...span}>
          <div className="font-medium">
            {name ?? <span className="font-normal text-muted">not collected</span>}
          </div>
          {degraded !== null && (
            <span title={degraded}>
              <Badge tone="warning">Degraded</Badge>
            </span>
          )}
        </th>
        <td {...span}>
          <div>{pool ?? <span className="text-muted">none known</span>}</div>
          {(pool !== null || nodes.length > 0) && (
            <div className="text-xs text-muted">{describeNodeCount(nodes.length, uncollected)}</div>
          )}
        </td>
        <td className="text-muted">Requested</td>
        {ASPECTS.map((aspect) => (
          <td key={aspect} className={requested ? "font-mono text-xs font-semibold" : "text-muted"}>
            {requested?.[aspect] ?? "unknown"}
          </td>
        ))}
        <td />
      </tr>
      {alike.map((same) => {
        const [{ name: first, state, readings }] = same;
        const names = same.map((node) => node.name);
        return (
          <tr key={first}>
            <td title={listed(names, 50)} className="min-w-56 whitespace-normal">
              {listed(names, 2)}
            </td>
            {ASPECTS.map((aspect) => (
              <Actual key={aspect} reading={readings[aspect]} />
            ))}
            <td>
              <Badge tone={NODE_STATES[state].tone}>{NODE_STATES[state].label}</Badge>
            </td>
          </tr>
        );
      })}
    </tbody>
  );
}

/** Each profile, its pool and that pool's nodes: what was asked for, above what they have. Like nodes share a row. */
export function ProfileTable({ profiles }: { profiles: ProfileView[] }): ReactNode {
  return (
    <TableBox role="group" aria-label="Performance profiles" className="border-t">
      <table className="data-table whitespace-nowrap [&_thead_th]:rounded-none!">
        <TableHead
          columns={["PerformanceProfile", "Pool", "Nodes", "Kernel", "Huge pages", "CPUs", "State"]}
        />
        {profiles.map((profile) => (
          <ProfileRows key={`${profile.name} ${profile.pool}`} profile={profile} />
        ))}
      </table>
    </TableBox>
  );
}

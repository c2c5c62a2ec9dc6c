import { Pause } from "lucide-react";
import type { ReactNode } from "react";
import { Badge, TONES } from "@/components/ui/badge";
import { listed } from "@/lib/cluster/wording";
import type { NumaView } from "@/lib/numa/view";
import {
  describeNodeCount,
  type Edge,
  type GroupCard,
  layOut,
  type Mark,
  type NodeCard,
  type PoolCard,
} from "./layout";
import { PolicyBadge } from "./policy-badge";

/** In pixels. */
const ROW = 60;
const CARD = 52;

const BORDERS: Record<Mark, string> = {
  critical: "border-critical",
  warning: "border-warning",
  unknown: "border-line-strong",
  none: "border-line-strong",
};

const STROKES: Record<Mark, string> = {
  critical: "stroke-critical stroke-[2.5]",
  warning: "stroke-warning stroke-[2.5]",
  unknown: "stroke-line-strong stroke-[1.5] [stroke-dasharray:4_4]",
  none: "stroke-line-strong stroke-[1.5]",
};

function Edges({ edges, rows }: { edges: Edge[]; rows: number }): ReactNode {
  const y = (row: number): number => row * ROW + CARD / 2;
  const markedLast = edges.toSorted((a, b) => Number(a.mark !== "none") - Number(b.mark !== "none"));
  return (
    <svg
      aria-hidden
      viewBox={`0 0 100 ${rows * ROW}`}
      preserveAspectRatio="none"
      height={rows * ROW}
      className="w-full self-end"
    >
      {markedLast.map(({ from, to, mark }, index) => (
        <path
          key={index}
          data-mark={mark}
          d={`M0 ${y(from)} C55 ${y(from)} 45 ${y(to)} 100 ${y(to)}`}
          vectorEffect="non-scaling-stroke"
          className={`fill-none ${STROKES[mark]}`}
        />
      ))}
    </svg>
  );
}

function Column({ title, rows, children }: { title: string; rows: number; children: ReactNode }): ReactNode {
  return (
    <div className="min-w-0">
      <h3 className="pb-1.5 text-xs font-medium text-muted">{title}</h3>
      <ul aria-label={title} className="relative" style={{ height: rows * ROW }}>
        {children}
      </ul>
    </div>
  );
}

interface BoxProps {
  card: { row: number; mark: Mark };
  name: string;
  beside?: ReactNode;
  /** The second line in full, for when it is cut. */
  title: string;
  dashed?: boolean;
  children: ReactNode;
}

function Box({ card, name, beside, title, dashed, children }: BoxProps): ReactNode {
  return (
    <li
      title={title}
      style={{ top: card.row * ROW, height: CARD }}
      className={`absolute inset-x-0 flex flex-col justify-center rounded-md border bg-panel px-2.5 ${BORDERS[card.mark]} ${dashed ? "border-dashed" : ""}`}
    >
      <div className="flex items-center gap-2">
        <span title={name} className="grow truncate font-medium">
          {name}
        </span>
        {beside}
      </div>
      <div className="truncate text-xs leading-5 text-muted">{children}</div>
    </li>
  );
}

/** Lit in the colour of the edges that it causes. */
function Label({ mark, children }: { mark: Mark; children: string }): ReactNode {
  if (mark !== "critical" && mark !== "warning") return <code>{children}</code>;
  return (
    <mark className={`rounded px-1 py-0.5 font-mono font-semibold ${TONES[mark].colours}`}>{children}</mark>
  );
}

function Group({ card }: { card: GroupCard }): ReactNode {
  const { index, poolName, selector, pools, severalPools, problems } = card.group;
  const state = problems.length > 0 ? "invalid" : severalPools && `selects ${pools?.length} pools`;
  return (
    <Box
      card={card}
      name={`Group ${index}`}
      title={[selector, poolName, ...problems].filter(Boolean).join("\n")}
      beside={state && <Badge tone={card.mark === "warning" ? "warning" : "critical"}>{state}</Badge>}
    >
      {poolName !== null && (
        <>
          poolName <Label mark={card.mark}>{poolName || '""'}</Label>{" "}
        </>
      )}
      {selector !== null && (
        <>
          selector <Label mark={card.mark}>{selector}</Label>
        </>
      )}
      {poolName === null && selector === null && "no poolName or selector"}
      <span className="sr-only">, leads to {pools?.length ? pools.join(", ") : "no known pool"}</span>
    </Box>
  );
}

function Pool({ card }: { card: PoolCard }): ReactNode {
  if (!card.pool) {
    const why = card.group.problems[0] ?? "The pools were not collected.";
    return (
      <Box card={card} dashed name={card.group.pools ? "No pool" : "Unknown"} title={why}>
        {why}
      </Box>
    );
  }
  const { name, matchedLabels, nodes, uncollected, heldByPause } = card.pool;
  const labels = matchedLabels.join(",");
  return (
    <Box
      card={card}
      name={name}
      title={`${name}\n${labels}`}
      beside={
        <>
          {heldByPause && (
            <Badge tone="info" icon={Pause}>
              paused
            </Badge>
          )}
          <span className="text-xs whitespace-nowrap text-muted">
            {nodes || uncollected > 0
              ? describeNodeCount(nodes?.length ?? 0, uncollected)
              : "nodes not collected"}
          </span>
        </>
      }
    >
      {labels ? (
        <>
          label <Label mark={card.mark}>{labels}</Label>
        </>
      ) : (
        card.pool.kind
      )}
    </Box>
  );
}

function Nodes({ card }: { card: NodeCard }): ReactNode {
  const [node, ...others] = card.nodes;
  const names = listed(
    card.nodes.map(({ name }) => name),
    2,
  );
  return (
    <Box
      card={card}
      name={others.length > 0 ? `${card.nodes.length} nodes` : node.name}
      title={names}
      beside={node.overlap && <Badge tone="warning">{node.pools.length} exporters</Badge>}
    >
      <PolicyBadge node={node} /> {others.length > 0 && `· ${names}`}
      <span className="sr-only">, reached by {node.pools.join(", ")}</span>
    </Box>
  );
}

/** Node groups, the pools that they select, and the nodes that those pools' exporters run on. */
export function Mapping({ view }: { view: NumaView }): ReactNode {
  const { rows, groups, pools, nodes, groupEdges, poolEdges } = layOut(view);
  return (
    <div className="grid min-w-4xl grid-cols-[minmax(0,5fr)_minmax(0,1.3fr)_minmax(0,5fr)_minmax(0,1.3fr)_minmax(0,5fr)] px-3 pt-2.5 pb-1">
      <Column title="Node groups" rows={rows}>
        {groups.map((card) => (
          <Group key={card.row} card={card} />
        ))}
      </Column>
      <Edges edges={groupEdges} rows={rows} />
      <Column title="Pools" rows={rows}>
        {pools.map((card) => (
          <Pool key={card.row} card={card} />
        ))}
      </Column>
      <Edges edges={poolEdges} rows={rows} />
      <Column title="Nodes" rows={rows}>
        {nodes.map((card) => (
          <Nodes key={card.row} card={card} />
        ))}
      </Column>
    </div>
  );
}

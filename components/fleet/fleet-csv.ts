import { call } from "@/lib/api/client";
import { listClusters } from "@/lib/api/endpoints/fleet";
import { splitAcknowledged } from "@/lib/report/acknowledgements";
import type { Cell } from "@/lib/report/csv";
import type { FleetCluster } from "@/lib/report/fleet";
import { tagLabel } from "@/lib/report/tag-label";
import type { ListQuery } from "./fleet-query";

const LIMIT = 500;

/** A line for each acknowledged finding, in the same order in every such column. */
function marks(part: "check" | "by" | "reason" | "ticket" | "until"): (cluster: FleetCluster) => Cell {
  return ({ findings }) =>
    splitAcknowledged(findings)
      .acknowledged.map(({ check, acknowledged }) => ({ check, ...acknowledged })[part] ?? "")
      .join("\n");
}

const COLUMNS: Record<string, (cluster: FleetCluster) => Cell> = {
  cluster: (each) => each.name,
  namespace: (each) => each.namespace,
  "cluster id": (each) => each.clusterId,
  "infra id": (each) => each.infraId,
  role: (each) => each.role,
  worst: (each) => each.urgency,
  findings: (each) => each.findings.map(({ check }) => check).join(" "),
  since: (each) => each.since,
  "unchecked checks": (each) => each.unchecked,
  "control plane": (each) => each.controlPlaneVersion,
  "oldest pool": (each) => each.oldestPool,
  operator: (each) => each.operator,
  availability: (each) => each.availabilityPolicy,
  nodes: (each) => each.nodes,
  source: (each) => each.source,
  live: (each) => each.live,
  stale: (each) => each.stale,
  captured: (each) => each.capturedAt,
  "uncollected nodes": (each) => each.uncollectedNodes ?? 0,
  "operator tag": tagLabel,
  support: (each) => each.support.phase,
  "support until": (each) => each.support.until,
  "old upload": (each) => each.old ?? false,
  departure: (each) => each.departure?.reason ?? null,
  departed: (each) => each.departure?.at ?? null,
  acknowledged: marks("check"),
  "acknowledged by": marks("by"),
  "acknowledged because": marks("reason"),
  "acknowledged until": marks("until"),
  ticket: marks("ticket"),
};

/** Every page of the view. */
export async function fleetCsv(query: ListQuery): Promise<Cell[][]> {
  const rows: Cell[][] = [Object.keys(COLUMNS)];
  for (let offset = 0; ; offset += LIMIT) {
    const { items, total } = await call(listClusters, { query: { ...query, offset, limit: LIMIT } });
    rows.push(...items.map((cluster) => Object.values(COLUMNS).map((cell) => cell(cluster))));
    if (offset + LIMIT >= total) return rows;
  }
}

// The fleet's clusters as its pages show them. `scope` is "latest", or the id of a frozen fleet.
import { supportOf } from "@/lib/release/support";
import {
  type ClusterDetails,
  type FleetCause,
  type FleetCluster,
  type FleetFilters,
  type FleetQuery,
  type SearchHit,
  URGENCIES,
} from "@/lib/report/fleet";
import { readQuestion } from "@/lib/report/nodes/question";
import { type CauseQuery, listCauseRows } from "@/lib/store/fleet/causes";
import { listClusterRows, searchClusterRows, type StoredCluster } from "@/lib/store/fleet/clusters";
import { timeOfFleet } from "@/lib/store/fleet/filters";
import type { Database } from "@/lib/store/tables";
import { fillNodeGroups } from "./nodes";
import { loadStaleness, type Staleness } from "./stale";

function fleetClusterOf(
  { row, findings }: StoredCluster,
  { isStale }: Staleness,
  time: string,
): FleetCluster {
  return {
    key: row.cluster_key,
    name: row.name,
    version: row.version,
    ...(JSON.parse(row.details) as ClusterDetails),
    controlPlaneVersion: row.version,
    support: supportOf(row.version, time),
    snapshotId: row.snapshot_id,
    source: row.source,
    live: row.live === 1,
    stale: isStale(row),
    urgency: URGENCIES[row.urgency] ?? "unchecked",
    findings,
    since: row.since,
  };
}

async function prepareFor(db: Database, scope: string, { versionOf, q }: FleetFilters): Promise<void> {
  if (versionOf || readQuestion(q).conditions.length > 0) await fillNodeGroups(db, scope);
}

export async function listClusters(
  db: Database,
  scope: string,
  query: FleetQuery,
): Promise<{ total: number; items: FleetCluster[] }> {
  await prepareFor(db, scope, query);
  const { total, items } = await listClusterRows(db, scope, query);
  const [staleness, time] = [await loadStaleness(db, scope), await timeOfFleet(db, scope)];
  return { total, items: items.map((item) => fleetClusterOf(item, staleness, time)) };
}

export async function listCauses(
  db: Database,
  scope: string,
  query: CauseQuery,
): Promise<{ total: number; items: FleetCause[] }> {
  await prepareFor(db, scope, query);
  return listCauseRows(db, scope, query);
}

export async function findCluster(
  db: Database,
  scope: string,
  key: string,
): Promise<FleetCluster | undefined> {
  const { items } = await listClusters(db, scope, {
    cluster: key,
    sort: "name",
    order: "asc",
    offset: 0,
    limit: 1,
  });
  return items[0];
}

export async function searchClusters(
  db: Database,
  scope: string,
  q: string,
  limit: number,
): Promise<{ total: number; items: SearchHit[] }> {
  await prepareFor(db, scope, { q });
  const { total, items } = await searchClusterRows(db, scope, q, limit);
  const [staleness, time] = [await loadStaleness(db, scope), await timeOfFleet(db, scope)];
  return {
    total,
    items: items.map((item) => ({ ...fleetClusterOf(item, staleness, time), match: item.match })),
  };
}

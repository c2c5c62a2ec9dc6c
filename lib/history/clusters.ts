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
import { type Filters, timeOfFleet } from "@/lib/store/fleet/filters";
import { FORMER, LATEST } from "@/lib/store/fleet/tables";
import type { Database } from "@/lib/store/tables";
import { fillNodeGroups } from "./nodes";
import { listStale, loadStaleness, type Staleness } from "./stale";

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
    ...(row.old === 1 && { old: true }),
    ...(row.departure && { departure: { reason: row.departure, at: row.departed_at ?? "" } }),
  };
}

/** Gives the query with what the store cannot work out. */
async function prepare<Query extends FleetFilters>(
  db: Database,
  scope: string,
  query: Query,
): Promise<Query & Filters> {
  if (query.versionOf || readQuestion(query.q).conditions.length > 0) await fillNodeGroups(db, scope);
  if (query.only !== "stale") return query;
  const stale = await listStale(db, scope);
  return { ...query, staleParts: [...new Set(stale.map((origin) => origin.snapshot_id))] };
}

export async function listClusters(
  db: Database,
  scope: string,
  query: FleetQuery,
): Promise<{ total: number; items: FleetCluster[] }> {
  if (scope === LATEST && query.only === "former") scope = FORMER;
  const { total, items } = await listClusterRows(db, scope, await prepare(db, scope, query));
  const [staleness, time] = [await loadStaleness(db, scope), await timeOfFleet(db, scope)];
  return { total, items: items.map((item) => fleetClusterOf(item, staleness, time)) };
}

export async function listCauses(
  db: Database,
  scope: string,
  query: CauseQuery,
): Promise<{ total: number; items: FleetCause[] }> {
  return listCauseRows(db, scope, await prepare(db, scope, query));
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

/** With `withFormer`, the clusters that are no longer in the latest fleet follow its own. */
export async function searchClusters(
  db: Database,
  scope: string,
  q: string,
  limit: number,
  withFormer = false,
): Promise<{ total: number; items: SearchHit[] }> {
  await prepare(db, scope, { q });
  const { total, items } = await searchClusterRows(db, scope, q, limit);
  const [staleness, time] = [await loadStaleness(db, scope), await timeOfFleet(db, scope)];
  const hits = items.map((item) => ({ ...fleetClusterOf(item, staleness, time), match: item.match }));
  if (!withFormer || scope !== LATEST) return { total, items: hits };
  const former = await searchClusters(db, FORMER, q, limit);
  return { total: total + former.total, items: [...hits, ...former.items].slice(0, limit) };
}

// What the nodes of a fleet run. `scope` is "latest", or the id of a frozen fleet.
import { groupBy } from "@/lib/cluster/group-by";
import type { Catalogue } from "@/lib/release/catalogue";
import type { FleetFilters } from "@/lib/report/fleet";
import { answerFrom, figuresOf, itemOf, type NodeAnswer, type NodeQuery } from "@/lib/report/nodes/answer";
import { type ListedGroup, narrowGroups } from "@/lib/report/nodes/groups";
import { type PoolSort, sortPools } from "@/lib/report/nodes/pool-order";
import { readQuestion } from "@/lib/report/nodes/question";
import { filterOf } from "@/lib/store/fleet/filters";
import { changeFleet } from "@/lib/store/fleet/lock";
import {
  allNamesHold,
  countOrigins,
  type GroupRow,
  listGroupRows,
  pageOfGroups,
  pageOfPools,
  tallyGroups,
} from "@/lib/store/fleet/node-groups";
import { addTerms, listWithoutGroups, replaceTerms } from "@/lib/store/fleet/search-terms";
import { LATEST } from "@/lib/store/fleet/tables";
import { unpackReport } from "@/lib/store/packing";
import { loadReport } from "@/lib/store/snapshots";
import type { Database } from "@/lib/store/tables";
import { loadStaleness, type Staleness } from "./stale";
import { summariseClusters } from "./summaries";

/** Gives node groups to the clusters that an earlier release stored, from the report that each came with. */
export async function fillNodeGroups(db: Database, scope: string): Promise<void> {
  // A frozen fleet has a report of its own, and its parts may have expired.
  const lacking = groupBy(await listWithoutGroups(db, scope), (row) =>
    scope === LATEST ? row.snapshot_id : scope,
  );
  for (const [id, rows] of lacking) {
    const report = await loadReport(db, id);
    const keys = new Set(rows.map((row) => row.cluster_key));
    const summaries = (report ? summariseClusters(unpackReport(report)) : []).filter(({ key }) =>
      keys.has(key),
    );
    if (summaries.length === 0) continue;
    await changeFleet(db, async (transaction) => {
      await addTerms(transaction, summaries);
      await replaceTerms(
        transaction,
        scope,
        rows,
        new Map(summaries.map(({ key, columns }) => [key, columns.terms_id])),
      );
    });
  }
}

/** With the snapshot that the fleet takes its cluster from. */
export type FleetGroup = ListedGroup & { part: string };

function groupOf(row: GroupRow, { isStale }: Staleness): ListedGroup {
  const {
    pool,
    matrix_row,
    requested,
    reported,
    nodes,
    kernel,
    rhcos,
    kubelet,
    runtime,
    release,
    config,
    operator,
  } = row;
  return {
    cluster: {
      key: row.cluster_key,
      name: row.name,
      source: row.source,
      capturedAt: row.seen_at || null,
      stale: isStale(row),
    },
    ...{ pool, row: matrix_row, requested, reported, nodes, names: JSON.parse(row.names) as string[] },
    ...{ kernel, rhcos, kubelet, runtime, release, config, operator },
  };
}

/** Every group that the filters' text finds. Conditions in it pick clusters, and all of a cluster's groups are given. */
export async function loadGroups(db: Database, scope: string, filters: FleetFilters): Promise<FleetGroup[]> {
  await fillNodeGroups(db, scope);
  const rows = await listGroupRows(db, { scope, filter: await filterOf(db, scope, filters) });
  const staleness = await loadStaleness(db, scope);
  const groups = rows.map((row) => ({ ...groupOf(row, staleness), part: row.snapshot_id }));
  return narrowGroups(groups, readQuestion(filters.q).text);
}

/** One page of the pools that the filters find, in the order of a version column. */
export async function listPools(
  db: Database,
  scope: string,
  query: FleetFilters & { sort: PoolSort; offset: number; limit: number },
): Promise<{ total: number; items: { cluster: { key: string }; row: string; part: string }[] }> {
  if (readQuestion(query.q).text) {
    // The text may name single pools or nodes, which the store does not index.
    const pools = sortPools(await loadGroups(db, scope, query), query.sort);
    return { total: pools.length, items: pools.slice(query.offset, query.offset + query.limit) };
  }
  await fillNodeGroups(db, scope);
  const { total, rows } = await pageOfPools(db, { scope, filter: await filterOf(db, scope, query) }, query);
  const items = rows.map((row) => ({
    cluster: { key: row.cluster_key },
    row: row.matrix_row,
    part: row.snapshot_id,
  }));
  return { total, items };
}

/** `filters.q` is text alone: the conditions are the query's. */
export async function askFleet(
  db: Database,
  scope: string,
  filters: FleetFilters,
  query: NodeQuery,
  catalogue: Catalogue,
): Promise<NodeAnswer> {
  await fillNodeGroups(db, scope);
  const chosen = { scope, filter: await filterOf(db, scope, filters) };
  const [origins, staleness] = [await countOrigins(db, chosen), await loadStaleness(db, scope)];
  const total = (some: { count: number }[]): number => some.reduce((sum, { count }) => sum + count, 0);
  const clusters = { asked: total(origins), stale: total(origins.filter(staleness.isStale)) };
  const ungrouped = (await listWithoutGroups(db, scope)).length;

  if (filters.q && !(await allNamesHold(db, chosen, filters.q))) {
    // The text may name single nodes, which the store does not index.
    const groups = (await loadGroups(db, scope, filters)).map(({ part, ...group }) => group);
    const answer = answerFrom(groups, query, catalogue);
    return {
      ...answer,
      uncounted: answer.uncounted + clusters.asked - answer.clusters.asked,
      clusters: { ...answer.clusters, ...clusters },
    };
  }
  const tallies = await tallyGroups(db, chosen, query.conditions);
  const page = await pageOfGroups(db, chosen, query, tallies);
  return {
    ...figuresOf([...tallies, { nodes: 0, uncounted: ungrouped }], query.conditions, catalogue),
    clusters: { ...clusters, listed: page.clusters },
    total: page.total,
    items: page.rows.map((row) => itemOf(groupOf(row, staleness))),
  };
}

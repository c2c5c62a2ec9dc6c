import { beforeAll, expect, test } from "vitest";
import { bundledCatalogue } from "@/lib/release/catalogue";
import { analyse } from "@/lib/report/analyse";
import { bundledKnowledge } from "@/lib/report/knowledge";
import { answerAsCsv, answerFrom } from "@/lib/report/nodes/answer";
import { POOL_SORTS, sortPools } from "@/lib/report/nodes/pool-order";
import { readQuestion } from "@/lib/report/nodes/question";
import { VERDICTS } from "@/lib/report/nodes/verdict";
import { packReport } from "@/lib/store/packing";
import { clusterSetOf, hostedCluster, nodePool } from "@/test/builders";
import { arrive, cluster, day, hosted, reportOf } from "@/test/fleet-builders";
import { onBothStores } from "@/test/stores";
import { hostedPool, osOfRelease } from "@/test/version-builders";
import { listClusters } from "./clusters";
import { askFleet, listPools, loadGroups } from "./nodes";
import { deleteSnapshot, saveReport, shareFleet } from "./snapshots";

const BELOW = "kernel < 5.14.0-427.60";
const kernel = (number) => `5.14.0-${number}.1.el9_4.x86_64`;
const running = (release, ...numbers) =>
  numbers.map((each) => osOfRelease(release, { kernelVersion: kernel(each) }));
const sized = (replicas) => ({ spec: { replicas }, status: { replicas } });
const done = (version) => ({ history: [{ state: "Completed", version }] });

const upload = analyse(
  clusterSetOf([
    hostedCluster("hc", "4.17.30", { status: { controlPlaneVersion: done("4.18.1") } }),
    ...hostedPool("old", "4.16.3", running("4.16.3", "427.9", "427.9", "427.100"), sized(5)),
    ...hostedPool("new", "4.17.30", running("4.17.30", "427.60", "570.1")),
    nodePool("hc", "empty", "4.15.1", sized(0)),
  ]),
  bundledKnowledge,
);

const edge = (on, number) =>
  reportOf(day(on), [
    cluster("edge", { version: "4.9.1", nodes: [{ name: "sno", pool: null, kernel: kernel(number) }] }),
  ]);

function queryOf(filter, rest = {}): any {
  return { conditions: readQuestion(filter).conditions, show: "match", offset: 0, limit: 50, ...rest };
}
const ask = (db, filter, rest = {}, scope = "latest") =>
  askFleet(db, scope, { q: readQuestion(filter).text }, queryOf(filter, rest), bundledCatalogue);

onBothStores((newStore) => {
  let db;
  beforeAll(async () => {
    ({ db } = await newStore());
    await arrive(db, "upload", upload);
    await arrive(db, "pull", edge(1, "427.50"));
    const controlPlane = {
      operator: "35bc14b513a9",
      operatorLike: ["v0.1.54"],
      hashes: { operator: ["5f2ab01c"] },
    };
    await arrive(
      db,
      "upload",
      reportOf(day(1), [hosted("shop", "none", { version: "5.9.0", controlPlane })]),
    );
  });

  test("nodes are counted by verdict and build, with what was not collected and what is stale", async () => {
    expect(await ask(db, BELOW)).toMatchObject({
      nodes: { match: 3, apart: 1, uncollected: 2, clear: 2 },
      // Nothing shows how many nodes "shop" has.
      uncounted: 1,
      clusters: { asked: 3, stale: 1, listed: 2 },
      builds: [
        { value: "5.14.0-427.9.1.el9_4", nodes: 2 },
        { value: "5.14.0-427.50.1.el9_4" },
        { verdict: "apart" },
        { value: null, nodes: 2 },
        {},
        {},
      ],
      fixes: [{ minor: "4.16" }, { minor: null }],
      items: [{ cluster: { name: "edge", stale: true } }, { pool: "old", names: ["old-0", "old-1"] }],
    });
    expect((await ask(db, `${BELOW} EDG`)).items).toMatchObject([{ names: ["sno"] }]);
    expect((await ask(db, `${BELOW} old-1`)).items).toMatchObject([{ names: ["old-1"], nodes: 1 }]);
    expect((await ask(db, BELOW, { build: "5.14.0-427.50.1.el9_4" })).items).toMatchObject([
      { names: ["sno"] },
    ]);
    const csv = answerAsCsv(await loadGroups(db, "latest", {}), readQuestion(BELOW).conditions);
    expect(csv.map((line) => `${line[0]} ${line[4]} ${line[5]}`).sort()).toEqual([
      "apart new-1 1",
      "match old-0 1",
      "match old-1 1",
      "match sno 1",
      "uncollected null 2",
      "uncollected null null",
      "verdict node nodes",
    ]);
  });

  test.each([
    BELOW,
    `${BELOW} release >= 4.16`,
    "release < 4.17",
    "operator < v0.1.55",
    "config = 5f2a",
    "kubelet > 9",
  ])("the store answers %s as the groups themselves do", async (filter) => {
    const groups = (await loadGroups(db, "latest", {})).map(({ part, ...group }) => group);
    for (const show of VERDICTS)
      expect(await ask(db, filter, { show })).toEqual(
        answerFrom(groups, queryOf(filter, { show }), bundledCatalogue),
      );
  });

  test.each([
    [{ q: BELOW }, ["edge", "hc"]],
    [{ q: `${BELOW} edg` }, ["edge"]],
    [{ q: "kernel <" }, []],
    [{ q: "5.14.0-570" }, ["hc"]],
    [{ q: "v0.1.54" }, ["shop"]],
    [{ q: "35bc14b" }, ["shop"]],
    [{ minVersion: "4.16", maxVersion: "4.16" }, []],
    [{ minVersion: "4.16", maxVersion: "4.16", versionOf: "any" }, ["hc"]],
    [{ minVersion: "4.18", maxVersion: "4.18" }, ["hc"]],
    [{ minVersion: "4.18", versionOf: "pool" }, []],
    [{ support: "ended", maxVersion: "4.17" }, ["edge"]],
    [{ support: "unknown", minVersion: "4.1" }, ["shop"]],
  ])("%j lists %j", async (filters: any, names) => {
    const { items } = await listClusters(db, "latest", {
      sort: "name",
      order: "asc",
      offset: 0,
      limit: 9,
      ...filters,
    });
    expect(items.map(({ name }) => name)).toEqual(names);
  });

  test("a cluster keeps its version beside its control plane's", async () => {
    const { items } = await listClusters(db, "latest", {
      q: "hc",
      sort: "name",
      order: "asc",
      offset: 0,
      limit: 1,
    });
    expect(items).toMatchObject([{ version: "4.17.30", controlPlaneVersion: "4.18.1" }]);
  });

  test("pools are sorted across clusters, by their oldest node or their newest", async () => {
    const groups = await loadGroups(db, "latest", {});
    const order = (sort) =>
      sortPools(groups, sort)
        .slice(0, 3)
        .map(({ cluster, pool }) => pool ?? cluster.name);
    expect([order("kernel"), order("-kernel")]).toEqual([
      ["old", "edge", "new"],
      ["new", "old", "edge"],
    ]);
    // The store sorts them itself, unless a text narrows them.
    for (const sort of POOL_SORTS) {
      const pools = sortPools(groups, sort).map(({ cluster: { key }, row, part }) => ({
        cluster: { key },
        row,
        part,
      }));
      expect(await listPools(db, "latest", { sort, offset: 1, limit: 9 })).toEqual({
        total: pools.length,
        items: pools.slice(1),
      });
    }
  });

  test("a frozen fleet keeps its nodes, and rows are shared and leave with their last user", async () => {
    const { db } = await newStore();
    const rows = async () => (await db.selectFrom("node_groups").selectAll().execute()).length;
    await arrive(db, "pull", edge(1, "427.50"));
    await arrive(db, "pull", edge(2, "427.50"));
    const frozen = await shareFleet(db);
    expect(await rows()).toBe(1);
    await arrive(db, "pull", edge(3, "427.70"));
    expect([(await ask(db, BELOW)).nodes.match, (await ask(db, BELOW, {}, frozen)).nodes.match]).toEqual([
      0, 1,
    ]);
    await deleteSnapshot(db, frozen);
    expect(await rows()).toBe(1);
  });

  test("clusters stored without groups get them from their report, and count as not collected until then", async () => {
    const { db } = await newStore();
    await arrive(db, "pull", edge(1, "427.50"));
    const frozen = await shareFleet(db);
    for (const table of ["node_groups", "search_terms"] as const) await db.deleteFrom(table).execute();
    for (const table of ["fleet_clusters", "screen_ranks"] as const)
      await db.updateTable(table).set({ terms_id: "f0" }).execute();
    expect(await ask(db, BELOW, {}, frozen)).toMatchObject({ nodes: { match: 0 }, uncounted: 1 });
    await saveReport(db, frozen, packReport(edge(1, "427.50")));
    for (const scope of [frozen, "latest"])
      expect(await ask(db, BELOW, {}, scope)).toMatchObject({ nodes: { match: 1 }, uncounted: 0 });
  });
});

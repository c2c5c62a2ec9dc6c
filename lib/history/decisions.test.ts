import { PassThrough } from "node:stream";
import { expect, test } from "vitest";
import { countOpenFindings } from "@/lib/store/fleet/counts";
import { clustersOnScreen } from "@/lib/store/fleet/screen-ranks";
import { registerSources } from "@/lib/store/sources";
import { exportStore } from "@/lib/store/transfer-export";
import { arrive, cluster, day, HASH, hosted, management, reportOf, SKEW } from "@/test/fleet-builders";
import { onBothStores } from "@/test/stores";
import { listClusters, searchClusters } from "./clusters";
import * as decide from "./decisions";
import { importStore } from "./import";
import { loadOverview } from "./overview";
import { forgetDeparted, nameDeparted } from "./departed";
import { deleteSnapshot, expireSnapshot, shareFleet } from "./snapshots";
import { listQuietSources, loadStanding } from "./standing";

const pull = (db, on, ...clusters) => arrive(db, "pull", reportOf(day(on), clusters));
const upload = (db, on, ...clusters) => arrive(db, "upload", reportOf(on && day(on), clusters));
const list = async (db, query = {}, scope = "latest") =>
  (await listClusters(db, scope, { sort: "name", order: "asc", offset: 0, limit: 99, ...query })).items;
const names = async (db, query = {}, scope = "latest") =>
  (await list(db, query, scope)).map(({ name }) => name);
const former = async (db) =>
  (await list(db, { only: "former" })).map(({ name, departure }) => `${name} ${departure.reason}`);
const endings = (db) =>
  db.selectFrom("past_findings").select("outcome").where("scope", "=", "latest").execute();
const FAULT = { fails: { [SKEW]: "critical" } };
const BY = { by: "sre" };
const configure = (db, name) =>
  registerSources(db, [{ name, server: "https://x.example" }], new Date("2999-01-01"));
const tick = () => new Promise((resolve) => setTimeout(resolve, 2));

async function expireAll(db) {
  while (await expireSnapshot(db, new Date(Date.now() + 1000)));
}

async function backupOf(db) {
  const file = new PassThrough({ highWaterMark: 1e7 });
  await exportStore(db, file);
  return file;
}

const nodesOf = (...all) => ({ nodes: all.map((name) => ({ name })) });
const NODES = nodesOf("ip-10-0-1-5", "ip-10-0-2-9");
const READ = { Node: "read", NodePool: "read" };
const idless = (name, overrides = {}) =>
  cluster(name, { key: `no-id-${name}`, clusterId: null, coverage: READ, ...NODES, ...overrides });
async function paste(db, name, overrides = {}) {
  await tick();
  return upload(db, null, idless(name, overrides));
}

onBothStores((newStore) => {
  test("a retired cluster is counted nowhere, can be found, outlasts expiry and comes back as it was", async () => {
    const { db } = await newStore();
    await pull(db, 1, management("m"), hosted("a", "m", FAULT));
    await pull(db, 2, management("m"), hosted("a", "m", FAULT));
    await upload(db, 2, cluster("z"));
    const [before, frozen] = [await list(db), await shareFleet(db)];
    expect(await listQuietSources(db)).toEqual([{ name: "m", stale: 2, retired: 0 }]);

    expect((await decide.removeSource(db, "m", "sre")).sort()).toEqual(["id-a", "id-m"]);
    await expireAll(db);
    await upload(db, 1, hosted("a", "m"));
    expect(await names(db)).toEqual(["z"]);
    expect(await countOpenFindings(db)).toEqual([]);
    expect(await endings(db)).toEqual([{ outcome: "retired" }]);
    expect(await loadOverview(db, "latest")).toMatchObject({ total: 1, sources: [], checks: [] });
    expect((await clustersOnScreen(db, "latest", { screen: "versions", offset: 0, limit: 9 })).total).toBe(1);
    expect(await former(db)).toEqual(["a retired", "m retired"]);
    expect((await searchClusters(db, "latest", "id-a", 5)).total).toBe(0);
    expect((await searchClusters(db, "latest", "id-a", 5, true)).items).toMatchObject([{ name: "a" }]);
    expect(await list(db, {}, frozen)).toEqual(before);
    expect(await list(db, { only: "former" }, frozen)).toEqual([]);
    expect(await listQuietSources(db)).toEqual([{ name: "m", stale: 0, retired: 2 }]);

    await decide.restoreSource(db, "m");
    // The older upload, in which it was well, has shortened its finding's run.
    expect(await list(db)).toEqual(JSON.parse(JSON.stringify(before).replaceAll(day(1), day(2))));
    expect(await endings(db)).toEqual([]);
    expect(await decide.restoreCluster(db, "id-a")).toEqual({ refusal: "not_retired" });
  });

  test("retiring hides no live fault: it is refused while pulled, and ended by anything later", async () => {
    const { db } = await newStore();
    await pull(db, 1, management("m"), hosted("a", "m"), hosted("b", "m"));
    await decide.retireSource(db, "m", { ...BY, note: "sold" });
    await upload(db, 2, cluster("a", { ...FAULT, unknown: [HASH] }));
    await pull(db, 2, cluster("b", { ...FAULT, role: "hosted" }));
    expect(await list(db)).toMatchObject([
      { name: "a", urgency: "critical" },
      { name: "b", urgency: "critical" },
    ]);
    expect((await loadStanding(db, "id-a")).retirement).toMatchObject({
      ...BY,
      note: "sold",
      returned: true,
    });

    await configure(db, "m");
    await pull(db, 3, management("m"));
    expect(await former(db)).toEqual([]);
    expect(await decide.retireCluster(db, "id-m", BY)).toEqual({ refusal: "still_pulled" });
    expect(await decide.retireSource(db, "m", BY)).toEqual({ refusal: "still_pulled" });
    expect(await decide.retireCluster(db, "id-x", BY)).toEqual({ refusal: "not_found" });
  });

  test("a cluster that left keeps its name past its pulls, until it is back, deleted or a year gone", async () => {
    const { db } = await newStore();
    const all = [management("m"), hosted("a", "m", FAULT), hosted("b", "m")];
    await pull(db, 1, ...all);
    await pull(db, 2, all[0]);
    // As an earlier release left it.
    await db.deleteFrom("fleet_clusters").where("name", "=", "b").execute();
    await nameDeparted(db);
    await expireAll(db);
    expect(await former(db)).toEqual(["a left", "b left"]);
    expect((await loadStanding(db, "id-b")).cluster.departure).toEqual({ reason: "left", at: day(2) });
    expect(await countOpenFindings(db)).toEqual([]);

    await pull(db, 3, all[0], all[1]);
    expect([await names(db), await former(db)]).toEqual([["a", "m"], ["b left"]]);
    await forgetDeparted(db);
    const only = await upload(db, 1, cluster("customer"));
    await decide.retireCluster(db, "id-customer", { ...BY, note: "their name" });
    await deleteSnapshot(db, only);
    expect(await former(db)).toEqual([]);
    expect(await db.selectFrom("retirements").selectAll().execute()).toEqual([]);
    expect(await db.selectFrom("search_terms").select("terms_id").distinct().execute()).toHaveLength(2);
  });

  test("decisions travel with a backup, and an old backup does not make an undone one again", async () => {
    const [{ db }, { db: empty }] = [await newStore(), await newStore()];
    await upload(db, 1, cluster("a", FAULT));
    await paste(db, "p");
    await paste(db, "q");
    await decide.retireCluster(db, "id-a", BY);
    const [one, other] = [await backupOf(db), await backupOf(db)];
    await importStore(empty, one);
    expect(await former(empty)).toEqual(["a retired", "p merged"]);
    await decide.restoreCluster(empty, "id-a");
    await decide.separateCluster(empty, "no-id-p", "sre");
    await importStore(empty, other);
    expect([await names(empty), await former(empty)]).toEqual([["a", "p", "q"], []]);
    expect((await list(empty))[0].findings).toHaveLength(1);
  });

  test("pastes of the same nodes are one row: the latest that could see the fault", async () => {
    const { db } = await newStore();
    await paste(db, "faulty", FAULT);
    await paste(db, "partial", { coverage: { Node: "read" } });
    expect(await names(db)).toEqual(["faulty"]);
    const healthy = await paste(db, "healthy");
    expect(await names(db)).toEqual(["healthy"]);
    expect((await loadStanding(db, "no-id-healthy")).same).toMatchObject([{ by: null }, { by: null }]);
    await deleteSnapshot(db, healthy);
    expect(await names(db)).toEqual(["faulty"]);

    await decide.retireCluster(db, "no-id-faulty", BY);
    expect(await names(db)).toEqual([]);
    await paste(db, "again", FAULT);
    expect(await names(db)).toEqual(["again"]);
    await decide.separateCluster(db, "no-id-partial", "sre");
    await paste(db, "doubtful");
    expect(await names(db)).toEqual(["again", "doubtful", "partial"]);
  });

  test("a paste gives way to the pulled cluster, but not while it alone shows a fault", async () => {
    const { db } = await newStore();
    const live = (overrides = {}) => cluster("live", { coverage: READ, ...NODES, ...overrides });
    await pull(db, 1, live());
    await paste(db, "quiet");
    await paste(db, "faulty", FAULT);
    expect(await names(db)).toEqual(["faulty", "live"]);
    await tick();
    await arrive(db, "pull", reportOf(new Date().toISOString(), [live()]));
    expect(await names(db)).toEqual(["live"]);
    await arrive(db, "pull", reportOf(new Date().toISOString(), [live(nodesOf("ip-10-0-7-7"))]));
    expect(await former(db)).toEqual(["faulty merged", "quiet merged"]);
  });

  test("names that any lab has only suggest, and an editor decides", async () => {
    const { db } = await newStore();
    const lab = nodesOf("master-0", "openshift-worker-01.example.com");
    await pull(db, 1, cluster("live", lab));
    await upload(db, 1, cluster("other"));
    await paste(db, "p", { ...lab, ...FAULT });
    await paste(db, "q", lab);
    expect(await names(db)).toEqual(["live", "other", "p", "q"]);
    expect((await loadStanding(db, "no-id-p")).similar).toMatchObject([
      { cluster: { name: "live" }, nodes: 2 },
      { cluster: { name: "q" }, nodes: 2 },
    ]);
    await decide.mergeClusters(db, ["no-id-p", "no-id-q"], "sre");
    expect(await names(db)).toEqual(["live", "other", "q"]);
    await decide.mergeClusters(db, ["no-id-q", "id-live"], "sre");
    expect(await names(db)).toEqual(["live", "other"]);
    expect(await decide.mergeClusters(db, ["id-live", "id-other"], "sre")).toEqual({
      refusal: "different_ids",
    });
    await decide.separateCluster(db, "no-id-p", "sre");
    expect(await list(db, { q: "master-0" })).toMatchObject([
      { name: "live" },
      { name: "p", urgency: "critical" },
    ]);
  });

  test("old and nameless uploads are listed below pulled clusters, and each filter finds its own", async () => {
    const { db } = await newStore();
    const now = (kind, ...clusters) => arrive(db, kind, reportOf(new Date().toISOString(), clusters));
    await upload(db, 1, cluster("ancient", FAULT));
    await paste(db, "pasted", { ...FAULT, unknown: [HASH] });
    const byFindings = { sort: "findings" };
    expect(await names(db, byFindings)).toEqual(["ancient", "pasted"]);
    await configure(db, "m");
    await now("pull", management("m"), hosted("warned", "m", { fails: { [SKEW]: "warning" } }));
    await now("pull", cluster("lost", { fails: { [SKEW]: "info" } }));
    await now("upload", cluster("blind", { unknown: [SKEW] }));
    expect(await names(db, byFindings)).toEqual(["warned", "lost", "pasted", "blind", "m", "ancient"]);

    for (const scope of ["latest", await shareFleet(db)]) {
      const found = (query) => names(db, query, scope);
      expect(await found({ minSeverity: "info" })).toEqual(["ancient", "lost", "pasted", "warned"]);
      expect(await found({ minSeverity: "warning" })).toEqual(["ancient", "pasted", "warned"]);
      expect(await found({ severity: "warning" })).toEqual(["warned"]);
      expect(await found({ only: "stale" })).toEqual(["lost"]);
      expect(await found({ only: "unchecked" })).toEqual(["blind", "pasted"]);
      expect(await list(db, { only: "old" }, scope)).toMatchObject([{ name: "ancient", old: true }]);
    }
  });
});

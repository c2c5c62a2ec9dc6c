import { expect, test } from "vitest";
import { captureOf } from "@/lib/capture/capture";
import { hostedCluster, node, nodePool, root } from "@/test/builders";
import { arrive, cluster, day, reportOf } from "@/test/fleet-builders";
import { startServer } from "@/test/server";
import { onBothStores } from "@/test/stores";

const capture = (on, objects) => JSON.stringify(captureOf("test", [root(objects, { capturedAt: day(on) })]));
const skewed = (name, poolVersion = "4.14.1") => [
  hostedCluster(name, "4.18.1"),
  nodePool(name, `${name}-pool`, poolVersion),
];

onBothStores((newStore) => {
  test("the fleet, its screens, its history and a frozen copy", async () => {
    const store = await newStore();
    const server = await startServer(store);
    const get = async (path) => (await server.request(`/api/v1/${path}`)).json;
    const post = (path, body = undefined) => server.request(`/api/v1/${path}`, { method: "POST", body });
    try {
      expect((await post("fleet/share")).status).toBe(409);
      const first = await server.upload(capture(1, [...skewed("a"), ...skewed("b")]));
      const second = await server.upload(capture(2, skewed("a", "4.18.1")));
      // Given together with the others, this node would be taken for one of b's.
      await server.upload(capture(2, [node("stray", { "hypershift.openshift.io/nodePool": "b-pool" })]));

      const { items } = await get("fleet/clusters?check=version-skew");
      expect(items).toMatchObject([{ name: "b", snapshotId: first.id, since: day(1) }]);
      expect(await get(`fleet/findings/${items[0].findings[0].id}`)).toMatchObject({
        finding: first.report.findings.find((each) => each.cluster === "id-b"),
        cluster: { name: "b" },
      });
      expect((await get("search?q=stray")).items).toMatchObject([{ match: { field: "node" } }]);
      expect((await get("clusters/id-a")).entries).toMatchObject([
        { snapshotId: second.id, previousId: first.id, findings: [{ outcome: "fixed" }] },
        { event: "first" },
      ]);
      expect((await get(`compare?from=${first.id}&to=${second.id}`)).findings).toMatchObject([
        { clusterName: "a", outcome: "fixed" },
        { clusterName: "b", outcome: "not-collected" },
      ]);
      const view = await get("snapshots/latest/views/hashes?q=id-");
      expect(view.items.map((item) => [item.cluster.name, item.cluster.capturedAt])).toEqual([
        ["a", day(2)],
        ["b", day(1)],
      ]);

      const { id } = (await post("fleet/share")).json;
      const report = await get(`snapshots/${id}/report`);
      expect(report.findings.map((each) => each.cluster)).toEqual(["id-b"]);
      expect(report.clusters.map((each) => [each.name, each.nodes.length]).sort()).toEqual([
        ["a", 0],
        ["b", 0],
        ["unnamed cluster", 1],
      ]);
      expect((await post(`snapshots?base=${id}`, capture(3, skewed("c")))).status).toBe(400);

      expect((await post("clusters/id-b/retirement", '{"note": "sold"}')).json).toEqual({ keys: ["id-b"] });
      for (const path of ["views/hashes", "nodes?q=release>4", "plan?to=4.19", "preflight?release=4.18.1"]) {
        const answer = JSON.stringify(await get(`snapshots/latest/${path}`));
        expect(answer, path).toMatch(/id-a|"asked":2/);
        expect(answer, path).not.toContain("id-b");
      }
      expect(await (await fetch(`${server.url}/metrics`)).text()).not.toContain("version-skew");
      expect((await get("clusters/id-b")).cluster).toBeNull();
      expect((await post("clusters/id-b/retirement", "{}")).json.error.code).toBe("not_in_fleet");
      await server.request("/api/v1/clusters/id-b/retirement", { method: "DELETE" });
      expect(await get("snapshots/latest/views/hashes?q=id-")).toEqual(view);
      const [{ key: stray }] = (await get("search?q=stray")).items;
      await post(`clusters/${stray}/same`, '{"as": "id-a"}');
      await server.request(`/api/v1/clusters/${stray}/same`, { method: "DELETE" });
      expect((await get("audit")).items.slice(0, 4)).toMatchObject([
        { action: "separate", target: stray },
        { action: "merge", target: `${stray} = id-a` },
        { action: "restore", target: "id-b" },
        { action: "retire", target: "id-b" },
      ]);

      for (const gone of [first, second])
        await server.request(`/api/v1/snapshots/${gone.id}`, { method: "DELETE" });
      expect((await get("fleet")).total).toBe(1);
      expect(await get(`snapshots/${id}/views/hashes?q=id-`)).toEqual(view);
      expect(await get(`snapshots/${id}/report?as=current`)).toEqual(report);
      expect(await get(`snapshots/${id}/report`)).toEqual(report);

      await server.request(`/api/v1/snapshots/${id}`, { method: "DELETE" });
      for (const [path, code] of [
        [`fleet/clusters?snapshot=${id}`, "deleted"],
        [`compare?from=${first.id}&to=${id}`, "deleted"],
        ["fleet/clusters?minVersion=new", "bad_request"],
        ["fleet/findings/none", "not_found"],
        ["clusters/id-a", "not_found"],
      ])
        expect((await get(path)).error.code).toBe(code);
    } finally {
      await server.stop();
    }
  });

  test("added files that identify a cluster leave no second row for it", async () => {
    const server = await startServer(await newStore());
    const send = async (objects, query = "") =>
      (await server.request(`/api/v1/snapshots${query}`, { method: "POST", body: capture(1, objects) })).json
        .id;
    async function rowsAfter(id) {
      await server.request(`/api/v1/snapshots/${id}/report`);
      const { items } = (await server.request("/api/v1/fleet/clusters")).json;
      return items.map((each) => [each.clusterId, each.snapshotId]);
    }
    const remove = (id) => server.request(`/api/v1/snapshots/${id}`, { method: "DELETE" });
    try {
      const [host, pool] = skewed("a");
      const first = await send([pool]);
      const second = await send([nodePool("a", "other", "4.18.1")], `?base=${first}`);
      const third = await send([host], `?base=${second}`);
      expect(await rowsAfter(third)).toEqual([["id-a", third]]);
      await remove(second);
      expect(await rowsAfter(third)).toEqual([["id-a", third]]);
      await remove(third);
      expect(await rowsAfter(first)).toEqual([[null, first]]);
    } finally {
      await server.stop();
    }
  });

  test("a pull expires after --keep-pulls, and its link says so", async () => {
    const store = await newStore();
    const pull = (on) => arrive(store.db, "pull", reportOf(day(on), [cluster("a")]));
    const [old, recent] = [await pull(1), await pull(2), await pull(3)];
    const created_at = new Date(Date.now() - 3 * 86_400_000).toISOString();
    await store.db.updateTable("snapshots").set({ created_at }).where("id", "=", old).execute();
    const server = await startServer({ ...store, args: ["--keep-pulls", "2"] });
    const get = async (id) => (await server.request(`/api/v1/snapshots/${id}`)).json;
    try {
      await expect.poll(async () => (await get(old)).error?.message, { timeout: 30_000 }).toContain("expire");
      const { createdAt, expiresAt } = await get(recent);
      expect(Date.parse(expiresAt) - Date.parse(createdAt)).toBe(2 * 86_400_000);
    } finally {
      await server.stop();
    }
  });
});

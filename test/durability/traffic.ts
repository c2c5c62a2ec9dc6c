// Keeps a server busy with uploads and pulls, remembers what it acknowledged, and checks that all of it is still there.
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, vi } from "vitest";
import { clusterVersion, node } from "../builders";
import { startFaultyApi } from "../faulty-api";
import { writeKubeconfig } from "../kubeconfig";
import { startServer } from "../server";
import type { Place } from "../stores";

export const eventually = (check) => vi.waitFor(check, { timeout: 90_000, interval: 20 });

/** In place of waiting half a minute for the leases of interrupted pulls to run out. */
export async function expireLeases(db) {
  const lease_until = new Date().toISOString();
  await db.updateTable("sources").set({ lease_until }).where("lease", "is not", null).execute();
}

const pull = (server) => server.request("/api/v1/sources/pull", { method: "POST", body: "{}" });

const clusterNamed = (key) => [clusterVersion("4.18.1", key), ...[1, 2, 3].map((n) => node(`${key}-${n}`))];

export async function startTraffic(place: Place) {
  const api = await startFaultyApi({ clusters: 2 });
  onTestFinished(() => api.stop());
  const kubeconfig = writeKubeconfig(join(place.dataDir, "kubeconfig"), api.contexts);
  const servers = [];
  /** The cluster's key, by snapshot id. */
  const uploads = new Map<string, string>();
  let attempts = 0;

  async function upload(server) {
    const key = `cluster-${attempts++}`;
    const body = JSON.stringify({ kind: "List", items: clusterNamed(key) });
    const { status, json } = await server.request("/api/v1/snapshots", { method: "POST", body });
    if (status === 201) uploads.set(json.id, key);
    return status;
  }

  /** A pull is acknowledged by its line in the log. */
  const pullsOf = (server): { source: string; snapshot: string }[] =>
    (server.log().match(/^.*"msg":"pulled"}$/gm) ?? []).map((line) => JSON.parse(line));

  return {
    api,
    uploads,
    upload,
    pull,
    pullsOf,

    async serve() {
      const server = await startServer({ ...place, args: ["--kubeconfig", kubeconfig] });
      onTestFinished(() => server.stop("SIGKILL"));
      servers.push(server);
      return server;
    },

    /** Goes on, whatever the answers, until the function that it gives is called. */
    keepBusy(server) {
      let busy = true;
      const loops = [upload, upload, pull].map(async (request) => {
        while (busy) await Promise.allSettled([request(server), sleep(100)]);
      });
      const rest = async () => {
        busy = false;
        await Promise.all(loops);
      };
      onTestFinished(rest);
      return rest;
    },

    async expectNothingLost(server, db) {
      const clustersOf = async (id) => {
        const { status, json } = await server.request(`/api/v1/snapshots/${id}/report`);
        expect(status, JSON.stringify(json)).toBe(200);
        return json.clusters;
      };
      for (const [id, key] of uploads)
        expect(await clustersOf(id)).toMatchObject([{ key, nodes: [{}, {}, {}] }]);
      for (const { source, snapshot } of servers.flatMap(pullsOf))
        expect(await clustersOf(snapshot)).toMatchObject([{ name: source }, { role: "hosted" }]);

      // What was not acknowledged is either whole or absent.
      const snapshots = await db.selectFrom("snapshots").select("id").execute();
      for (const { id } of snapshots) if (!uploads.has(id)) expect(await clustersOf(id)).not.toEqual([]);
      const named = db.selectFrom("snapshot_captures").select("digest");
      expect(
        await db.selectFrom("captures").select("digest").where("digest", "not in", named).execute(),
      ).toEqual([]);
      const fleet = await db.selectFrom("fleet_clusters").select("cluster_key").execute();
      expect(fleet.map((row) => row.cluster_key)).toEqual(expect.arrayContaining([...uploads.values()]));
    },
  };
}

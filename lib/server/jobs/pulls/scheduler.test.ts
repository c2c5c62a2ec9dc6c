// Real servers, pulling from the stand-in API server.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { sql } from "kysely";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { uuid } from "@/bench/stand-in/parts";
import { openStore } from "@/lib/store/open";
import { clusterVersion, node, object } from "@/test/builders";
import { refuse, startFaultyApi } from "@/test/faulty-api";
import { writeKubeconfig } from "@/test/kubeconfig";
import { scratchDir, skewscope, startServer } from "@/test/server";

let api, dataDir, db, kubeconfig, servers;

beforeEach(async () => {
  api = await startFaultyApi({ clusters: 2 });
  dataDir = scratchDir();
  db = await openStore({ dataDir });
  const contexts = api.contexts.map((context) => ({ ...context, user: { token: "hunter2" } }));
  kubeconfig = writeKubeconfig(join(dataDir, "kubeconfig"), contexts);
  servers = [];
});

afterEach(async () => {
  await Promise.all(servers.map((server) => server.stop()));
  await Promise.all([api.stop(), db.destroy()]);
  rmSync(dataDir, { recursive: true });
});

async function serve(...args) {
  servers.push(await startServer({ dataDir, args: ["--kubeconfig", kubeconfig, ...args] }));
  return servers.at(-1);
}

const pullNow = (server, body) =>
  server.request("/api/v1/sources/pull", { method: "POST", body: JSON.stringify(body) });
const rows = (table) => db.selectFrom(table).selectAll().execute();
const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 100 });

const sourceOnce = (server, name, expected) =>
  eventually(async () => {
    const source = (await server.request("/api/v1/sources")).json.items.find((each) => each.name === name);
    expect(source).toMatchObject(expected);
    return source;
  });
const PULLED = {
  progress: null,
  queued: false,
  error: null,
  lastSuccess: {},
  snapshot: { id: expect.any(String) },
};

test("a hanging cluster holds up no other cluster and no upload, and a failed one keeps its snapshot", async () => {
  api.intercept = ({ url }) => /mgmt-01.*\/pods/.test(url);
  const server = await serve("--pull-concurrency", "1");
  const { snapshot } = await sourceOnce(server, "mgmt-02", PULLED);
  expect((await server.upload([clusterVersion("4.18.1")])).report.clusters).toHaveLength(1);
  await sourceOnce(server, "mgmt-01", { progress: { phase: "reading", kind: "Pod" }, error: null });
  expect((await server.request(`/api/v1/snapshots/${snapshot.id}`)).json).toMatchObject({
    kind: "pull",
    source: "mgmt-02",
    status: "ready",
  });

  api.intercept = (_, response) => refuse(response, 401);
  expect(await pullNow(server, { name: "mgmt-02" })).toEqual({ status: 202, json: { queued: ["mgmt-02"] } });
  await sourceOnce(server, "mgmt-02", { stale: true, error: { code: "login_expired" }, snapshot });
  expect(server.log() + JSON.stringify(await rows("sources"))).not.toContain("hunter2");

  expect((await pullNow(server, { name: "elsewhere" })).status).toBe(404);
  expect((await pullNow(server, { server: api.contexts[0].cluster.server })).status).toBe(400);
});

test("neither a lost server nor a failing kind fixes a finding or changes a cluster's key", async () => {
  const server = await serve("--context", "mgmt-01");
  const get = async (path) => (await server.request(`/api/v1/${path}`)).json;
  const fleet = async () => (await get("fleet/clusters?sort=name")).items;
  const pullWhileFailing = async (lists) => {
    const finished = () => server.log().match(/"pulled"|"pull failed"/g).length;
    const before = finished();
    api.intercept = ({ url }, response) =>
      lists.test(url) && refuse(response, 503, "", { "retry-after": "0" });
    await pullNow(server, {});
    await eventually(() => expect(finished()).toBe(before + 1));
    return fleet();
  };
  const idsOf = (clusters) => clusters.map(({ key, findings }) => [key, findings.map(({ id }) => id).sort()]);
  await eventually(() => expect(server.log()).toContain('"pulled"'));
  const whole = await fleet();
  expect(whole.map(({ urgency }) => urgency)).toContain("critical");

  const lost = await pullWhileFailing(/^(?!.*(infrastructures|hostedclusters)).*\?/);
  expect(lost).toEqual(whole.map((cluster) => ({ ...cluster, stale: true })));
  expect(await rows("snapshots")).toHaveLength(1);
  await eventually(async () =>
    expect(Date.parse((await get("sources")).items[0].nextPullAt)).toBeLessThan(Date.now() + 61_000),
  );

  const partial = await pullWhileFailing(/(clusterversions|hostedclusters|hostedcontrolplanes)\?/);
  expect(idsOf(partial)).toEqual(idsOf(whole));
  expect(partial.filter(({ stale }) => stale)).toEqual([]);
  const blind = await pullWhileFailing(/x-k8s.*\/machines\?/);
  expect(idsOf(blind)).toEqual(idsOf(whole));
  const unchecked = blind.flatMap(({ findings }) => findings).find((finding) => finding.unchecked);
  expect((await get(`fleet/findings/${unchecked.id}`)).finding.severity).toBe(unchecked.severity);

  const again = await pullWhileFailing(/^$/);
  expect(again.map(({ findings }) => findings)).toEqual(whole.map(({ findings }) => findings));
  expect(await rows("past_findings")).toEqual([]);
  expect((await rows("sightings")).filter(({ state }) => state === null)).toEqual([]);
});

test("pulls again on schedule, and stores no new copy of an unchanged Capture", async () => {
  await serve("--context", "mgmt-01", "--pull-interval", "0.05");
  await eventually(async () => expect((await rows("snapshots")).length).toBeGreaterThan(1));
  expect(await rows("captures")).toHaveLength(1);
  expect(new Set((await rows("snapshot_captures")).map(({ root_times }) => root_times)).size).toBeGreaterThan(
    1,
  );
});

test.each(["SIGKILL", "SIGTERM"])("a pull is taken over from a replica that ends by %s", async (signal) => {
  api.intercept = ({ url }) => url.includes("/pods");
  const first = await serve("--context", "mgmt-01");
  await eventually(() => expect(api.requests.at(-1)).toContain("/pods"));
  const second = await serve("--context", "mgmt-01");
  await sourceOnce(second, "mgmt-01", { progress: { kind: "Pod" } });
  expect(api.requests.filter((url) => url.endsWith("/apis"))).toHaveLength(1);

  api.intercept = undefined;
  await first.stop(signal);
  // In place of waiting for the lease to run out.
  if (signal === "SIGKILL")
    await db.updateTable("sources").set({ lease_until: new Date().toISOString() }).execute();
  await sourceOnce(second, "mgmt-01", PULLED);
  expect(await rows("snapshots")).toHaveLength(1);
});

test("a guest joins its HostedCluster, even if it is pulled first", async () => {
  const guest = new Map([
    ["clusterversions", [clusterVersion("4.17.20", uuid("tenant-0001"))]],
    [
      "infrastructures",
      [object("Infrastructure", "cluster", { status: { controlPlaneTopology: "External" } })],
    ],
    ["nodes", [node("only-the-guest-knows")]],
  ]);
  let hostIsUp = false;
  api.intercept = ({ url }, response) => {
    if (url.includes("mgmt-01")) return !hostIsUp && refuse(response, 401);
    const plural = /(\w+)\?/.exec(url)?.[1];
    return plural && response.end(JSON.stringify({ metadata: {}, items: guest.get(plural) ?? [] }));
  };
  const server = await serve();
  await sourceOnce(server, "mgmt-02", { ...PULLED, host: null });
  hostIsUp = true;
  await pullNow(server, { name: "mgmt-01" });
  await sourceOnce(server, "mgmt-02", { host: "mgmt-01", snapshot: null });

  const nodesOfTenant = async () => {
    const { snapshot } = await sourceOnce(server, "mgmt-01", PULLED);
    const { clusters } = (await server.request(`/api/v1/snapshots/${snapshot.id}/report`)).json;
    expect(clusters.map(({ name }) => name)).toEqual(["mgmt-01", "tenant-0001"]);
    return clusters[1].nodes.map(({ name }) => name);
  };
  expect(await nodesOfTenant()).toContain("only-the-guest-knows");

  guest.set("nodes", [node("its-successor")]);
  await pullNow(server, { name: "mgmt-02" });
  await eventually(async () => expect(await nodesOfTenant()).toContain("its-successor"));
  expect((await rows("captures")).filter(({ pieces }) => pieces === null)).toEqual([]);

  await sourceOnce(server, "mgmt-02", { progress: null, queued: false });
  api.intercept = ({ url }, response) => url.includes("mgmt-02") && refuse(response, 401);
  await db.updateTable("sources").set({ fresh_until: new Date().toISOString() }).execute();
  await pullNow(server, { name: "mgmt-01" });
  await eventually(async () => expect(await nodesOfTenant()).not.toContain("its-successor"));
});

test("ends, rather than serve without pulling, if the store fails as it starts", async () => {
  await sql`create trigger fault before insert on sources begin select raise(abort, 'store fault'); end`.execute(
    db,
  );
  const { status, stderr } = skewscope([
    "serve",
    "--port",
    "0",
    "--data-dir",
    dataDir,
    "--kubeconfig",
    kubeconfig,
  ]);
  expect(stderr).toContain("error: store fault");
  expect(status).toBe(2);
});

test.each([
  [["--pull-interval", "15m"], {}, /--pull-interval .*Expected a number of minutes/],
  [[], { SKEWSCOPE_TOKEN_SECRETS: "maybe" }, /SKEWSCOPE_TOKEN_SECRETS\): Expected true or false/],
  [["--context", "a"], {}, /--context needs --kubeconfig/],
  [["--in-cluster"], {}, /only in a pod/],
])("refuses to start with %j %j", (args, env, message) => {
  const { status, stderr } = skewscope(["serve", "--port", "0", "--data-dir", dataDir, ...args], { env });
  expect(stderr).toMatch(message);
  expect(status).toBe(2);
});

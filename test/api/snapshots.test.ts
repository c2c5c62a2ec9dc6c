import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { afterAll, beforeAll, expect, test } from "vitest";
import { openStore } from "@/lib/store/open";
import { clusterVersion, hostedCluster, node, object } from "@/test/builders";
import { scratchDir, startServer } from "@/test/server";

const dataDir = scratchDir();
let server, db;
beforeAll(async () => {
  server = await startServer({ dataDir });
  db = await openStore({ dataDir });
});
afterAll(async () => {
  await db.destroy();
  await server.stop();
  rmSync(dataDir, { recursive: true });
});

const rows = async (table) => (await db.selectFrom(table).selectAll().execute()).length;
const cluster = (id) => [clusterVersion("4.18.1", id), node(`node-of-${id}`)];

test("an upload gives a link, a status and a report", async () => {
  const { id, url, report } = await server.upload(cluster("one"), "?name=one.json");
  expect(url).toBe(`${server.url}/s/${id}`);
  expect((await server.request(`/api/v1/snapshots/${id}`)).json).toMatchObject({
    id,
    status: "ready",
    source: "one.json",
    analysedWithCurrent: true,
  });
  expect(report).toMatchObject({ schemaVersion: 1, clusters: [{ key: "one", version: "4.18.1" }] });
  expect((await server.request(`/api/v1/snapshots/${id}/report?as=current`)).json).toEqual(report);
});

test.each([["holiday photos"], [""]])(
  "the unusable input %j is refused, and nothing is stored",
  async (body) => {
    const before = [await rows("snapshots"), await rows("captures")];
    const { status, json } = await server.request("/api/v1/snapshots", { method: "POST", body });
    expect([status, json.error.code]).toEqual([422, "unusable_input"]);
    expect(json.error.message).toContain("must-gather");
    expect([await rows("snapshots"), await rows("captures")]).toEqual(before);
  },
);

test("adding files makes a new snapshot and leaves the old one as it was", async () => {
  const first = await server.upload([clusterVersion("4.18.1", "two")]);
  const second = await server.upload([node("added")], `?base=${first.id}`);
  expect(second.report.clusters).toMatchObject([{ key: "two", nodes: [{ name: "added" }] }]);
  expect((await server.request(`/api/v1/snapshots/${first.id}/report`)).json).toEqual(first.report);
});

test("a Capture is stored once and lives while a snapshot names it", async () => {
  const before = await rows("captures");
  const [a, b] = [await server.upload(cluster("three")), await server.upload(cluster("three"))];
  expect(await rows("captures")).toBe(before + 1);
  await server.request(`/api/v1/snapshots/${a.id}`, { method: "DELETE" });
  expect((await server.request(`/api/v1/snapshots/${b.id}/report?as=current`)).json).toEqual(b.report);
  await server.request(`/api/v1/snapshots/${b.id}`, { method: "DELETE" });
  expect(await rows("captures")).toBe(before);
  expect(await server.request(`/api/v1/snapshots/${b.id}`)).toMatchObject({
    status: 410,
    json: { error: { code: "deleted" } },
  });
});

test.each([
  ["/api/v1/snapshots/none", 404],
  ["/api/v1/none", 404],
  ["/api/v1/snapshots?limit=0", 400],
  ["/api/v1/snapshots/%00", 400],
  ["/api/v1/snapshots/none/report?as=later", 400],
])("%s answers %i with an error object", async (path, status) => {
  expect(await server.request(path)).toEqual({
    status,
    json: { error: { code: expect.any(String), message: expect.any(String) } },
  });
});

test("a title and a note can be set and cleared", async () => {
  const { id } = await server.upload(cluster("four"));
  const patch = async (changes) =>
    (await server.request(`/api/v1/snapshots/${id}`, { method: "PATCH", body: JSON.stringify(changes) }))
      .json;
  expect(await patch({ title: "INC-1", note: "n" })).toMatchObject({ title: "INC-1", note: "n" });
  expect(await patch({ note: null })).toMatchObject({ title: "INC-1", note: null });
  expect(await patch({ title: "INC-2", expected: { title: null } })).toMatchObject({
    error: { code: "edited_meanwhile" },
  });
  expect(await patch({ note: "m", expected: { note: null } })).toMatchObject({ title: "INC-1", note: "m" });
});

test.each([
  [`snapshots?q=${"x".repeat(301)}`, 'The value of "q" must have at most 300 characters.'],
  ["snapshots?limit=0", 'The value of "limit" must be at least 1.'],
  ["snapshots?limit=1.5", 'The value of "limit" must be a whole number.'],
  ["snapshots?offset=x", 'The value of "offset" must be a number.'],
  ["snapshots?kind=x", 'The value of "kind" must be one of upload, demo, pull, shared.'],
  [
    "fleet/clusters?minVersion=new",
    'The value of "minVersion" cannot be used. Expected a version such as 4.17 or 4.17.20.',
  ],
])("a bad request is refused in plain words (%#)", async (path, message) => {
  const { status, json } = await server.request(`/api/v1/${path}`);
  expect([status, json.error]).toEqual([400, { code: "bad_request", message }]);
});

test("no planted secret reaches the store, the report or the log", async () => {
  const secret = "hunter2-planted";
  const { report } = await server.upload([
    hostedCluster("a", "4.17.15", {
      spec: { configuration: { proxy: { httpsProxy: `http://u:${secret}@proxy.example` } } },
    }),
    object("Pod", "clusters-a/p", { spec: { containers: [{ name: "c", args: [secret] }] } }),
  ]);
  const captures = (await db.selectFrom("captures").select("body").execute()).map(({ body }) =>
    gunzipSync(body).toString(),
  );
  const files = readdirSync(dataDir).map((name) => readFileSync(join(dataDir, name), "latin1"));
  expect(captures.join()).toContain("proxy.example");
  expect(
    [...captures, ...files, JSON.stringify(report), server.log()].filter((text) => text.includes(secret)),
  ).toEqual([]);
});

test("an upload outlasts kill -9 right after its answer, and is analysed on restart", async () => {
  const folder = scratchDir();
  const doomed = await startServer({ dataDir: folder });
  const { json } = await doomed.request("/api/v1/snapshots", {
    method: "POST",
    body: JSON.stringify(clusterVersion("4.18.1", "five")),
  });
  await doomed.stop("SIGKILL");
  const restarted = await startServer({ dataDir: folder });
  await expect
    .poll(async () => (await restarted.request(`/api/v1/snapshots/${json.id}`)).json.status, {
      timeout: 60_000,
    })
    .toBe("ready");
  expect((await restarted.request(`/api/v1/snapshots/${json.id}/report`)).json.clusters[0].key).toBe("five");
  expect(await restarted.stop()).toBe(0);
  rmSync(folder, { recursive: true });
});

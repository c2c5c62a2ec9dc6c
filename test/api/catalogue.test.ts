import { execFile } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { list } from "../archives";
import { hostedCluster } from "../builders";
import { hasRegistry, listen, LOGIN, PASSWORD, pullSecretFor, startRegistry } from "../registry";
import { scratchDir, startServer } from "../server";
import { buildOf, hostedPool, osOfRelease } from "../version-builders";

/** The pool of 4.15.90 runs the OS of 4.15.91. Its release images are at `host`. */
const dumpAt = (host) =>
  JSON.stringify(
    list([
      hostedCluster("hc", "4.15.91"),
      ...hostedPool("current", "4.15.91"),
      ...hostedPool("old", "4.15.90", [osOfRelease("4.15.91")]),
    ]),
  ).replaceAll("quay.io/openshift-release-dev", `${host}/origin`);

async function serve(options = {}) {
  const server = await startServer(options);
  onTestFinished(async () => void (await server.stop()));
  const get = async (path) => (await server.request(`/api/v1${path}`)).json;
  const post = (path, body = {}) =>
    server.request(`/api/v1${path}`, { method: "POST", body: JSON.stringify(body) });
  const finding = async (snapshot = "latest") =>
    (await get(`/fleet/clusters?q=hc&snapshot=${snapshot}`)).items[0].findings.find(
      ({ check }) => check === "node-os-mismatch",
    );
  return { server, get, post, finding };
}

test("added facts reach the fleet at once, and change nothing that was frozen or first reported", async () => {
  const unlisted = await listen();
  const { server, get, post, finding } = await serve();
  const { id, report } = await server.upload(dumpAt(unlisted.host));
  const before = (await post("/fleet/share")).json.id;
  const frozenReport = await get(`/snapshots/${before}/report`);

  const facts = [{ version: "4.15.90", osBuild: buildOf("4.15.90"), evidence: "release-info", source: "a" }];
  const { digest } = (await post("/catalogue/files", { schemaVersion: 1, facts })).json;
  await expect.poll(finding, { timeout: 20_000 }).toMatchObject({ severity: "critical" });
  expect((await get(`/fleet/findings/${(await finding()).id}`)).finding.confidence).toBe("confirmed");
  expect((await get("/fleet")).outdated).toBeUndefined();
  expect(await finding(before)).toMatchObject({ severity: "warning" });
  expect([await get(`/snapshots/${id}/report`), await get(`/snapshots/${before}/report`)]).toEqual([
    report,
    frozenReport,
  ]);
  const after = (await post("/fleet/share")).json.id;
  expect((await get(`/snapshots/${after}/report`)).findings[0].severity).toBe("critical");

  await server.request(`/api/v1/catalogue/files/${digest}`, { method: "DELETE" });
  await expect.poll(finding, { timeout: 20_000 }).toMatchObject({ severity: "warning" });

  await post("/catalogue/graphs?name=stable", {
    nodes: [{ version: "4.15.90" }, { version: "4.15.91" }],
    edges: [[0, 1]],
  });
  expect((await get("/catalogue")).added).toMatchObject([
    { graphs: [{ source: "stable", description: "Update graph: 2 releases, 4.15.90 to 4.15.91" }] },
  ]);
  expect([await get("/catalogue/reads"), unlisted.requests]).toEqual([
    { readsImages: false, total: 0, read: 0, items: [] },
    [],
  ]);

  const excusing = ["4.15.90", "4.15.91"].map((version) => ({
    ...facts[0],
    version,
    osBuild: buildOf("4.15.91"),
  }));
  await post("/catalogue/files", { schemaVersion: 1, facts: excusing });
  await expect.poll(finding, { timeout: 20_000 }).toBeUndefined();
  const next = await server.upload(dumpAt(unlisted.host));
  const withdrawn = [{ check: "node-os-mismatch", outcome: "withdrawn" }];
  expect((await get("/clusters/id-hc")).entries[0].findings).toMatchObject(withdrawn);
  expect((await get(`/compare?from=${id}&to=${next.id}`)).findings).toMatchObject(withdrawn);
  expect((await get("/changes")).findings).toMatchObject({
    withdrawn: { findings: 1 },
    fixed: { findings: 0 },
  });
});

test.skipIf(!hasRegistry)(
  "the server and `catalogue add` read what the fleet names from a mirror",
  async () => {
    const [registry, unlisted] = [await startRegistry(), await listen()];
    await registry.pushRelease("mirror/ocp-release", "4.15.90");
    const args = [
      "--registries",
      `http://${registry.host}`,
      "--registry-mirrors",
      `${unlisted.host}/origin=${registry.host}/mirror`,
    ];
    const env = { SKEWSCOPE_PULL_SECRET: pullSecretFor(registry.host) };

    const folder = scratchDir();
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const [dump, output] = [join(folder, "dump.json"), join(folder, "catalogue.json")];
    writeFileSync(dump, dumpAt(unlisted.host));
    // Not `skewscope()`, which would block the servers in this process.
    const add = promisify(execFile)(
      process.execPath,
      ["bin/skewscope.js", "catalogue", "add", dump, "-o", output, ...args],
      { env },
    );
    await expect(add).rejects.toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/4\.15\.91-multi: In the mirror .* 404/),
    });
    expect(JSON.parse(readFileSync(output, "utf8")).facts).toMatchObject([{ osBuild: buildOf("4.15.90") }]);

    const { server, get, post, finding } = await serve({ args: [...args, "--log-level", "debug"], env });
    const states = async () =>
      (await get("/catalogue/reads")).items.map(({ state, version }) => `${state} ${version}`);
    await server.upload(dumpAt(unlisted.host));
    await expect.poll(finding, { timeout: 30_000 }).toMatchObject({ severity: "critical" });
    expect(await states()).toEqual(["failed null", "read 4.15.90"]);

    await registry.pushRelease("mirror/ocp-release", "4.15.91");
    expect((await post("/catalogue/reads/retry")).json).toEqual({ queued: 1 });
    await expect.poll(states, { timeout: 30_000 }).toEqual(["read 4.15.90", "read 4.15.91"]);

    const stored = readdirSync(server.dataDir).map((name) =>
      readFileSync(join(server.dataDir, name), "latin1"),
    );
    expect(
      [server.log(), ...stored].filter((text) => text.includes(LOGIN) || text.includes(PASSWORD)),
    ).toEqual([]);
    expect(unlisted.requests).toEqual([]);
  },
);

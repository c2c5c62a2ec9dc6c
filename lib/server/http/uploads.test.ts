import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readdirSync, rmSync } from "node:fs";
import { request } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, expect, test } from "vitest";
import { openStore } from "@/lib/store/open";
import { inspectTree, list, tar, zip } from "@/test/archives";
import { node } from "@/test/builders";
import { scratchDir, startServer } from "@/test/server";

const MIB = 2 ** 20;
const IN_512_MIB = `--import=data:text/javascript,process.constrainedMemory=()=>${512 * MIB}`;
const [dataDir, tempDir] = [scratchDir(), scratchDir()];
let server, db;
beforeAll(async () => {
  server = await startServer({ dataDir, env: { TMPDIR: tempDir, NODE_OPTIONS: IN_512_MIB } });
  db = await openStore({ dataDir });
});
afterAll(async () => {
  await db.destroy();
  await server.stop();
  for (const folder of [dataDir, tempDir]) rmSync(folder, { recursive: true });
});

const files = { ...inspectTree([node("a")]), "kubelet.log": randomBytes(300_000) };
const post = (body) => server.request("/api/v1/snapshots", { method: "POST", body });
const stored = () =>
  Promise.all(
    ["snapshots", "captures", "snapshot_captures"].map(
      async (table) => (await db.selectFrom(table).selectAll().execute()).length,
    ),
  );

/** Sends the start of a body, and leaves the request open. */
async function startUpload(start) {
  const upload = request(`${server.url}/api/v1/snapshots`, { method: "POST", agent: false }).on(
    "error",
    () => {},
  );
  await new Promise((resolve) => upload.write(start, resolve));
  return upload;
}

test("refuses a 17th upload at once, and aborted uploads store nothing and free their places", async () => {
  const before = await stored();
  const starts = [await tar(files), await zip(files)].map((packed) => packed.subarray(0, 100_000));
  const uploads = await Promise.all(Array.from({ length: 16 }, (_, index) => startUpload(starts[index % 2])));
  // Connections are accepted in order, so once this is answered all 16 have begun.
  await server.request("/api/v1/snapshots");
  expect(await post("x")).toMatchObject({
    status: 429,
    json: { error: { message: expect.stringContaining("16 uploads") } },
  });
  const { headers } = await fetch(`${server.url}/api/v1/snapshots`, { method: "POST", body: "x" });
  expect(headers.get("retry-after")).toBe("30");

  for (const upload of uploads) upload.destroy();
  const statuses = async () => Promise.all(uploads.map(async () => (await post("x")).status));
  await expect.poll(statuses, { timeout: 60_000 }).toEqual(uploads.map(() => 422));
  expect(await stored()).toEqual(before);
  expect(readdirSync(tempDir)).toEqual([]);
  expect(server.log()).not.toContain("request failed");
});

// With a proxy.ts, Next.js would cut it at 10 MB.
test("the end of a long body reaches the worker", async () => {
  const { report } = await server.upload(await tar({ "first.log": Buffer.alloc(24e6, "a"), ...files }));
  expect([report.clusters[0].nodes.length, report.warnings]).toEqual([1, []]);
});

test("answers a body that is past a limit while it is still being sent", async () => {
  let nested = await tar(files);
  for (let depth = 0; depth < 4; depth++) nested = await tar({ inner: nested });
  const upload = await startUpload(nested.subarray(0, 100_000));
  const [response] = await once(upload, "response");
  expect(response.statusCode).toBe(413);
  expect(await json(response)).toMatchObject({ error: { message: expect.stringContaining("4 levels") } });
  upload.destroy();
});

// A limit on the size of the server's files makes its writes fail half way, as a full disk does.
test.runIf(process.platform === "linux")(
  "a full disk stores nothing, and the server recovers with the space",
  async () => {
    const limitFiles = (bytes) => execFileSync("prlimit", [`--pid=${server.pid}`, `--fsize=${bytes}:`]);
    const nodes = Array.from({ length: 400 }, (_, index) =>
      node(`n${index}`, { noise: randomBytes(2000).toString("hex") }),
    );
    const before = await stored();

    limitFiles(200_000);
    for (const body of [JSON.stringify(list(nodes)), await zip(files)]) {
      expect(await post(body)).toMatchObject({ status: 507, json: { error: { code: "storage_full" } } });
    }
    expect(await stored()).toEqual(before);

    limitFiles("unlimited");
    expect((await server.upload(nodes)).report.clusters[0].nodes).toHaveLength(400);
  },
);

test("a large upload waits for the memory that another holds, a small one does not, and one too large is refused", async () => {
  const text = JSON.stringify(node("a"));
  const padded = (mebibytes) => text + " ".repeat(mebibytes * MIB);
  // It cannot all be written until the server has granted its memory and read on.
  const holder = await startUpload(padded(40));
  const waiter = post(gzipSync(padded(17)));
  expect((await post(text)).status).toBe(201);
  expect(await Promise.race([waiter, sleep(1000, "waits")])).toBe("waits");
  holder.destroy();
  expect((await waiter).status).toBe(201);
  expect(await post(gzipSync(padded(43)))).toMatchObject({
    status: 413,
    json: { error: { message: expect.stringContaining("42 MiB for one YAML or JSON file") } },
  });
});

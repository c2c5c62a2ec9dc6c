import { randomBytes } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gunzipSync } from "node:zlib";
import { inspectTree, tarGz, under, yaml, zip } from "../test/archives";
import { clusterVersion, node, object } from "../test/builders";
import { expect, expectAccessible, test } from "./fixtures";

const SECRET = "planted-s3cr3t";
const nodes = (count) => Array.from({ length: count }, (_, index) => node(`worker-${index}`));
const mustGather = (count = 2) =>
  under("image", {
    ...inspectTree([
      clusterVersion("4.18.1"),
      ...nodes(count),
      object("Secret", "dns/key", { data: { key: SECRET } }),
    ]),
    "host_service_logs/kubelet.log": SECRET + randomBytes(500_000).toString("hex"),
  });

const choose = (page, name, buffer) =>
  page.getByLabel("Choose files").setInputFiles({ name, mimeType: "", buffer });

async function nodeCount(page, server) {
  await expect(page.getByRole("region", { name: "Coverage" })).toBeVisible();
  const { json } = await server.request(`/api/v1/snapshots/${page.url().split("/").at(-1)}/report`);
  return json.clusters.flatMap((cluster) => cluster.nodes).length;
}

/** Records what the page passes to fetch, since the browser does not show Playwright a Blob body. */
async function recordUploads(page) {
  await page.addInitScript(() => {
    const send = window.fetch;
    (window as any).uploads = [];
    window.fetch = (url, init) => (init?.body && (window as any).uploads.push(init.body), send(url, init));
  });
  const read = () =>
    Promise.all((window as any).uploads.map(async (blob) => [...new Uint8Array(await blob.arrayBuffer())]));
  return async () => (await page.evaluate(read)).map((bytes) => Buffer.from(bytes));
}

async function drop(page, path) {
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  const browser = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await browser.send("Input.dispatchDragEvent", { type, x: 400, y: 300, data });
  }
}

/** The page listens once it has asked for its first data. */
async function openUploader(page) {
  await Promise.all([page.waitForResponse(/api\/v1\/snapshots/), page.goto("/snapshots")]);
}

function writeFolder(folder, files) {
  for (const [path, content] of Object.entries<string>(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

test("only the Capture is uploaded, and the page says what was kept", async ({ page, server }) => {
  const uploads = await recordUploads(page);
  await openUploader(page);
  await expectAccessible(page);
  const archive = await tarGz(mustGather());
  await choose(page, "must-gather.tar.gz", archive);
  expect(await nodeCount(page, server)).toBe(2);

  const sent = await uploads();
  expect(sent).toHaveLength(1);
  expect(sent[0].length).toBeLessThan(archive.length / 100);
  expect(JSON.parse(gunzipSync(sent[0]).toString()).format).toBe("skewscope-capture");
  expect(gunzipSync(sent[0]).toString()).not.toContain(SECRET);

  await page.getByText("What was kept").click();
  await expect(page.getByRole("list", { name: "What was kept" })).toHaveText("Node 2ClusterVersion 1");
  const coverage = page.getByRole("region", { name: "Coverage" });
  await expect(coverage.getByRole("row", { name: /read/ })).toContainText("Node, Secret, ClusterVersion");
  await expect(coverage.getByRole("row", { name: /missing/ })).toContainText("MachineConfigPool");
  await expectAccessible(page);
});

test("a folder is dropped, and another is added", async ({ page, server }, info) => {
  await openUploader(page);
  // More files than the browser lists at one time.
  await drop(page, writeFolder(info.outputPath("mg"), mustGather(120)));
  expect(await nodeCount(page, server)).toBe(120);

  const first = page.url();
  await page.getByRole("button", { name: "Add files" }).click();
  await page.getByLabel("Or paste").fill("half typed");
  await page.mouse.click(5, 5);
  await expect(page.getByLabel("Or paste")).toHaveValue("half typed");
  const more = { "nodes.yaml": `${yaml(node("worker-0"))}---\n${yaml(node("late"))}` };
  await page.getByLabel("Choose a folder").setInputFiles(writeFolder(info.outputPath("more"), more));
  await expect(page).not.toHaveURL(first);
  expect(await nodeCount(page, server)).toBe(121);
  await expect(page.getByRole("dialog")).toBeHidden();

  const second = page.url();
  const last = writeFolder(info.outputPath("last"), {
    "node.yaml": `${yaml(node("late"))}---\n${yaml(node("last"))}`,
  });
  await drop(page, last);
  await expect(page).not.toHaveURL(second);
  expect(await nodeCount(page, server)).toBe(122);

  await page.getByRole("link", { name: "Docs" }).click();
  await expect(page.getByRole("article")).toBeVisible();
  await drop(page, last);
  await expect(page.getByRole("dialog", { name: "Nothing was uploaded" })).toBeVisible();
});

test("a paste outlasts its refusal, and a table from Slack is read", async ({ page, server }) => {
  await openUploader(page);
  const box = page.getByLabel("Or paste");
  await box.fill("the cluster is broken");
  await page.getByRole("button", { name: "Analyse the text" }).click();
  await expect(page.getByRole("alert").filter({ hasText: "Expected a must-gather" })).toBeVisible();
  await expect(box).toHaveValue("the cluster is broken");

  await box.fill(
    "```$ oc get nodes\nNAME \u00a0 STATUS   ROLES    AGE   VERSION\nw-0    Ready    worker   1d    v1.29.6```",
  );
  await box.press("Control+Enter");
  expect(await nodeCount(page, server)).toBe(1);
});

test("xz and zip are read in the browser, and a Capture can be reviewed first", async ({ page, server }) => {
  const uploads = await recordUploads(page);
  await openUploader(page);
  await page.getByLabel("Let me review it first").check();
  const xz = readFileSync("lib/sources/archive/unpack/fixtures/gnu-long-names.tar.xz");
  await choose(page, "case.zip", await zip({ "must-gather.tar.xz": xz }));

  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: "Save the Capture" }).click(),
  ]);
  expect(JSON.parse(readFileSync(await download.path(), "utf8")).roots[0].objects.Node).toHaveLength(1);
  expect(await uploads()).toEqual([]);
  await expectAccessible(page);
  await page.getByRole("button", { name: "Upload the Capture" }).click();
  expect(await nodeCount(page, server)).toBe(1);
});

test("reading can be cancelled, and a refused upload tried again", async ({ page, context, server }) => {
  const uploads = await recordUploads(page);
  await openUploader(page);
  // Keeps the worker from starting, so that it is still reading when Cancel is pressed.
  await context.route(/worker/, () => {}, { times: 1 });
  await choose(page, "must-gather.tar.gz", await tarGz(mustGather()));
  await expect(page.getByRole("progressbar", { name: "Reading in this browser" })).toBeVisible();
  await page.getByRole("button", { name: "Cancel" }).click();
  await expect(page.getByText("Drop archives, folders or files")).toBeVisible();
  expect(await uploads()).toEqual([]);

  const error = { code: "too_many_uploads", message: "Try again in a moment." };
  await page.route(/snapshots\?name/, (route) => route.fulfill({ status: 429, json: { error } }), {
    times: 1,
  });
  await choose(page, "must-gather.tar.gz", await tarGz(mustGather()));
  await expect(page.getByRole("alert").filter({ hasText: error.message })).toBeVisible();
  await page.getByRole("button", { name: "Try again" }).click();
  expect(await nodeCount(page, server)).toBe(2);
});

test("a truncated archive gives what it holds, under a warning on every screen", async ({ page, server }) => {
  await openUploader(page);
  await choose(page, "must-gather.tar.gz", (await tarGz(mustGather())).subarray(0, 200_000));
  expect(await nodeCount(page, server)).toBe(2);
  const warning = page.getByRole("alert").filter({ hasText: "The input is cut short" });
  await expect(warning).toBeInViewport();
  await page.goto(`${page.url()}/versions`);
  await expect(warning).toBeInViewport();
});

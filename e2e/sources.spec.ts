import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { openStore } from "../lib/store/open";
import { registerSources } from "../lib/store/sources";
import { refuse, startFaultyApi } from "../test/faulty-api";
import { writeKubeconfig } from "../test/kubeconfig";
import { scratchDir, startServer } from "../test/server";
import { expect, expectAccessible, test } from "./fixtures";

test("with no kubeconfig, the page says how to give one", async ({ page }) => {
  await page.goto("/sources");
  await expect(page.getByText("skewscope serve --kubeconfig")).toBeVisible();
  await page.getByRole("link", { name: "How to connect clusters" }).click();
  await expect(page.getByRole("heading", { level: 1, name: "Live clusters" })).toBeVisible();
});

test.describe("with live clusters", () => {
  const ODD_NAME = "default/api-<b>x</b>:6443/kube:admin";
  let api, folder, live;

  test.beforeEach(async () => {
    api = await startFaultyApi({ clusters: 2 });
    api.intercept = ({ url }, response) => /mgmt-02.*x-k8s.*\/machines\?/.test(url) && refuse(response, 403);
    folder = scratchDir();
    const contexts = [{ ...api.contexts[0], name: ODD_NAME }, api.contexts[1]];
    live = await startServer({
      dataDir: folder,
      args: ["--kubeconfig", writeKubeconfig(join(folder, "kubeconfig"), contexts)],
    });
  });

  test.afterEach(async ({ page }) => {
    await page.close();
    await Promise.all([live.stop(), api.stop()]);
    rmSync(folder, { recursive: true });
  });

  test("pull now shows progress, and an expired login leaves the last snapshot, marked stale", async ({
    page,
  }) => {
    await page.goto(`${live.url}/sources`);
    const row = page.getByRole("row").filter({ hasText: ODD_NAME }).first();
    await expect(row).toContainText("connected");
    await expect(page.getByText("Forbidden to list Machine.")).toBeVisible();
    await expect(page.getByRole("rowheader")).toContainText(["mgmt-02", ODD_NAME]);

    let held;
    api.intercept = ({ url }, response) =>
      held ? refuse(response, 401) : url.includes("/pods") && (held = response);
    await row.getByRole("button", { name: "Pull now" }).click();
    await expect(row).toContainText(/Pod, \d+ objects/);
    await expectAccessible(page);
    refuse(held, 401);
    await expect(row).toContainText("login expired");
    await expect(row).toContainText("stale");
    await expect(page.getByText("Log in again with oc login")).toBeVisible();

    await page.getByRole("searchbox").fill("stale");
    await expect(page).toHaveURL(/q=stale/);
    await expect(page.getByRole("rowheader")).toHaveCount(1);
    const download = page.waitForEvent("download");
    await page.getByRole("button", { name: "Download sources as CSV" }).click();
    expect(readFileSync(await (await download).path(), "utf8")).toContain("login expired");

    await row.getByRole("link", { name: "Open the latest snapshot" }).click();
    await expect(page.getByText("tenant-0001").first()).toBeVisible();
  });

  test("a stale cluster is marked on every tab, and a source that never connected is in the headline", async ({
    page,
  }) => {
    const sources = async () => (await live.request("/api/v1/sources")).json.items;
    await expect.poll(async () => (await sources()).every(({ lastSuccess }) => lastSuccess)).toBe(true);
    api.intercept = ({ url }, response) => url.includes("mgmt-01") && refuse(response, 401);
    await live.request("/api/v1/sources/pull", { method: "POST", body: JSON.stringify({ name: ODD_NAME }) });
    await expect.poll(async () => (await sources()).some(({ stale }) => stale)).toBe(true);
    const db = await openStore({ dataDir: folder });
    await registerSources(db, [{ name: "mgmt-03", server: "https://127.0.0.1" }], new Date("2999-01-01"));
    await db.destroy();

    await page.goto(live.url);
    await expect(page.getByRole("heading", { level: 1 })).toContainText(
      "2 clusters stale; 1 source never pulled",
    );
    for (const path of [
      "versions",
      "updates",
      "hashes",
      "rollouts",
      "preflight?operator=v0.1.81",
      "plan?to=4.19",
    ]) {
      await page.goto(`${live.url}/${path}`);
      await expect(page.getByText("No pull of mgmt-03 has succeeded yet")).toContainText(ODD_NAME);
      const marked = page.getByText("stale", { exact: true }).locator("xpath=..");
      await expect(marked.filter({ hasText: "tenant-0001" }).first()).toBeVisible();
      await expect(marked.filter({ hasText: "tenant-0002" })).toHaveCount(0);
      if (path.includes("?")) continue;
      const download = page.waitForEvent("download");
      await page.getByRole("button", { name: `Download ${path} as CSV` }).click();
      const csv = readFileSync(await (await download).path(), "utf8");
      expect(csv).toMatch(/^.*,stale\r?\n/);
      expect(csv).toMatch(/^tenant-0001,.*,true\r?$/m);
      expect(csv).not.toMatch(/^tenant-0002,.*,true\r?$/m);
    }
  });

  test("sharing a pull pins it, so that its link lasts", async ({ page }) => {
    await page.goto(`${live.url}/sources`);
    await page.getByRole("link", { name: "Open the latest snapshot" }).first().click();
    const press = (name) => page.getByRole("button", { name }).click();
    for (const share of [
      () => press("Copy link"),
      () => page.keyboard.press("y"),
      async () => {
        await press("Share");
        await press("Copy for Slack");
        await page.keyboard.press("Escape");
      },
    ]) {
      await expect(page.getByText("This pull and its link expire after")).toBeVisible();
      await share();
      await expect(page.getByText("Pinned, so it stays")).toBeVisible();
      await press("Unpin");
    }
  });
});

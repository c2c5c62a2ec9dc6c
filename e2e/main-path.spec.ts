import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { demoArchive } from "../lib/demo/archive";
import { demoSnapshot, expect, expectAccessible, expectToFit, test } from "./fixtures";

const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());
const findings = (page) => page.getByRole("list", { name: "Findings" }).getByRole("link");

test("an uploaded archive gives findings with proof, and a link that shows a colleague the same", async ({
  page,
  browser,
}) => {
  const buffer = gzipSync(await new Response(await demoArchive()).arrayBuffer());
  await page.goto("/snapshots");
  await page
    .locator("input[type=file]")
    .first()
    .setInputFiles({ name: "dump.tar.gz", mimeType: "application/gzip", buffer });
  await expect(page.getByRole("heading", { name: "10 critical findings and 4 warnings" })).toBeVisible();
  await expectAccessible(page);

  const drawer = page.getByRole("dialog");
  for (const [check, proof] of [
    ["node-os-mismatch", "5.14.0-427.59.1.el9_4"],
    ["mcs-hash-mismatch", "imageStreamImportMode"],
    ["numa-multiple-pools", "numa-aware=true"],
  ]) {
    await page.keyboard.press("Escape");
    await findings(page).filter({ hasText: check }).click();
    await expect(drawer.getByRole("region", { name: "Evidence" })).toContainText(proof);
    await expect(drawer.getByRole("region", { name: "Evidence" })).toContainText(".yaml");
    await expect(drawer.getByRole("region", { name: "Confirm it" })).toContainText("oc ");
  }
  await expectAccessible(page);
  await drawer.getByRole("button", { name: "Copy link" }).click();
  const link = await clipboard(page);
  expect(link).not.toContain("edge-ran");

  const colleague = await (await browser.newContext({ viewport: { width: 390, height: 844 } })).newPage();
  await colleague.goto(link);
  await expect(colleague.getByRole("dialog")).toContainText("numa-aware=true");
  expect(await colleague.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  await colleague.getByRole("link", { name: "Read about numa-multiple-pools" }).click();
  await expect(colleague.getByRole("heading", { name: "When it does not apply" })).toBeVisible();
  await colleague.close();
});

test("the main path works by keyboard alone", async ({ page }) => {
  await page.goto("/snapshots");
  await page.getByRole("button", { name: "Try the demo" }).press("Enter");
  await expect(findings(page)).toHaveCount(14);
  for (const key of "jjjk") await page.keyboard.press(key);
  await expect(findings(page).nth(1)).toBeFocused();

  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toContainText("What to do");
  await page.keyboard.press("y");
  await expect(page.getByText("Link copied")).toBeVisible();
  expect(await clipboard(page)).toMatch(/\/s\/\w+\?finding=\w+$/);
  await page.keyboard.press("Escape");
  await expect(findings(page).nth(1)).toBeFocused();
  await page.goBack();
  await expect(page.getByRole("dialog")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(page.getByRole("dialog")).toBeHidden();

  await page.keyboard.press("/");
  await page.keyboard.type("checkout");
  await expect(findings(page)).toHaveCount(1);
  await expect(page).toHaveURL(/\?q=checkout$/);
  await page.keyboard.press("Escape");
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog", { name: "Keys" })).toBeVisible();
});

test("the palette takes a label from an alert", async ({ page, server }) => {
  await page.goto(`/s/${await demoSnapshot(server)}`);
  await expect(findings(page)).toHaveCount(14);
  await page.keyboard.press("Control+k");
  await page.getByRole("combobox").fill('namespace="clusters-payments"');
  await expect(page.getByRole("option").first()).toContainText("payments");
  await expectAccessible(page);
  await page.keyboard.press("Enter");
  await expect(findings(page)).toHaveText([/mcs-hash-mismatch/]);
});

test("a snapshot can be titled, shared and deleted", async ({ page, server, context }, testInfo) => {
  const id = await demoSnapshot(server);
  await page.goto(`/s/${id}`);
  await page.getByRole("button", { name: "Edit the title and note" }).click();
  await page.getByRole("textbox", { name: "Title" }).fill("INC-7 <b>");
  const theirs = JSON.stringify({ title: "INC-6", note: "Ask the network team" });
  await server.request(`/api/v1/snapshots/${id}`, { method: "PATCH", body: theirs });
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("dialog").getByRole("alert")).toContainText(/changed the title.*INC-6/);
  await page.getByRole("button", { name: "Save over theirs" }).click();
  await expect(page.getByRole("main").getByText("Ask the network team")).toBeVisible();
  await expect(page).toHaveTitle(/^Findings · INC-7 <b> · 2025-03-18 03:12 UTC/);

  await page.getByRole("button", { name: "Share" }).click();
  await page.getByRole("button", { name: "Copy for Slack" }).click();
  expect((await clipboard(page)).split("\n").at(-1)).toBe(`${server.url}/s/${id}`);
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "HTML report" }).click();
  const file = testInfo.outputPath("report.html");
  await (await download).saveAs(file);

  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Delete" }).click();
  await page.getByRole("button", { name: "Delete the snapshot" }).click();
  await expect(page.getByRole("heading", { name: "This snapshot was deleted" })).toBeVisible();

  await context.setOffline(true);
  await page.goto(pathToFileURL(file).href);
  await expect(page.getByText("INC-7 <b>")).toBeVisible();
  await expectAccessible(page);
});

test("a double click makes one demo, and every screen of it fits a phone and a laptop", async ({
  page,
  server,
}) => {
  const count = async () => (await server.request("/api/v1/snapshots?kind=demo")).json.total;
  const before = await count();
  await page.goto("/snapshots");
  await expect(page.getByText(/^\d+ snapshots?$/)).toBeVisible();
  await page.getByRole("button", { name: "Try the demo" }).dblclick();
  await expect(findings(page).first()).toBeVisible();
  expect(await count()).toBe(before + 1);
  await expectToFit(page);

  for (const name of ["Versions", "Updates", "Hashes", "NUMA", "Rollouts", "Snapshots", "Catalogue"]) {
    await page.getByRole("navigation").getByRole("link", { name }).click();
    await expect(page).toHaveURL(new RegExp(`/${name}$`, "i"));
    await expect(page.getByRole("table").first()).toBeVisible();
    await expectToFit(page);
  }
});

test("a link that is cut off, past the end or too long says so, and one to an anchor scrolls", async ({
  page,
  server,
}) => {
  const link = `/s/${await demoSnapshot(server)}`;
  await page.goto(`${link}/versions?page=9&finding=0123abc`);
  await expect(page.getByRole("dialog")).toContainText("The link is cut off");
  await page.keyboard.press("Escape");
  await expect(page.getByText("This page is past the end")).toBeVisible();
  await expect(page.getByText("Nothing to draw")).toBeHidden();
  await page.getByRole("link", { name: "Go to its only page" }).click();
  await expect(page.getByRole("table")).toBeVisible();

  await page.goto(`${link}/versions?q=${"x".repeat(301)}`);
  await expect(page.getByText('The value of "q" must have at most 300 characters.')).toBeVisible();

  await page.goto("/docs/api#in-a-pipeline");
  await expect(page.getByRole("heading", { name: "In a pipeline" })).toBeInViewport();
});

test("the snapshots' CSV holds every page of what the filter finds", async ({ page, server }) => {
  const real = (await server.request(`/api/v1/snapshots/${await demoSnapshot(server)}`)).json;
  // Making more snapshots than one request lists would take too long.
  await page.route(/snapshots\?q=many/, (route) => {
    const query = new URL(route.request().url()).searchParams;
    const [offset, limit] = ["offset", "limit"].map((name) => Number(query.get(name)));
    const all = Array.from({ length: 205 }, (_, index) => ({
      ...real,
      id: `${index}`,
      title: `many-${index}`,
    }));
    return route.fulfill({ json: { total: all.length, items: all.slice(offset, offset + limit) } });
  });
  await page.goto("/snapshots?q=nothing-has-this");
  await expect(page.getByText("No snapshot matches the filter")).toBeVisible();
  await page.getByRole("searchbox").fill("many");
  await expect(page.getByText("1–50 of 205")).toBeVisible();
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download snapshots as CSV" }).click();
  expect(readFileSync(await (await download).path(), "utf8").match(/many-\d+/g)).toHaveLength(205);
});

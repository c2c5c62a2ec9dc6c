import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { captureOf } from "../lib/capture/capture";
import { hostedCluster, nodePool, root } from "../test/builders";
import { startServer } from "../test/server";
import { expect, expectAccessible, expectToFit, test as shared } from "./fixtures";

/** One story on one server: each test goes on from the fleet that the one before left. */
let own: Awaited<ReturnType<typeof startServer>>;
// eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
const test = shared.extend({ baseURL: ({}, use) => use(own?.url) });
test.describe.configure({ mode: "serial" });
test.use({ permissions: ["clipboard-read", "clipboard-write"] });

const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();
const hosted = (name, pool?) => [
  hostedCluster(name, "4.18.1"),
  ...(pool ? [nodePool(name, `${name}-pool`, pool)] : []),
];
const [SKEWED, HEALTHY] = ["4.14.1", "4.18.1"];
const send = (days, pools) => {
  const objects = Object.entries(pools).flatMap(([name, pool]) => hosted(name, pool));
  return own.upload(JSON.stringify(captureOf("test", [root(objects, { capturedAt: daysAgo(days) })])));
};
const copied = (page) => page.evaluate(() => navigator.clipboard.readText());
const isPinned = async ({ id }) => (await own.request(`/api/v1/snapshots/${id}`)).json.pinned;

let first, second, third;
test.beforeAll(async () => {
  own = await startServer();
  first = await send(10, { shop: SKEWED, zoo: SKEWED, bank: SKEWED, cafe: HEALTHY, inn: HEALTHY });
  second = await send(3, { shop: HEALTHY, zoo: null, bank: SKEWED, cafe: SKEWED, inn: SKEWED });
  third = await send(2, { bank: SKEWED });
  // A live source cannot go back in time, so these stand in for its pulls.
  const store = new Sqlite(join(own.dataDir, "skewscope.db"));
  store.exec("update snapshots set kind = 'pull'").close();
});
test.afterAll(() => own.stop());

test("the week's changes are grouped, copied, and lead to the proof of what was fixed", async ({ page }) => {
  await page.goto("/");
  await expect(page.getByRole("figure", { name: "Findings over time" })).toContainText("not collected");
  await page.getByRole("link", { name: "Changes" }).click();
  const section = (name) => page.getByRole("region", { name, exact: true });
  await expect(section("New")).toContainText("2 findings, 1 cause");
  await expect(section("Ageing")).toContainText("bank · 10 days");
  await expect(section("No longer collected")).toContainText("zoo");
  await expect(section("Updates finished")).toContainText("4.18.11 pool");
  await section("Fixed").locator("summary").click();
  await expectAccessible(page);
  await expectToFit(page);

  await page.getByRole("button", { name: "Copy for Slack" }).click();
  const text = await copied(page);
  expect(text).toContain("Findings: 2 new, 1 fixed, 1 ageing, 1 no longer collected");
  const link = new URL(text.split("\n").at(-1));
  expect((await own.request(`/api/v1/changes/share${link.search}`)).json.slack).toBe(text);

  await section("Fixed").getByRole("link", { name: "Proof" }).click();
  await expect(page.getByRole("dialog", { name: "This finding was fixed" })).toBeVisible();
  await page.getByRole("link", { name: "Open its last proof" }).click();
  await expect(page.getByRole("dialog")).toContainText("shop-pool");

  await page.goto("/changes?days=30");
  await expect(page.getByText("The record is complete only from")).toBeVisible();
  await page.getByLabel("To (UTC)").fill(daysAgo(5).slice(0, 16));
  await page.getByRole("button", { name: "Show" }).click();
  await expect(page.getByText("Findings: 3 new, 0 fixed, 0 ageing.")).toBeVisible();
});

test("Compare picks by cluster and time, and copied links keep their pulls", async ({ page }) => {
  await page.goto("/compare");
  await page.getByLabel("Cluster").fill("sho");
  await page.getByRole("button", { name: /^shop/ }).click();
  await page.getByLabel("Before: As of").fill(daysAgo(5).slice(0, 16));
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(new RegExp(`to=${second.id}&from=${first.id}`));
  await expect(page.getByRole("region", { name: "Findings" })).toContainText("shopfixed");
  await expectToFit(page);
  await page.getByRole("button", { name: "Copy link" }).click();
  await expect.poll(() => Promise.all([first, second, third].map(isPinned))).toEqual([true, true, false]);

  const [{ id }] = third.report.findings;
  await page.goto(`/?finding=${id}`);
  await page.getByRole("dialog").getByRole("button", { name: "Copy link" }).click();
  await expect.poll(() => isPinned(third)).toBe(true);
  expect(await copied(page)).toBe(`${own.url}/s/${third.id}?cluster=id-bank&finding=${id}`);
});

test("an open page stays true, freezes only what it has shown, and says when it cannot", async ({
  browser,
}) => {
  // The usual page fails a test on a request that gets no answer.
  const page = await browser.newPage();
  await page.clock.install();
  await send(0, { shop: HEALTHY });
  await page.goto(own.url);
  const row = (name) =>
    page.getByRole("table", { name: "Clusters" }).getByRole("row").filter({ hasText: name });
  const headline = page.getByRole("heading", { level: 1 });
  await expect(row("shop")).toContainText("under a minute ago");

  await send(0, { bank: HEALTHY });
  await page.clock.fastForward("05:00");
  await expect(row("shop")).toContainText("5 minutes ago");
  await expect(headline).toHaveText("Findings in 2 of 5 clusters");
  await expect(row("bank")).not.toContainText("version-skew");

  await send(0, { cafe: HEALTHY });
  await page.getByRole("button", { name: "Share this view" }).click();
  await page.getByRole("button", { name: "Look first" }).click();
  await expect(headline).toHaveText("Findings in 1 of 5 clusters");
  await expect(row("cafe")).not.toContainText("version-skew");
  await page.waitForLoadState("networkidle");
  // A capture that changes nothing is no reason to look again.
  await send(0, { cafe: HEALTHY });
  await page.getByRole("button", { name: "Share this view" }).dblclick();
  await expect(page).toHaveURL(/\/s\/\w+\/clusters$/);
  expect((await own.request("/api/v1/snapshots?kind=shared")).json.total).toBe(1);

  await page.goto(own.url);
  await expect(row("shop")).toBeVisible();
  await page.context().setOffline(true);
  await page.clock.fastForward("01:00");
  await expect(page.getByText("The server is not answering")).toBeVisible();
  await page.context().setOffline(false);
  await page.clock.fastForward("00:10");
  await expect(page.getByText("The server is not answering")).toBeHidden();
  await page.close();
});

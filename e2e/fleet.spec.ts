import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { captureOf } from "../lib/capture/capture";
import { readEntries } from "../lib/report/acknowledgement-file";
import { hostedCluster, nodePool, root } from "../test/builders";
import { refuse, startFaultyApi } from "../test/faulty-api";
import { writeKubeconfig } from "../test/kubeconfig";
import { scratchDir, startServer } from "../test/server";
import { demoSnapshot, expect, expectAccessible, expectToFit, test as shared } from "./fixtures";

/** The fleet shows all that its server has been given, so each test has a server of its own. */
const test = shared.extend<{ own: Awaited<ReturnType<typeof startServer>> }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  own: async ({}, use) => {
    const server = await startServer();
    await use(server);
    await server.stop();
  },
  baseURL: ({ own }, use) => use(own.url),
});

const hosted = (name, version, poolVersion = version) => [
  hostedCluster(name, version),
  nodePool(name, `${name}-pool`, poolVersion),
];
const capture = (day, objects) =>
  JSON.stringify(captureOf("test", [root(objects, { capturedAt: `2025-03-0${day}T12:00:00.000Z` })]));
const rows = (page) => page.getByRole("table", { name: "Clusters" }).locator("tbody").getByRole("row");

test("the demo stays out of the fleet, so the home page still welcomes", async ({ page, own }) => {
  await own.request(`/api/v1/snapshots/${await demoSnapshot(own)}/report`);
  await page.goto("/");
  await expect(page.getByRole("heading", { name: "See what your clusters really run" })).toBeVisible();
  await expect(page.getByRole("button", { name: "Try the demo" })).toBeVisible();
});

test("problems come first, and the table is paged, virtualised, searched, filtered and shared", async ({
  page,
  own,
}) => {
  const healthy = Array.from({ length: 130 }, (_, index) =>
    hosted(`ok-${String(index).padStart(3, "0")}`, "4.17.15"),
  );
  await own.upload(
    capture(1, [
      ...healthy.flat(),
      ...hosted("shop", "4.18.1", "4.14.1"),
      ...hosted("zoo", "4.18.1", "4.14.1"),
    ]),
  );
  await page.goto("/");
  await expect(page.getByRole("heading", { name: "Findings in 2 of 132 clusters" })).toBeVisible();
  await expect(rows(page).first()).toContainText(/shop.*version-skew.*2025-03-01 12:00.*4\.18\.1.*4\.14\.1/);
  expect(await rows(page).count()).toBeLessThan(70);
  await expectToFit(page);
  await expectAccessible(page);
  await page.mouse.wheel(0, 10_000);
  await expect(rows(page).last()).toContainText("ok-097");
  await page.getByRole("link", { name: "Next" }).click();
  await expect(rows(page).last()).toContainText("ok-129");
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download fleet as CSV" }).click();
  expect(
    readFileSync(await (await download).path(), "utf8")
      .trim()
      .split("\n"),
  ).toHaveLength(133);

  await page.getByRole("searchbox").fill("zoo-pool");
  await expect(rows(page)).toHaveCount(1);
  await rows(page).getByRole("link", { name: "version-skew" }).click();
  await page.getByRole("link", { name: "Who else has this? 2 clusters in all" }).click();
  await expect(rows(page)).toContainText(["shop", "zoo"]);

  const bars = (name) => page.getByRole("figure", { name }).locator(".recharts-bar-rectangle path");
  await page.getByRole("link", { name: "Clear" }).click();
  await bars("Clusters by version").last().click();
  await expect(page.getByRole("status").filter({ hasText: "130 clusters" })).toBeVisible();
  await page.goBack();
  await bars("Findings over time").first().click();
  await expect(page.getByLabel("Severity")).toHaveValue("critical");

  await page.getByRole("button", { name: "Share this view" }).click();
  await expect(page).toHaveURL(/\/s\/\w+\/clusters\?severity=critical$/);
  await own.upload(capture(2, hosted("shop", "4.18.1")));
  await page.reload();
  await expect(rows(page)).toContainText(["shop", "zoo"]);
  await page.getByRole("link", { name: "Open the latest fleet" }).click();
  await expect(page.getByRole("heading", { name: "Findings in 1 of 132 clusters" })).toBeVisible();

  await page.getByRole("navigation", { name: "Fleet" }).getByRole("link", { name: "Versions" }).click();
  await page.locator('a[href*="finding="]').first().click();
  await expect(page.getByRole("dialog")).toContainText("zoo-pool");
});

test("an acknowledged cause stays visible, leaves the headline, and returns", async ({ page, own }) => {
  const skewed = (name) => hosted(name, "4.18.1", "4.14.1");
  const { id, report } = await own.upload(
    capture(1, [...skewed("shop"), ...skewed("zoo"), ...hosted("a", "4.18.1")]),
  );
  await page.goto("/");
  await page
    .getByRole("region", { name: "Shared causes" })
    .getByRole("button", { name: "Acknowledge" })
    .click();
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("2 clusters: shop and zoo");
  await dialog.getByLabel("Reason").fill("=Replaced <b>next</b> week");
  await dialog.getByLabel("Ticket link").fill("https://tickets.example.com/OPS-1");
  await expectAccessible(page);
  await dialog.getByRole("button", { name: "Acknowledge" }).click();
  await expect(page.getByRole("heading", { name: "Only acknowledged findings, in 2 of 3" })).toBeVisible();
  await expect(rows(page).first()).toContainText(/shop.*acknowledged/);
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download fleet as CSV" }).click();
  expect(readFileSync(await (await download).path(), "utf8")).toMatch(/'=Replaced <b>next<.b> week.*OPS-1/);
  expect((await own.request(`/api/v1/snapshots/${id}/report`)).json).toEqual(report);
  const file = await (await fetch(`${own.url}/api/v1/acknowledgements.yaml`)).text();
  expect(
    readEntries(file)
      .map((entry) => entry.id)
      .sort(),
  ).toEqual(report.findings.map((each) => each.id).sort());

  await own.upload(capture(2, [...skewed("zoo"), ...skewed("a")]));
  await page.reload();
  await expect(rows(page)).toContainText([
    /^a(?!.*acknowledged).*critical/,
    /^shop.*acknowledged/,
    /^zoo.*acknowledged/,
  ]);
  await rows(page).getByRole("link", { name: "zoo" }).click();
  await expect(page.getByRole("region", { name: "Open findings" })).toContainText(
    "=Replaced <b>next</b> week",
  );
  await page.getByRole("link", { name: "acknowledged critical" }).click();
  await expect(dialog.getByRole("link", { name: "OPS-1" })).toHaveAttribute("href", /^https:..tickets/);
  await dialog.getByRole("button", { name: "Withdraw" }).click();
  await page.getByRole("button", { name: "Withdraw it" }).click();
  await expect(page.getByText("It was acknowledged, but that was withdrawn")).toBeVisible();
  await page.goto("/acknowledged?state=past");
  await expect(page.getByRole("table", { name: "Acknowledgements" })).toContainText(
    /shop, zoo.*withdrawn by/,
  );
  await expect(page.getByRole("heading", { name: "Findings in 3 of 3 clusters" })).toBeVisible();
  await expectAccessible(page);

  const { items } = (await own.request("/api/v1/audit")).json;
  expect(items.map(({ action }) => action)).toEqual(expect.arrayContaining(["acknowledge", "withdraw"]));
  for (const bad of [{ until: "2001-01-01" }, { until: "2999-01-01" }, { ticket: "javascript:alert(1)" }]) {
    const until = new Date().toISOString().slice(0, 10);
    const body = JSON.stringify({ finding: report.findings[0].id, reason: "known", until, ...bad });
    const { json } = await own.request("/api/v1/acknowledgements", { method: "POST", body });
    expect(json.error.message).toContain(`The value of "${Object.keys(bad)[0]}"`);
  }
});

test("a filter that is set before the page has redrawn does not undo Clear", async ({ page, own }) => {
  await own.upload(capture(1, hosted("shop", "4.18.1", "4.14.1")));
  await page.goto("/?check=version-skew");
  await expect(rows(page)).toHaveCount(1);
  const clear = await page.getByRole("link", { name: "Clear" }).elementHandle();
  await page.getByLabel("Severity").evaluate((select: HTMLSelectElement, link: HTMLElement) => {
    link.click();
    select.value = "critical";
    select.dispatchEvent(new Event("change", { bubbles: true }));
  }, clear);
  await expect(page).toHaveURL("/?severity=critical");
});

test("a timeline leads to a comparison, in which what was not collected is not fixed", async ({
  page,
  own,
}) => {
  await own.upload(capture(1, [...hosted("shop", "4.18.1", "4.14.1"), ...hosted("zoo", "4.18.1", "4.14.1")]));
  await own.upload(capture(2, [...hosted("shop", "4.18.1"), hostedCluster("zoo", "4.18.1")]));
  await page.goto("/");
  await rows(page).getByRole("link", { name: "shop" }).click();
  await expect(page.getByRole("region", { name: "Timeline" }).getByRole("listitem").first()).toContainText(
    /fixed.*4\.14\.1 → 4\.18\.1/,
  );
  await expectAccessible(page);
  await page.getByRole("link", { name: "Compare with the one before" }).click();
  await page.getByRole("link", { name: "Only one cluster" }).click();
  await expect(page.getByRole("region", { name: "Findings" }).locator("tbody tr")).toContainText([
    /^shopfixed/,
    /^zoono longer collected/,
  ]);
  await expectAccessible(page);
  await page.getByRole("link", { name: "Proof" }).first().click();
  await expect(page.getByRole("dialog")).toContainText("shop-pool");
});

test("a cluster is retired, found and put back, and two rows of one cluster become one", async ({
  page,
  own,
}) => {
  const name = "payments-production-eu-central-1";
  await own.upload(capture(1, hosted(name, "4.18.1", "4.14.1")));
  await own.upload(capture(1, [nodePool(name, "pasted-pool", "4.18.1")]));
  await page.goto("/");
  await expect(rows(page)).toHaveCount(2);
  await page.getByLabel("Severity").selectOption("at least warning");
  await expect(rows(page)).toHaveCount(1);
  const link = rows(page).getByRole("link", { name });
  expect(await link.evaluate((each) => each.scrollWidth - each.clientWidth)).toBe(0);

  await link.click();
  await page.getByRole("button", { name: "It is the same" }).click();
  await expect(page.getByRole("region", { name: "The same cluster", exact: true })).toContainText(
    "merged by local",
  );
  await page.getByRole("button", { name: "Retire" }).click();
  await page.getByLabel("Why (optional)").fill("Sold");
  await page.getByRole("dialog").getByRole("button", { name: "Retire" }).click();
  await expect(page.getByText(/Retired by local.*Sold/)).toBeVisible();
  await expectAccessible(page);

  await page.goto("/?q=payments");
  await page.getByRole("link", { name: /2 more clusters left the fleet/ }).click();
  await rows(page).filter({ hasText: "retired" }).getByRole("link", { name }).click();
  await page.getByRole("button", { name: "Put it back" }).click();
  await expect(page.getByRole("region", { name: "Open findings" })).toBeVisible();
  await page.getByRole("button", { name: "Not the same" }).click();
  await expect(page.getByRole("button", { name: "Not the same" })).toBeHidden();
  await page.goto("/");
  await expect(rows(page)).toHaveCount(2);
});

shared("a source that fails stays on screen marked stale, and its pull can be pinned", async ({ page }) => {
  const api = await startFaultyApi({ clusters: 1 });
  const dataDir = scratchDir();
  const live = await startServer({
    dataDir,
    args: ["--kubeconfig", writeKubeconfig(join(dataDir, "kubeconfig"), api.contexts)],
  });
  const source = async () => (await live.request("/api/v1/sources")).json.items[0];
  try {
    await expect.poll(async () => (await source()).snapshot).not.toBeNull();
    api.intercept = (_, response) => refuse(response, 401);
    await live.request("/api/v1/sources/pull", { method: "POST", body: "{}" });
    await expect.poll(async () => (await source()).stale).toBe(true);
    await page.goto(live.url);
    await expect(rows(page).first()).toContainText("stale");
    await rows(page).first().getByRole("link").first().click();
    await page.getByRole("link", { name: "Open its latest snapshot" }).click();
    await page.getByRole("button", { name: "Pin to keep it" }).click();
    await expect(page.getByText("Pinned, so it stays")).toBeVisible();

    await page.goto(`${live.url}/sources`);
    await page.getByRole("button", { name: /^Retire / }).click();
    await page.getByRole("dialog").getByRole("button", { name: "Retire" }).click();
    await page.getByRole("link", { name: /clusters? retired/ }).click();
    await expect(page.getByRole("heading", { name: "No cluster is in the fleet" })).toBeVisible();
    await expect(rows(page).first()).toContainText("retired");
  } finally {
    await page.close();
    await Promise.all([live.stop(), api.stop()]);
    rmSync(dataDir, { recursive: true });
  }
});

import { readFileSync } from "node:fs";
import { hostedCluster, releaseImage } from "../test/builders";
import {
  buildOf,
  condition,
  hostedPool,
  masterPod,
  openShift3Node,
  osOfRelease,
  releaseInfoText,
} from "../test/version-builders";
import { expect, expectAccessible, expectToFit, test } from "./fixtures";

const poolRow = (page, name) =>
  page.getByRole("row").filter({ has: page.getByRole("link", { name, exact: true }) });
const poolNames = (page) => page.getByRole("table", { name: "Version matrix" }).locator("a[aria-expanded]");

test("the matrix shows the wrong pool, its nodes and its proof, and a link brings the view back", async ({
  page,
  context,
  server,
}) => {
  const updating = {
    spec: { release: { image: releaseImage("4.15.28") } },
    status: { conditions: [condition("UpdatingVersion", "True")] },
  };
  const { id } = await server.upload([
    hostedCluster("hc", "4.15.28"),
    ...hostedPool("current", "4.15.28"),
    ...hostedPool("moving", "4.15.9", undefined, updating),
    ...hostedPool(
      "old",
      "4.15.25",
      ["4.15.25", "4.15.25", "4.15.28"].map((release) => osOfRelease(release)),
    ),
  ]);
  await page.goto(`/s/${id}/versions`);
  await expect(poolNames(page)).toHaveText(["old", "moving", "current"]);
  await expect(poolRow(page, "old")).toContainText(/wrong.*×2.*×1/);
  await expect(poolRow(page, "old").locator("mark")).toContainText(["25", "25", "203001280000"]);
  await expect(poolRow(page, "current")).toContainText("unknown");

  await page.getByRole("link", { name: "Reported" }).click();
  await expect(poolNames(page)).toHaveText(["moving", "old", "current"]);
  await page.getByRole("link", { name: "old", exact: true }).press("Enter");
  await expect(page.getByRole("rowheader", { name: /old-2/ })).toContainText("in the finding");
  await expectAccessible(page);

  await page
    .getByRole("navigation", { name: "Filter by state" })
    .getByRole("link", { name: "wrong" })
    .click();
  await expect(poolNames(page)).toHaveText(["old"]);
  expect(new URL(page.url()).search).not.toContain("old");
  const colleague = await context.newPage();
  await colleague.goto(page.url());
  await expect(poolNames(colleague)).toHaveText(["old"]);
  await expect(colleague.getByRole("rowheader", { name: /old-2/ })).toBeVisible();

  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download versions as CSV" }).click();
  expect(readFileSync(await (await download).path(), "utf8")).toContain(
    `4.15.25,old-2,true,${buildOf("4.15.28")}`,
  );

  await page.getByRole("link", { name: /old says 4.15.25/ }).click();
  await expect(page.getByRole("dialog")).toContainText("OS image of 4.15.25");
});

test("long names and OpenShift 3's digests are shown whole", async ({ page, server }) => {
  const pool = "payments-eu-west-1-production-memory-optimised-b";
  const { id } = await server.upload([
    hostedCluster("hc", "4.20.0-0.nightly-2025-08-19-180353"),
    ...hostedPool(pool, "4.15.28", [osOfRelease("4.15.28"), osOfRelease("4.15.25")]),
  ]);
  await page.goto(`/s/${id}/versions`);
  await page.getByRole("link", { name: pool, exact: true }).click();
  await expectToFit(page);

  const masters = [..."aab"].flatMap((digit, index) => [
    openShift3Node(`m${index}`),
    masterPod("api", `m${index}`, "v3.10", digit),
  ]);
  await page.goto(`/s/${(await server.upload(masters)).id}/versions`);
  await expect(poolRow(page, "masters")).toContainText("sha256:aaaaaaaa×2");
  await expectToFit(page);
});

test("release info settles a suspicion, shows its source, and can be removed", async ({ page, server }) => {
  const { id } = await server.upload([
    hostedCluster("hc", "4.15.91"),
    ...hostedPool("current", "4.15.91"),
    ...hostedPool("old", "4.15.90", [osOfRelease("4.15.91")]),
  ]);
  await page.goto(`/s/${id}/versions`);
  await expect(poolRow(page, "old")).toContainText("wrong?");

  await page.getByRole("button", { name: "Add release info" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("textbox").fill("not release info");
  await dialog.getByRole("button", { name: "Add", exact: true }).click();
  await expect(dialog.getByRole("alert")).toContainText("holds no release info");
  await expect(dialog.getByRole("textbox")).toHaveValue("not release info");
  await dialog.getByLabel("Choose files").setInputFiles({
    name: "release.txt",
    mimeType: "text/plain",
    buffer: Buffer.from(releaseInfoText("4.15.90")),
  });
  await expect(dialog).toContainText(`4.15.90: OS build ${buildOf("4.15.90")}`);
  await expectAccessible(page);
  await dialog.getByRole("button", { name: "Close" }).click();
  await page.getByRole("link", { name: /critical old says 4.15.90, but its node runs/ }).click();
  await expect(dialog).toContainText("release.txt");

  await page.goto("/catalogue");
  await page.getByRole("searchbox").fill("4.15.90");
  await expect(page.getByRole("table").locator("tbody tr")).toHaveText([
    /4\.15\.90.*release info.*release\.txt/,
  ]);
  await expectAccessible(page);
  await page.getByRole("button", { name: "Remove the facts from release.txt" }).click();
  await page.getByRole("button", { name: "Remove it" }).click();
  await expect(page.getByText("No fact matches")).toBeVisible();
  await page.goto(`/s/${id}/versions`);
  await expect(poolRow(page, "old")).toContainText("wrong?");
});

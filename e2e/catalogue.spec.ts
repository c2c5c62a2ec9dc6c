import { hostedCluster } from "../test/builders";
import { buildOf, hostedPool, osOfRelease, releaseInfoText } from "../test/version-builders";
import { expect, expectAccessible, test } from "./fixtures";

const objects = [
  hostedCluster("hc", "4.15.91"),
  ...hostedPool("current", "4.15.91"),
  ...hostedPool("old", "4.15.90", [osOfRelease("4.15.91")]),
];
const fileOf = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
const releaseInfo = fileOf("release.txt", releaseInfoText("4.15.90"));

// Other tests share this server, and expect 4.15.90 to be unknown.
test.afterEach(async ({ server }) => {
  for (const { digest } of (await server.request("/api/v1/catalogue")).json.added)
    await server.request(`/api/v1/catalogue/files/${digest}`, { method: "DELETE" });
});

test("release info given to Add files is taken, and reaches the fleet table", async ({ page, server }) => {
  const { id } = await server.upload(objects);
  await page.goto(`/s/${id}`);
  await page.getByRole("button", { name: "Add files" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Choose files").setInputFiles(releaseInfo);
  await expect(dialog).toContainText(`4.15.90: OS build ${buildOf("4.15.90")}`);
  await expectAccessible(page);
  await dialog.getByRole("button", { name: "Close" }).click();
  await expect(page.getByRole("link", { name: "Show today’s findings" })).toBeVisible();

  await page.goto("/");
  await page.getByRole("link", { name: "critical node-os-mismatch" }).click();
  await expect(dialog).toContainText("release.txt");
});

test("release info and a graph given with a dump are reviewed with it, and count in its first report", async ({
  page,
  server,
}) => {
  await Promise.all([page.waitForResponse(/api\/v1\/snapshots/), page.goto("/snapshots")]);
  await page.getByLabel("Let me review it first").check();
  await page
    .getByLabel("Choose files")
    .setInputFiles([
      fileOf("dump.json", JSON.stringify({ apiVersion: "v1", kind: "List", items: objects })),
      fileOf(
        "graph.json",
        JSON.stringify({ nodes: [{ version: "4.15.90" }, { version: "4.15.91" }], edges: [[0, 1]] }),
      ),
      releaseInfo,
    ]);
  await expect(page.getByText("Update graph: 2 releases")).toBeVisible();
  expect((await server.request("/api/v1/catalogue")).json.added).toEqual([]);
  await page.getByRole("button", { name: "Upload the Capture" }).click();
  await expect(page.getByText("Its release info is now in the catalogue")).toBeVisible();
  const { json: report } = await server.request(`/api/v1/snapshots/${page.url().split("/s/")[1]}/report`);
  expect([report.findings[0].confidence, report.warnings]).toEqual(["confirmed", []]);

  await page.goto("/catalogue");
  await page.getByRole("button", { name: "Remove the facts from graph.json" }).click();
  await page.getByRole("button", { name: "Remove it" }).click();
  await expect(page.getByText("Update graph: 2 releases")).toHaveCount(0);
});

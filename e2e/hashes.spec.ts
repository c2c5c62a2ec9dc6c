import { readFileSync } from "node:fs";
import { packBuilds } from "../lib/mcs-hash/build-file";
import { bundledBuilds, findBuild } from "../lib/mcs-hash/builds";
import { machine, object } from "../test/builders";
import {
  commitOf,
  configured,
  failingWorkers,
  hashOf,
  mcsConfigMap,
  operatorAt,
  REGISTRIES,
} from "../test/hash-builders";
import { expect, expectAccessible, test } from "./fixtures";

const [good, bad] = [hashOf(REGISTRIES, "ocp-4.17"), hashOf(REGISTRIES, "v0.1.54")];
const userData = { spec: { bootstrap: { dataSecretName: "user-data-workers-0000000a" } } };
const fleet = [
  operatorAt(commitOf("v0.1.54")),
  configured(REGISTRIES),
  mcsConfigMap(good),
  failingWorkers(good, bad, 30),
  object("MachineDeployment", "clusters-demo/workers", { spec: { template: userData } }),
  machine("demo", "workers", "workers-abc", {}, userData),
  configured({}, "4.18.3", {}, "plain"),
];

test("the Hashes screen shows both hashes, the field, and the rollout hash apart", async ({
  page,
  server,
}) => {
  await page.goto(`/s/${(await server.upload(fleet)).id}/hashes`);
  await expect(page.getByRole("row", { name: /Control plane operator \(A\)/ })).toContainText(
    `${good}reproduced`,
  );
  await expect(page.getByRole("row", { name: /HyperShift Operator \(B\)/ })).toContainText(
    `${bad}reproduced`,
  );
  await expect(page.getByText(/^\+\s+"imageStreamImportMode":""$/)).toBeVisible();
  const rollout = page.getByRole("region", { name: "NodePool rollout hashes of demo" });
  await rollout.getByText("1 Machine on 0000000a (target)").click();
  await expect(rollout.getByText("workers-abc")).toBeVisible();
  await expectAccessible(page);

  await page.getByRole("link", { name: "plain" }).click();
  await expect(page.getByText("Both operators give this configuration the same hash.")).toBeVisible();
});

test("a preflight exports, and its link outlasts an added build", async ({ page, server, browser }) => {
  await page.goto(`/s/${(await server.upload(fleet)).id}/hashes`);
  await page.getByRole("link", { name: "Preflight an update" }).click();
  await page.getByLabel("HyperShift Operator tag or commit").fill("v0.2.0");
  await page.getByRole("button", { name: "Predict" }).click();
  await expect(page.getByText("2 of 2 hosted clusters cannot be predicted")).toBeVisible();
  await page.getByRole("button", { name: "Copy link" }).click();
  const link = await page.evaluate(() => navigator.clipboard.readText());

  await page.getByRole("link", { name: "Add the missing build" }).click();
  const choose = (text) =>
    page
      .locator("input[type=file][accept='.json']")
      .setInputFiles({ name: "b.json", mimeType: "application/json", buffer: Buffer.from(text) });
  await choose("{}");
  await expect(page.getByText("b.json is not a file that skewscope builds add wrote.")).toBeVisible();
  const build = { ...findBuild(bundledBuilds, "v0.1.54")!, id: "v0.2.0", tags: ["v0.2.0"], commits: [] };
  await choose(JSON.stringify(packBuilds([build])));
  await expect(page.getByRole("row", { name: /v0\.2\.0.*added/ })).toBeVisible();
  await expectAccessible(page);

  const colleague = await (await browser.newContext()).newPage();
  await colleague.goto(link);
  await expect(colleague.getByText("2 of 2 hosted clusters cannot be predicted")).toBeVisible();
  await colleague.getByRole("link", { name: "Predict again with them" }).click();
  await expect(colleague.getByText("1 of 2 hosted clusters would stop igniting")).toBeVisible();
  await expectAccessible(colleague);
  for (const [format, text] of [
    ["CSV", `${bad},${good}`],
    ["JSON", '"verdict": "breaks"'],
  ]) {
    const download = colleague.waitForEvent("download");
    await colleague.getByRole("button", { name: `Download preflight as ${format}` }).click();
    expect(readFileSync(await (await download).path(), "utf8")).toContain(text);
  }
  await colleague.getByRole("link", { name: "demo", exact: true }).click();
  await expect(colleague.getByRole("dialog")).toContainText('"imageStreamImportMode":""');

  await page.getByRole("button", { name: "Remove the file with v0.2.0" }).click();
  await page.getByRole("button", { name: "Remove it" }).click();
  await expect(page.getByRole("row", { name: /v0\.2\.0/ })).toBeHidden();
  await colleague.reload();
  await expect(colleague.getByText(/which this server no longer has/)).toBeVisible();
  await colleague.context().close();
});

test("a preflight of the whole fleet is frozen for its link", async ({ page, server }) => {
  await server.upload(fleet);
  await page.goto("/preflight");
  await page.getByLabel("HyperShift Operator tag or commit").fill("v0.1.54");
  await page.getByRole("button", { name: "Predict" }).click();
  await page.getByRole("button", { name: "Freeze for a link" }).click();
  await expect(page).toHaveURL(/snapshot=[0-9a-f]{32}/);
  await expect(page.getByRole("button", { name: "Copy link" })).toBeVisible();
  await page.getByRole("link", { name: "demo", exact: true }).first().click();
  await page.getByRole("link", { name: "See how its builds were identified" }).click();
  await expect(page.getByRole("row", { name: /HyperShift Operator \(B\)/ })).toContainText("ho-0.1.54");
});

test("the workbench answers as one types, and keeps the text to itself", async ({ page }) => {
  await page.goto("/workbench");
  await page.getByRole("button", { name: "Try an example" }).click();
  await expect(page.getByText(/64075657, comes from ho-0\.1\.54/)).toBeVisible();
  await expect(page.getByText(/^\+\s+"imageStreamImportMode":""$/)).toBeVisible();
  await expectAccessible(page);

  const sent = [];
  page.on("request", (request) => sent.push(request.url() + request.postData()));
  const box = page.getByLabel("HostedCluster or spec.configuration");
  await box.fill("proxy:\n  httpProxy: http://user:hunter2@proxy.example.com");
  await expect(page.getByRole("heading", { name: "Every pair would agree" })).toBeVisible();
  await box.fill("network: {}");
  await page.getByRole("button", { name: "main and ocp-4.15 differ" }).click();
  await expect(page.getByText("They would differ in network.networkDiagnostics")).toBeVisible();
  await box.fill("network: [");
  await expect(page.getByText(/is not valid YAML or JSON/)).toBeVisible();
  await box.fill("image:\n  registrysources: {}");
  await expect(page.getByText("No build knows image.registrysources")).toBeVisible();
  await box.fill("registrySources: {}");
  await expect(page.getByText("No configuration was found")).toBeVisible();
  await box.fill("network: {}");
  await page.getByRole("link", { name: "Builds" }).click();
  await expect(page.getByRole("heading", { name: "Builds", exact: true })).toBeVisible();
  await page.goBack();
  await expect(box).toHaveValue("network: {}");
  const kept = await page.evaluate(() => JSON.stringify([location.href, localStorage, sessionStorage]));
  expect(kept + sent.join()).not.toMatch(/hunter2|network/);
});

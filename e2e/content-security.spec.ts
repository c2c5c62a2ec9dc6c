import { demoSnapshot, expect, test } from "./fixtures";

test("pages and dialogs run within the policy", async ({ page, server }) => {
  const violations = [];
  await page.exposeFunction("violated", (directive) => violations.push(directive));
  await page.addInitScript(() =>
    document.addEventListener("securitypolicyviolation", (event) =>
      (window as any).violated(`${event.violatedDirective} ${event.blockedURI}`),
    ),
  );
  await page.goto(`/s/${await demoSnapshot(server)}`);
  await page.getByRole("button", { name: "Add files" }).click();
  await expect(page.locator("body")).toHaveCSS("overflow", "hidden");
  expect(violations).toEqual([]);
});

test("markup that reaches a page cannot run", async ({ browser, server }) => {
  // A page of its own, since the fixture's fails on the refusal that Chromium logs.
  const page = await browser.newPage();
  await page.goto(server.url);
  const refused = page.waitForEvent("console", (message) => /Content Security Policy/.test(message.text()));
  await page.evaluate(() => {
    document.body.insertAdjacentHTML("beforeend", `<button onclick="window.ran = true">Injected</button>`);
  });
  await page.getByRole("button", { name: "Injected" }).click();
  await refused;
  expect(await page.evaluate(() => (window as any).ran)).toBeUndefined();
  await page.close();
});

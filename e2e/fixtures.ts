import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test as base, expect } from "@playwright/test";
import { startServer } from "../test/server";

const axeSource = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

/** Each worker has its own server, which `page.goto("/")` opens. A console error or a request to another origin fails the test. */
export const test = base.extend<
  { vigilance: undefined },
  { server: Awaited<ReturnType<typeof startServer>> }
>({
  server: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const server = await startServer();
      await use(server);
      await server.stop();
    },
    { scope: "worker" },
  ],
  baseURL: ({ server }, use) => use(server.url),
  vigilance: [
    async ({ context }, use) => {
      const faults = [];
      // Chromium logs every 4xx answer, and tests of refusals ask for those.
      const isRefusal = (text) => /^Failed to load resource: .* status of 4\d\d/.test(text);
      context.on(
        "console",
        (message) => message.type() === "error" && !isRefusal(message.text()) && faults.push(message.text()),
      );
      context.on("weberror", (error) => faults.push(String(error.error())));
      context.on(
        "request",
        (request) => /^https?:\/\/(?!127\.0\.0\.1:)/.test(request.url()) && faults.push(request.url()),
      );
      await use(undefined);
      expect(faults).toEqual([]);
    },
    { auto: true },
  ],
});

/** No serious axe violation, in light or in dark. */
export async function expectAccessible(page) {
  await page.evaluate(axeSource);
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    const { violations } = await page.evaluate(() =>
      (window as any).axe.run({ resultTypes: ["violations"] }),
    );
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    expect(serious.map(({ id, nodes }) => `${colorScheme} ${id}: ${nodes[0].html}`)).toEqual([]);
  }
}

/** On a laptop and on a phone, the page is no wider than the screen, and no table cuts a text or prints it over another. */
export async function expectToFit(page) {
  const before = page.viewportSize();
  for (const width of [390, 1280]) {
    await page.setViewportSize({ width, height: before.height });
    const faults = () =>
      page.evaluate(() =>
        [document.documentElement, ...document.querySelectorAll("tbody :is(td, th), tbody :is(td, th) *")]
          .filter((each) => each.clientWidth > 1 && each.scrollWidth > each.clientWidth + 1)
          .map(
            (each) =>
              `${location.pathname} at ${innerWidth}: ${each.tagName} ${each.textContent.slice(0, 60)}`,
          ),
      );
    await expect.poll(faults, { intervals: [50], timeout: 5000 }).toEqual([]);
  }
  await page.setViewportSize(before);
}

/** The id of a new snapshot of the demo fleet. */
export async function demoSnapshot(server) {
  return (await server.request("/api/v1/demo", { method: "POST" })).json.id;
}

export { expect };

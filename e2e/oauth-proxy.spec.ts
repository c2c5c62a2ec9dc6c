// Playwright stands in for oauth-proxy: it adds the identity header, and later answers as the proxy does to a stranger.
import { startServer } from "../test/server";
import { expect, test } from "./fixtures";

const PUBLIC_URL = "https://skewscope.example.com";
const headers = { "x-forwarded-email": "kube:admin@cluster.local" };
let server;

test.use({ extraHTTPHeaders: headers, baseURL: undefined });
test.beforeAll(async () => {
  server = await startServer({
    args: ["--auth", "oauth-proxy", "--public-url", PUBLIC_URL, "--editors", "kube:admin"],
  });
});
test.afterAll(() => server.stop());

test("a copied link has the public URL, whatever is in the address bar", async ({ page }) => {
  const { id } = (await server.request("/api/v1/demo", { method: "POST", headers })).json;
  await page.goto(`${server.url}/s/${id}/hashes?q=a`);
  await page.getByRole("button", { name: "Copy link" }).click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(`${PUBLIC_URL}/s/${id}/hashes?q=a`);
});

for (const answer of [
  { status: 403, contentType: "text/html", body: "<h1>Log in</h1>" },
  { status: 302, headers: { location: "/oauth/start" } },
]) {
  test(`the proxy's ${answer.status} asks for a sign-in, which another tab can do`, async ({ page }) => {
    await page.goto(`${server.url}/access`);
    await page.getByRole("button", { name: "New token" }).click();
    await page.getByLabel("Name").fill("not sent yet");
    await page.route("**/api/**", (route) => route.fulfill(answer));
    await page.getByRole("button", { name: "Make the token" }).click();
    const asking = page.getByRole("dialog", { name: "Your sign-in has expired" });
    await expect(asking).toBeVisible();

    await page.unrouteAll();
    await page.evaluate(() => window.dispatchEvent(new Event("focus")));
    await expect(asking).toBeHidden();
    await expect(page.getByLabel("Name")).toHaveValue("not sent yet");
  });
}

// Two replicas behind one address, which sends requests to each in turn, and a real provider.
import { once } from "node:events";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { CLIENT, startProvider } from "../test/oidc-provider";
import { scratchDir, skewscope, startServer } from "../test/server";
import { test as base, expect, expectAccessible } from "./fixtures";

async function startTeam() {
  const dataDir = scratchDir();
  let [replicas, turn] = [[], 0];
  const front = createServer((incoming, outgoing) => {
    const { method, headers } = incoming;
    const onward = request(replicas[turn++ % 2].url + incoming.url, { method, headers }, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(onward.on("error", () => outgoing.destroy()));
  });
  await once(front.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(front.address() as any).port}`;
  const provider = await startProvider(url);
  const args =
    `--auth oidc --public-url ${url} --oidc-issuer ${provider.issuer} --oidc-client-id ${CLIENT.client_id}
    --editors listed@example.com --oidc-editor-claim groups=sre --log-level debug`.split(/\s+/);
  const env = { SKEWSCOPE_OIDC_CLIENT_SECRET: CLIENT.client_secret };
  replicas = await Promise.all([1, 2].map(() => startServer({ dataDir, args, env })));

  const token = skewscope([
    "token",
    "create",
    "set-up",
    "--role",
    "editor",
    "--data-dir",
    dataDir,
  ]).stdout.trim();
  const demo = await replicas[0].request("/api/v1/demo", {
    method: "POST",
    headers: { authorization: `Bearer ${token}` },
  });
  return {
    url,
    provider,
    permalink: demo.json.url,
    /** All that the servers wrote. */
    written: () =>
      [
        ...readdirSync(dataDir).map((file) => readFileSync(join(dataDir, file), "latin1")),
        ...replicas.map((each) => each.log()),
      ].join(),
    expireSessions: () =>
      new Sqlite(join(dataDir, "skewscope.db")).exec("update sessions set expires_at = '2000'").close(),
    async stop() {
      front.close().closeAllConnections();
      provider.stop();
      await Promise.all(replicas.map((each) => each.stop()));
      rmSync(dataDir, { recursive: true });
    },
  };
}

const test = base.extend<object, { team: Awaited<ReturnType<typeof startTeam>> }>({
  team: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const team = await startTeam();
      await use(team);
      await team.stop();
    },
    { scope: "worker" },
  ],
  baseURL: ({ team }, use) => use(team.url),
});

const button = (page, name) => page.getByRole("button", { name, exact: true });

async function signIn(page, account, path) {
  await page.goto(path);
  await button(page, account).click();
}

test("every page is closed unless it is listed as open", async ({ team }) => {
  const pages = readdirSync("app", { recursive: true, encoding: "utf8" })
    .filter((file) => /(^|\/)page\.tsx$/.test(file))
    // A folder in parentheses is no part of the address.
    .map((file) => file.replace(/\([^)]+\)\//g, ""))
    .map((file) => `/${file.replace(/\/?[^/]+$/, "").replace(/\[+[^\]]+\]+/g, "x")}`);
  expect(pages).toEqual(expect.arrayContaining(["/", "/x", "/s/x/x"]));
  const open = [];
  for (const path of [...pages, "/versions", "/no-such-page", "/signed-out/x", "/_next/image"]) {
    // An identity header means nothing unless oauth-proxy is configured.
    const { headers } = await fetch(team.url + path, {
      redirect: "manual",
      headers: { "x-forwarded-email": "listed@example.com" },
    });
    if (headers.get("location") !== `${team.url}/auth/sign-in?next=${encodeURIComponent(path)}`)
      open.push(path);
  }
  expect(open).toEqual(["/signed-out"]);
});

test("a permalink survives the sign-in, a reader only reads, and no secret is kept", async ({
  page,
  context,
  team,
}) => {
  const link = `${team.permalink}/versions?q=a+b%26%C3%BC`;
  await signIn(page, "reader", link);
  await expect(page).toHaveURL(link);
  await button(page, "Copy link").click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(link);
  await expect(page.getByRole("searchbox")).toBeVisible();
  await expect(page.getByRole("button", { name: /^(Add|Delete|Edit the)/ })).toHaveCount(0);

  await page.goto("/snapshots");
  await expect(page.getByText("You are a reader. To upload")).toBeVisible();
  await expect(page.getByRole("row")).toHaveCount(2);
  await expect(page.getByRole("button", { name: /^(Delete|Try the demo)/ })).toHaveCount(0);

  const cookie = (await context.cookies()).find(({ name }) => name === "skewscope-session");
  expect(cookie).toMatchObject({ httpOnly: true, sameSite: "Lax" });
  const [written, secrets] = [team.written(), [cookie.value, CLIENT.client_secret, ...team.provider.issued]];
  expect(written).toContain("reader@example.com");
  expect(team.provider.issued).not.toEqual([]);
  expect(secrets.filter((secret) => written.includes(secret))).toEqual([]);

  await button(page, "Sign out").click();
  await expect(page.getByRole("heading", { name: "You have signed out" })).toBeVisible();
  const replayed = await fetch(`${team.url}/api/v1/session`, {
    headers: { cookie: `${cookie.name}=${cookie.value}` },
  });
  expect(replayed.status).toBe(401);
});

test("an editor by claim makes and revokes a token, and the audit log shows it", async ({ page, team }) => {
  await signIn(page, "sre", "/access");
  await button(page, "New token").click();
  await page.getByLabel("Name").fill("nightly <b>pipeline</b>");
  await expectAccessible(page);
  await button(page, "Make the token").dblclick();
  await expect(page.getByText(/^skewscope_/)).toBeVisible();
  await page.mouse.click(5, 5);
  const headers = { authorization: `Bearer ${await page.getByText(/^skewscope_/).textContent()}` };
  const status = async () => (await fetch(`${team.url}/api/v1/snapshots`, { headers })).status;
  expect(await status()).toBe(200);

  await page.keyboard.press("Escape");
  await button(page, "Revoke nightly <b>pipeline</b>").click();
  await button(page, "Revoke the token").click();
  await expect(page.getByRole("row", { name: /sre@example.com oidc revoke token/ })).toBeVisible();
  expect(await status()).toBe(401);
  await expectAccessible(page);
});

test("an expired sign-in keeps the view, and signing in again returns to it", async ({ page, team }) => {
  const link = `${team.permalink}?severity=critical`;
  await signIn(page, "listed", link);
  await button(page, "Delete").click();
  await page.waitForLoadState("networkidle");
  const title = await page.locator("h1").textContent();
  team.expireSessions();
  await button(page, "Delete the snapshot").click();
  await page.getByRole("dialog", { name: "Your sign-in has expired" }).getByText("Keep reading").click();
  await button(page, "Keep it").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText(title);

  await button(page, "Sign in again").click();
  await expect(page.getByRole("link", { name: "listed@example.com editor" })).toBeVisible();
  await expect(page).toHaveURL(link);
});

test("a failed sign-in says why and keeps the link, and no link leads off the server", async ({
  page,
  team,
}) => {
  const elsewhere = new URL(team.provider.issuer).host;
  await signIn(page, "cancel", `/auth/sign-in?next=//${elsewhere}/docs`);
  await expect(page.getByText("The sign-in was cancelled")).toBeVisible();
  await page.getByRole("link", { name: "Sign in" }).click();
  await button(page, "listed").click();
  await expect(page).toHaveURL(new RegExp(`^${team.url}/+${elsewhere}/docs$`));

  await page.context().clearCookies();
  await signIn(page, "unverified", team.permalink);
  await expect(page.getByText("no verified name")).toBeVisible();
  await page.goto("/auth/callback?code=a&state=b");
  await expect(page.getByText("began in another browser")).toBeVisible();
});

import { rmSync, writeFileSync } from "node:fs";
import { devNull } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { scratchDir } from "@/test/server";
import { parseSettings } from "./settings";

const parse = (options = {}, env = {}) =>
  parseSettings({ port: "3000", host: "127.0.0.1", dataDir: "data", ...options }, env);

const publicUrl = "https://skewscope.example.com";
const proxy = { auth: "oauth-proxy", publicUrl };
const oidc = { auth: "oidc", publicUrl, oidcIssuer: "https://sso.example.com", oidcClientId: "skewscope" };
const secret = { SKEWSCOPE_OIDC_CLIENT_SECRET: "hunter2" };

test.each(["127.0.0.1", "127.0.1.1", "localhost", "::1"])("%s needs no sign-in", (host) => {
  expect(parse({ host })).toMatchObject({ host, auth: "none" });
});

test.each(["0.0.0.0", "::", "192.0.2.7", "127.0.0.1.example.com", "0"])("%s needs a sign-in", (host) => {
  expect(() => parse({ host })).toThrow(/^--host \(SKEWSCOPE_HOST\): .*--auth oidc or --auth oauth-proxy/);
  expect(() => parse({ apiHost: host, apiPort: "3001" })).toThrow(/^--api-host/);
  expect(() => parse({ ...proxy, host })).toThrow(/^--host .*sidecar/);
  expect(parse({ ...proxy, apiHost: host, apiPort: "3001" }).apiHost).toBe(host);
  expect(parse({ ...oidc, host }, secret).host).toBe(host);
});

test.each([
  ["--port", { port: "70000" }, {}],
  ["--host", { host: "" }, {}],
  ["--auth", { auth: "basic" }, {}],
  ["--api-port", { apiPort: "3000" }, {}],
  ["--api-port", { ...proxy, apiHost: "0.0.0.0" }, {}],
  ["--public-url", { auth: "oauth-proxy" }, {}],
  ["--public-url", { publicUrl: "skewscope.example.com" }, {}],
  ["--public-url", { publicUrl: `${publicUrl}/tools` }, {}],
  ["--public-url", { ...oidc, publicUrl: "http://skewscope.example.com" }, secret],
  ["--public-url", {}, { SKEWSCOPE_SLACK_WEBHOOK_URL: "https://hooks.example.com/hunter2" }],
  ["--editors", { editors: "editor" }, {}],
  ["--oidc-issuer", { oidcIssuer: oidc.oidcIssuer }, {}],
  ["--oidc-issuer", { ...oidc, oidcIssuer: "http://sso.example.com" }, secret],
  ["--oidc-editor-claim", { ...oidc, oidcEditorClaim: "sre" }, secret],
  ["--oidc-scopes", { ...oidc, oidcScopes: "email" }, secret],
  ["SKEWSCOPE_OIDC_CLIENT_SECRET", oidc, {}],
  ["SKEWSCOPE_SLACK_WEBHOOK_URL", { publicUrl }, { SKEWSCOPE_SLACK_WEBHOOK_URL: "hunter2" }],
  ["DATABASE_URL", {}, { DATABASE_URL: "mysql://user:hunter2@db/skewscope" }],
  ["DATABASE_URL", {}, { DATABASE_URL: "postgresql://user:hunter2@db/a", DATABASE_URL_FILE: "url" }],
  ["DATABASE_URL_FILE", {}, { DATABASE_URL_FILE: "no-such-file" }],
  ["DATABASE_URL_FILE", {}, { DATABASE_URL_FILE: devNull }],
])("a bad %s is named, and no secret is repeated (%#)", (name, options, env) => {
  expect(() => parse(options, env)).toThrow(new RegExp(`^${name}[ :](?![^]*hunter2)`));
});

test("reads settings as people write them", () => {
  const folder = scratchDir();
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "secret"), "\ufeffhunter2\r\n");
  const options = { publicUrl: `${publicUrl}/`, editors: " a@example.com, kube:admin,", apiPort: "" };
  expect(
    parse(
      { ...oidc, ...options, oidcEditorClaim: "groups=cn=sre,ou=teams" },
      { SKEWSCOPE_OIDC_CLIENT_SECRET_FILE: join(folder, "secret"), DATABASE_URL: "" },
    ),
  ).toMatchObject({
    publicUrl,
    editors: ["a@example.com", "kube:admin"],
    oidcClientSecret: "hunter2",
    oidcEditorClaim: "groups=cn=sre,ou=teams",
  });
});

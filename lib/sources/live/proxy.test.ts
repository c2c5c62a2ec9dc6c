import { expect, test } from "vitest";
import { proxyFromEnvironment } from "./proxy";

test.each([
  ["https://api.a.invalid:6443", "", true],
  ["https://api.a.invalid:6443", "b.invalid, .A.invalid", false],
  ["https://api.a.invalid:6443", "a.invalid", false],
  ["https://api.aa.invalid:6443", "a.invalid", true],
  ["https://a.invalid:6443", ".a.invalid", true],
  ["https://a.invalid:6443", "a.invalid:6443", false],
  ["https://a.invalid:6443", "a.invalid:443", true],
  ["https://a.invalid", "*", false],
  ["https://192.0.2.1", "192.0.2.0/24", false],
  ["https://198.51.100.1", "192.0.2.0/24,bad/99,192.0.2.0/", true],
  ["https://127.0.0.1:6443", "", false],
  ["https://[::1]:6443", "", false],
])("%s with NO_PROXY=%j is proxied: %s", (server, no_proxy, proxied) => {
  const proxy = proxyFromEnvironment(new URL(server), { HTTPS_PROXY: "proxy.invalid:3128", no_proxy });
  expect(proxy).toBe(proxied ? "http://proxy.invalid:3128" : undefined);
});

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, afterEach, expect, test, vi } from "vitest";
import { writeKubeconfig } from "@/test/kubeconfig";
import { defaultTargets, inClusterTarget, kubeconfigTargets } from "./targets";

const folder = mkdtempSync(path.join(tmpdir(), "skewscope-targets-"));
afterAll(() => rmSync(folder, { recursive: true }));
afterEach(() => vi.unstubAllEnvs());

const context = (name, host = name) => ({
  name,
  cluster: { server: `https://${host}.invalid:6443` },
  user: { token: "hunter2" },
});
const kubeconfig = (name, ...contexts) => writeKubeconfig(path.join(folder, name), contexts);
const names = async (targets) => (await targets).map(({ name }) => name);

function file(name, text) {
  writeFileSync(path.join(folder, name), text);
  return path.join(folder, name);
}

test("takes every context of every file, or the chosen ones", async () => {
  const files = [kubeconfig("one", context("a"), context("b")), kubeconfig("two", context("c"))];
  expect(await names(kubeconfigTargets(files))).toEqual(["a", "b", "c"]);
  expect(await names(kubeconfigTargets([files.join(path.delimiter)], ["c", "a"]))).toEqual(["c", "a"]);
  await expect(kubeconfigTargets(files, ["d"])).rejects.toThrow(
    'No context is named "d". There are: a, b, c.',
  );
});

test("keeps apart two clusters whose contexts are both called admin", async () => {
  const files = [kubeconfig("east", context("admin", "east")), kubeconfig("west", context("admin", "west"))];
  expect(await kubeconfigTargets(files, ["admin"])).toMatchObject([
    { name: `admin@${files[0]}`, server: "https://east.invalid:6443" },
    { name: `admin@${files[1]}`, server: "https://west.invalid:6443" },
  ]);
});

test("pulls once a cluster that has a context for each project", async () => {
  const projects = kubeconfig("projects", context("default/api/me", "api"), context("shop/api/me", "api"));
  expect(await names(kubeconfigTargets([projects]))).toEqual(["default/api/me"]);
  expect(await names(kubeconfigTargets([projects], ["shop/api/me"]))).toEqual(["shop/api/me"]);
});

test("finds a context's cluster in another file, saved on Windows", async () => {
  const contexts = file(
    "contexts",
    "\uFEFFcontexts:\r\n- name: a\r\n  context: {cluster: b, user: b}\r\nusers: null\r\n",
  );
  const [target] = await kubeconfigTargets([contexts, kubeconfig("clusters", context("b"))], ["a"]);
  expect(target.server).toBe("https://b.invalid:6443");
});

test("a target holds no credential", async () => {
  const targets = await kubeconfigTargets([kubeconfig("secret", context("a", "me:hunter2@a"))]);
  expect(JSON.stringify(targets)).not.toContain("hunter2");
});

test.each([
  ["users:\n- name: a\n  user:\n    token: hunter2\n   broken: [", /not valid YAML at line 5/],
  ["hunter2", /is not a kubeconfig/],
  ["contexts: []", /no context/],
])("names the fault in %j without quoting the file", async (text, message) => {
  const error = await kubeconfigTargets([file("bad", text)]).catch((thrown) => thrown);
  expect(error.message).toMatch(message);
  expect(error.message).not.toContain("hunter2");
});

test("by default takes the current context of KUBECONFIG, skipping a missing file as oc does", async () => {
  const files = [path.join(folder, "missing"), kubeconfig("default", context("a"), context("b"))];
  vi.stubEnv("KUBECONFIG", files.join(path.delimiter));
  expect(await names(defaultTargets([]))).toEqual(["a"]);
  expect(await names(defaultTargets(["b"]))).toEqual(["b"]);
  await expect(kubeconfigTargets(files)).rejects.toThrow(/Cannot read the kubeconfig .*missing/);
});

test("in-cluster mode needs a pod's environment", () => {
  expect(() => inClusterTarget({}, folder)).toThrow(/only in a pod/);
  const env = { KUBERNETES_SERVICE_HOST: "::1", KUBERNETES_SERVICE_PORT: "443" };
  expect(inClusterTarget(env, folder).server).toBe("https://[::1]:443");
});

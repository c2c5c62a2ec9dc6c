// How a pull copes with a server that misbehaves. real-server.test.ts has the cases that a real one can show.
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { captureSchema } from "@/lib/capture/capture";
import { packCapture } from "@/lib/store/packing";
import { refuse, startFaultyApi } from "@/test/faulty-api";
import { writeKubeconfig } from "@/test/kubeconfig";
import { pull } from "./pull";
import { pullEach } from "./pull-each";
import { Slots } from "./slots";
import { kubeconfigTargets } from "./targets";

const TOKEN = "sha256~hunter2";
const AT_ONCE = { "retry-after": "0" };
let api, folder;

beforeEach(async () => {
  api = await startFaultyApi({ clusters: 3 });
  folder = mkdtempSync(path.join(tmpdir(), "skewscope-pull-"));
});

afterEach(async () => {
  await api.stop();
  rmSync(folder, { recursive: true });
});

function targets(user = { token: TOKEN }, cluster = {}) {
  const contexts = api.contexts.map((each) => ({ ...each, user, cluster: { ...each.cluster, ...cluster } }));
  return kubeconfigTargets([writeKubeconfig(path.join(folder, "kubeconfig"), contexts)]);
}

const pullOne = async ({ user, cluster, ...options } = {}) =>
  pull((await targets(user, cluster))[0], options, (capture) => capture);
const failure = (options) =>
  pullOne(options).then(
    () => expect.unreachable(),
    (error) => error,
  );
const asked = (text) => api.requests.filter((url) => url.includes(text));
const list = (response, names, next) =>
  response.end(
    JSON.stringify({ metadata: { continue: next }, items: names.map((name) => ({ metadata: { name } })) }),
  );
const nodeNames = (capture) => capture.roots[0].objects.Node.map((node) => node.metadata.name);

test("gives a valid Capture, the same each time, and reports progress", async () => {
  const progress = [];
  const capture = await pullOne({ onProgress: (each) => progress.push(each) });
  expect(captureSchema.parse(JSON.parse(JSON.stringify(capture)))).toEqual(capture);
  expect(capture).toMatchObject({
    name: "mgmt-01",
    roots: [{ layout: "live", path: "mgmt-01" }],
    warnings: [],
  });
  expect(capture.roots[0].objects.HostedCluster[0].source).toBe(
    "/apis/hypershift.openshift.io/v1beta1/namespaces/ocm-mgmt-01-1/hostedclusters/tenant-0001",
  );
  expect(packCapture(await pullOne()).digest).toBe(packCapture(capture).digest);
  expect([...new Set(progress.map(({ phase }) => phase))]).toEqual(["connecting", "waiting", "reading"]);
  expect(progress.at(-1).objects).toBe(Object.values(capture.roots[0].objects).flat().length);
});

test("makes no request per hosted cluster, and asks for no Secret", async () => {
  await pullOne();
  const forOne = api.requests.splice(0);
  api.plans[0].hostedClusters = 5;
  expect((await pullOne()).roots[0].objects.HostedCluster).toHaveLength(5);
  expect(api.requests).toEqual(forOne);
  expect(asked("secrets")).toEqual([]);
});

describe("paging", () => {
  test("goes on past an empty page, and reads gzip", async () => {
    api.intercept = ({ url }, response) => {
      if (!url.includes("/nodes")) return false;
      if (!url.includes("continue=a%2Bb")) return list(response, [], "a+b");
      const body = gzipSync(JSON.stringify({ metadata: {}, items: [{ metadata: { name: "last" } }] }));
      return response.writeHead(200, { "content-encoding": "gzip" }).end(body);
    };
    expect(nodeNames(await pullOne())).toEqual(["last"]);
  });

  test("starts afresh when the continue token expires", async () => {
    api.intercept = ({ url }, response) => {
      if (!url.includes("/nodes")) return false;
      if (url.includes("continue=old")) return refuse(response, 410);
      if (url.includes("continue=new")) return list(response, ["b"]);
      return asked("/nodes").length === 1 ? list(response, ["deleted"], "old") : list(response, ["a"], "new");
    };
    expect(nodeNames(await pullOne())).toEqual(["a", "b"]);
  });

  test("calls a list that never ends in time unreadable, and keeps no part of it", async () => {
    api.intercept = ({ url }, response) =>
      url.includes("/nodes") &&
      (url.includes("continue") ? refuse(response, 410) : list(response, ["a"], "old"));
    const [root] = (await pullOne()).roots;
    expect(root.coverage).toMatchObject({ Node: "unreadable", Pod: "read" });
    expect(root.objects.Node).toBeUndefined();
  });
});

describe("a struggling server", () => {
  test("is left alone for as long as Retry-After says", async () => {
    const times = [];
    api.intercept = ({ url }, response) =>
      url.includes("/nodes") &&
      times.push(performance.now()) === 1 &&
      refuse(response, 429, "", { "retry-after": "1" });
    expect(nodeNames(await pullOne())).toHaveLength(15);
    expect(times[1] - times[0]).toBeGreaterThan(990);
  });

  test.each(["0", "3600"])(
    "fails the pull if it goes on throttling, with Retry-After %s",
    async (seconds) => {
      api.intercept = ({ url }, response) =>
        url.includes("/nodes") && refuse(response, 429, "", { "retry-after": seconds });
      expect(await failure()).toMatchObject({
        code: "server_error",
        message: expect.stringContaining("slow down"),
      });
    },
  );

  test("may drop one connection", async () => {
    api.intercept = (request) =>
      request.url.includes("/nodes") && asked("/nodes").length === 1 && request.destroy();
    expect(nodeNames(await pullOne())).toHaveLength(15);
  });

  test("loses only the kind that it fails on, and cannot leak the token by quoting it", async () => {
    api.intercept = ({ url, headers }, response) =>
      url.includes("/machines?") &&
      refuse(response, 500, `webhook https://me:hunter2@hook failed: ${headers.authorization}`, AT_ONCE);
    const capture = await pullOne();
    expect(capture.roots[0].coverage).toMatchObject({ Machine: "unreadable", MachineSet: "read" });
    expect(capture.warnings.map(({ message }) => message)).toContain(
      "Machine objects could not be listed: 500 webhook https://hook failed: Bearer [token]",
    );
  });

  test.each([
    ["503", (_, response) => refuse(response, 503, "", AT_ONCE), "server_error"],
    ["403, as before it has loaded its roles", (_, response) => refuse(response, 403), "server_error"],
    ["a reset", (request) => request.destroy(), "unreachable"],
    ["silence", () => true, "timeout"],
  ])("is lost when it answers two kinds and then every list with %s", async (_, answer, code) => {
    api.intercept = (request, response) =>
      request.url.includes("?") && asked("?").length > 2 && answer(request, response);
    expect(await failure({ requestTimeoutMs: code === "timeout" ? 1000 : undefined })).toMatchObject({
      code,
    });
  });

  test("is lost when many API groups fail, though it still serves the first kinds", async () => {
    api.intercept = ({ url }, response) =>
      /\?/.test(url) && !/infrastructures|hostedclusters/.test(url) && refuse(response, 503, "", AT_ONCE);
    expect((await failure()).message).toMatch(/stopped serving lists in mid-pull, at \w+: 503/);
  });

  test("is not lost for any number of kinds whose webhook is dead or whose cache cannot fill", async () => {
    api.intercept = ({ url }, response) =>
      /\/(nodepools|machines|machineconfigs)\?/.test(url)
        ? refuse(response, 500, "conversion webhook for a.example/v1, Kind=A failed: no endpoints", AT_ONCE)
        : url.includes("/pods?") && refuse(response, 429, "storage is (re)initializing", AT_ONCE);
    expect((await pullOne()).roots[0].coverage).toMatchObject({
      NodePool: "unreadable",
      Machine: "unreadable",
      MachineConfig: "unreadable",
      Pod: "unreadable",
      Node: "read",
    });
  });

  test("is asked again for a kind that it failed on just before it recovered", async () => {
    api.intercept = ({ url }, response) =>
      url.includes("/nodes") && asked("/nodes").length <= 3 && refuse(response, 503, "", AT_ONCE);
    const capture = await pullOne();
    expect([capture.warnings, nodeNames(capture).length]).toEqual([[], 15]);
  });

  test("is named by a one-off pull if it fails on a kind, but not if it forbids one", async () => {
    api.intercept = ({ url }, response) =>
      /mgmt-0[12].*\/nodepools/.test(url) &&
      refuse(response, url.includes("mgmt-01") ? 500 : 403, "", AT_ONCE);
    const { captures, gaps } = await pullEach(await targets(), 2, {});
    expect(captures).toHaveLength(3);
    expect(gaps).toEqual([{ path: "mgmt-01", message: expect.stringContaining("failed to list NodePool") }]);
  });

  test("is not read while it starts, but is when it is unready for another reason", async () => {
    const failing = (check) => (request, response) =>
      request.url.endsWith("/readyz") &&
      response.writeHead(500).end(`[+]ping ok\n[-]${check} failed: reason withheld`);
    api.intercept = failing("poststarthook/crd-informer-synced");
    expect((await failure()).message).toMatch(/is still starting/);
    api.intercept = failing("etcd-readiness");
    expect((await pullOne()).warnings).toEqual([]);
  });

  test("times out in the middle of an answer", async () => {
    api.intercept = ({ url }, response) => url.includes("/apis") && response.write("{");
    expect(await failure({ requestTimeoutMs: 200 })).toMatchObject({ code: "timeout" });
  });

  test("delays no other cluster by hanging, at the start or in mid-pull", async () => {
    api.intercept = ({ url }) => url.includes("mgmt-01") || /mgmt-02.*\/pods/.test(url);
    const [dead, hanging, healthy] = await targets();
    const options = { slots: new Slots(1, 100) };
    const stuck = [dead, hanging].map((target) => pull(target, options, () => {}).catch(({ code }) => code));
    await vi.waitFor(() => expect(asked("/pods")).toHaveLength(1), 60_000);
    expect(await Promise.race([...stuck, pull(healthy, options, ({ name }) => name)])).toBe("mgmt-03");
    await api.stop();
    expect(await Promise.all(stuck)).toEqual(["unreachable", "unreachable"]);
  });

  test("delays no other when more hang than there are places, and one that gave way is read whole later", async () => {
    const unanswered = [];
    api.intercept = ({ url }, response) => /mgmt-0[12].*\/pods/.test(url) && unanswered.push(response);
    const [first, second, healthy] = await targets();
    const options = { slots: new Slots(1, 500) };
    const objectsOf = (target, more = options) => pull(target, more, ({ roots }) => roots[0].objects);
    const hanging = objectsOf(first).catch(({ code }) => code);
    await vi.waitFor(() => expect(unanswered).toHaveLength(1), 60_000);
    const displaced = objectsOf(second);
    await vi.waitFor(() => expect(unanswered).toHaveLength(2), 60_000);
    expect(await Promise.race([hanging, displaced, pull(healthy, options, ({ name }) => name)])).toBe(
      "mgmt-03",
    );

    api.intercept = ({ url }, response) => url.includes("mgmt-01") && refuse(response, 401);
    unanswered[0].destroy();
    expect(await hanging).toBe("login_expired");
    expect(await displaced).toEqual(await objectsOf(second, {}));
  });

  test("says that it has not answered", async () => {
    api.intercept = () => true;
    const onProgress = vi.fn();
    const ended = failure({ onProgress });
    await vi.waitFor(
      () => expect(onProgress).toHaveBeenCalledWith({ phase: "connecting", silent: true }),
      30_000,
    );
    await api.stop();
    expect((await ended).code).toBe("unreachable");
  });

  test("is not mistaken for a cluster when it is a web page", async () => {
    api.intercept = (_, response) => response.end("<html>Sign in</html>");
    expect((await failure()).message).toMatch(/did not list its APIs: the answer is not JSON/);
  });
});

describe("logging in", () => {
  const acceptOnly = (token) => (request, response) =>
    request.headers.authorization !== `Bearer ${token}` && refuse(response, 401);

  function plugin(script) {
    writeFileSync(path.join(folder, "plugin"), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    return { exec: { apiVersion: "client.authentication.k8s.io/v1", command: "./plugin" } };
  }

  test("runs a plugin beside the kubeconfig once, and tells it that nobody can type", async () => {
    api.intercept = acceptOnly(TOKEN);
    const user = plugin(
      `echo "$KUBERNETES_EXEC_INFO" >> ${folder}/runs; echo '{"status":{"token":"${TOKEN}"}}'`,
    );
    await pullOne({ user });
    expect(JSON.parse(readFileSync(path.join(folder, "runs"), "utf8")).spec).toEqual({ interactive: false });
  });

  test("tells a plugin of its cluster if it asks", async () => {
    const { exec } = plugin(`echo "$KUBERNETES_EXEC_INFO" > ${folder}/info; echo '{"status":{"token":"a"}}'`);
    const extensions = [{ name: "client.authentication.k8s.io/exec", extension: { audience: "sre" } }];
    await pullOne({ user: { exec: { ...exec, provideClusterInfo: true } }, cluster: { extensions } });
    expect(JSON.parse(readFileSync(path.join(folder, "info"), "utf8")).spec.cluster).toEqual({
      ...api.contexts[0].cluster,
      config: { audience: "sre" },
    });
  });

  test.each([
    [{ user: { "as-groups": ["sre"] } }, /as-groups .* need `as`/],
    [{ user: { "auth-provider": { name: "openstack" } } }, /auth-provider "openstack" .* not supported/],
    [{ cluster: { "proxy-url": "ftp://127.0.0.1" } }, /proxy-url .* is not an http/],
  ])("refuses %j by name", async (options, message) => {
    expect(await failure(options)).toMatchObject({
      code: "bad_kubeconfig",
      message: expect.stringMatching(message),
    });
    expect(api.requests).toEqual([]);
  });

  test.each([`echo ${TOKEN}`, `echo ${TOKEN} >&2; exit 1`])(
    "does not repeat a plugin's output: %s",
    async (script) => {
      expect(await failure({ user: plugin(script) })).toMatchObject({
        code: "login_failed",
        message:
          "The login plugin plugin failed. Run `oc --context mgmt-01 whoami` to see why, or to log in again.",
      });
    },
  );

  test("ends a plugin that hangs", async () => {
    const error = await failure({
      user: plugin(`echo $$ > ${folder}/pid; exec sleep 600`),
      requestTimeoutMs: 1000,
    });
    expect(error.message).toMatch(/did not answer in time/);
    expect(existsSync(path.join(folder, "pid"))).toBe(true);
    const pid = Number(readFileSync(path.join(folder, "pid"), "utf8"));
    await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow(), 10_000);
  });

  test("names a plugin or a file that is missing", async () => {
    expect((await failure({ user: { exec: { command: "./absent" } } })).message).toMatch(
      /run the login plugin .*absent/,
    );
    expect((await failure({ user: { "client-key": "absent.key" } })).message).toMatch(
      /Cannot read .*absent.key/,
    );
  });

  test("picks up a token that is rotated in mid-pull", async () => {
    writeFileSync(path.join(folder, "token"), "first\n");
    api.intercept = (request, response) => {
      if (api.requests.length === 5) writeFileSync(path.join(folder, "token"), "second\n");
      return acceptOnly(api.requests.length < 5 ? "first" : "second")(request, response);
    };
    expect((await pullOne({ user: { tokenFile: "token" } })).warnings).toEqual([]);
  });

  test("keeps passwords in the server's and the proxy's URLs out of errors", async () => {
    const server = api.contexts[0].cluster.server.replace("//", "//me:hunter2@");
    api.intercept = (request) => request.destroy();
    for (const cluster of [{ server }, { "proxy-url": server }, { "proxy-url": "me:hunter2@not a url" }]) {
      const { code, message } = await failure({ cluster });
      expect(code).toBeTruthy();
      expect(message).not.toContain("hunter2");
    }
  });
});

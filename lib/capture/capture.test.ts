import { describe, expect, test } from "vitest";
import { bundledBuilds } from "@/lib/mcs-hash/builds";
import { hashUnderEveryBuild } from "@/lib/mcs-hash/hash";
import { hostedCluster, machineConfigPool, node, object, root } from "@/test/builders";
import { packCapture } from "@/lib/store/packing";
import { captureOf, captureSchema } from "./capture";
import { kindOf } from "./kinds";
import { RootBuilder } from "./root-builder";

const SECRET = "hunter2-planted";
const proxied = (httpProxy) =>
  hostedCluster("a", "4.17.15", { spec: { configuration: { proxy: { httpProxy } } } });
const container = {
  name: "c",
  image: "i",
  command: [SECRET],
  args: [SECRET],
  env: [{ name: "TOKEN", value: SECRET }],
};
const lastApplied = { annotations: { "kubectl.kubernetes.io/last-applied-configuration": SECRET } };
const mismatch = `content mismatch for file "/var/lib/kubelet/config.json": ${SECRET}`;

const planted = [
  proxied(`http://svc:${SECRET}@proxy.example:3128`),
  object("HostedControlPlane", "clusters-a/a", {
    spec: { configuration: { oauth: { identityProviders: [{ ldap: { url: `ldap://u:${SECRET}@h/x` } }] } } },
  }),
  object("Secret", "clusters-a/token-np-0123abcd", {
    data: {
      token: btoa(SECRET),
      "hc-configuration-hash": btoa("bb4e4b46"),
      "cloud-config-hash": btoa(SECRET),
    },
  }),
  object("Secret", "clusters-a/admin-kubeconfig", {
    data: { kubeconfig: btoa(SECRET) },
    metadata: { labels: { a: SECRET } },
  }),
  object("ConfigMap", "clusters-a/machine-config-server", {
    data: { "configuration-hash": "bb4e4b46", "proxy.yaml": SECRET },
  }),
  object("ConfigMap", "openshift-config-managed/k", {
    metadata: { labels: { "hypershift.openshift.io/kubeletconfig-config": "true" } },
    data: { config: `a: ${SECRET}\n  topologyManagerPolicy: best-effort\n` },
  }),
  object("MachineConfig", "rendered-worker-1", {
    spec: { config: { storage: SECRET }, kernelArguments: [SECRET] },
  }),
  object("Pod", "ns/p", {
    metadata: lastApplied,
    spec: { containers: [container], initContainers: [container] },
  }),
  object("Deployment", "ns/d", {
    spec: { template: { metadata: lastApplied, spec: { containers: [container] } } },
  }),
  node("n", {}, { metadata: { annotations: { "machineconfiguration.openshift.io/reason": mismatch } } }),
  machineConfigPool("worker", {
    status: { conditions: [{ type: "Degraded", message: `dial https://u:${SECRET}@proxy.example failed` }] },
  }),
];

describe("secrets", () => {
  test("none of those planted is kept", () => {
    const stored = JSON.stringify(root(planted));
    expect(stored).not.toContain(SECRET);
    expect(stored).not.toContain(btoa(SECRET));
    for (const kept of [btoa("bb4e4b46"), "best-effort", "https://proxy.example failed"])
      expect(stored).toContain(kept);
  });

  test("a Capture from elsewhere is reduced again", () => {
    const objects = {};
    for (const each of planted) (objects[each.kind] ??= []).push({ ...each, source: "x" });
    expect(JSON.stringify(captureSchema.parse(captureOf("x", [{ ...root([]), objects }])))).not.toContain(
      SECRET,
    );
  });

  test("reducing twice changes nothing", () => {
    const stored = JSON.parse(JSON.stringify(captureOf("x", [root(planted)])));
    expect(captureSchema.parse(stored)).toEqual(stored);
  });

  test.each([
    ["http://svc:pw@proxy.example:3128", "http://proxy.example:3128"],
    ["http://svc:p@ss/w rd@proxy.example", "http://proxy.example"],
    ["svc:pw@proxy.example:3128", "proxy.example:3128"],
  ])("the proxy %s is hashed, then masked", (original, masked) => {
    const [kept] = root([proxied(original)]).objects.HostedCluster;
    expect(kept.spec.configuration).toEqual({ proxy: { httpProxy: masked } });
    expect(kept.masked.hashes).toEqual(
      hashUnderEveryBuild({ proxy: { httpProxy: original } }, bundledBuilds),
    );
  });

  test.each([
    [
      'httpProxy: Invalid value: "svc:p@ss/w@proxy.example:3128"',
      'httpProxy: Invalid value: "proxy.example:3128"',
    ],
    ["HTTPS_PROXY=svc:pw@10.0.0.1:3128 failed", "HTTPS_PROXY=10.0.0.1:3128 failed"],
    ['User "oidc:ann@example.com" cannot list pods'],
    ["cannot pull registry.example:5000/ocp/release@sha256:0123"],
  ])("the message %s loses only its credentials", (message, kept = message) => {
    const pool = machineConfigPool("worker", { status: { conditions: [{ type: "Degraded", message }] } });
    expect(root([pool]).objects.MachineConfigPool[0].status.conditions[0].message).toBe(kept);
  });

  test("a configuration without credentials is not marked", () => {
    expect(root([proxied("http://proxy.example")]).objects.HostedCluster[0].masked).toBeUndefined();
  });
});

test("kinds go by group", () => {
  expect(kindOf("v1", "Node")).toBe("Node");
  expect(kindOf("config.openshift.io/v1", "Node")).toBeUndefined();
  expect(kindOf("karpenter.sh/v1", "NodePool")).toBeUndefined();
  expect(kindOf("v1", "constructor")).toBeUndefined();
});

test("of two copies the later one is kept, in either order", () => {
  const copy = (resourceVersion) => node("n", {}, { metadata: { resourceVersion } });
  for (const order of [
    ["9", "10"],
    ["10", "9"],
  ]) {
    expect(root(order.map(copy)).objects.Node.map((each) => each.metadata.resourceVersion)).toEqual(["10"]);
  }
});

test("an invalid object is a warning that names its file and field", () => {
  const builder = new RootBuilder();
  builder.add("NodePool", { metadata: { name: "np" }, status: { version: 4.1 } }, "np.yaml");
  expect(builder.warnings).toEqual([{ path: "np.yaml", message: expect.stringContaining("status.version") }]);
  expect(builder.build({ path: "", layout: "loose", capturedAt: null }).coverage).toEqual({
    NodePool: "unreadable",
  });
});

test("the digest ignores time, heartbeats and resource versions, and nothing else", () => {
  const pull = (time, resourceVersion, status) => {
    const pulled = node(
      "n",
      {},
      {
        metadata: { resourceVersion },
        status: { conditions: [{ type: "Ready", status, lastHeartbeatTime: time }] },
      },
    );
    return packCapture(captureOf("x", [root([pulled], { capturedAt: time })])).digest;
  };
  expect(pull("2025-01-01T00:00:00Z", "1", "True")).toBe(pull("2025-01-02T00:00:00Z", "2", "True"));
  expect(pull("2025-01-01T00:00:00Z", "1", "True")).not.toBe(pull("2025-01-01T00:00:00Z", "1", "False"));
});

test("a warning names a kind as its API does, with the group where two share a name", () => {
  const builder = new RootBuilder();
  for (const kind of ["OpenShiftMachine", "Machine"] as const)
    builder.add(kind, { metadata: { name: "a" }, status: 5 }, "f");
  expect(builder.warnings.map(({ message }) => message.split(" was ")[0])).toEqual([
    "Machine.machine.openshift.io a",
    "Machine a",
  ]);
});

test("a reason that holds an error is masked like a message", () => {
  const conditions = [{ type: "Degraded", reason: `Get "https://a.example/b?sig=${SECRET}"` }];
  const [pool] = root([machineConfigPool("worker", { status: { conditions } })]).objects.MachineConfigPool;
  expect(pool.status.conditions[0].reason).toBe('Get "https://a.example/b?***"');
});

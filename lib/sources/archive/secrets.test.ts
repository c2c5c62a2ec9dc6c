import { expect, test } from "vitest";
import { inputs, inspectTree, list, names, tarGz, yaml } from "@/test/archives";
import { hostedCluster, node, object } from "@/test/builders";
import { readInputs } from "./read-inputs";

const SECRET = "planted-s3cr3t";
const encoded = btoa(SECRET);
const lastApplied = { annotations: { "kubectl.kubernetes.io/last-applied-configuration": SECRET } };
const containers = [
  { name: "c", image: "i", args: [`--token=${SECRET}`], env: [{ name: "PASSWORD", value: SECRET }] },
];
const proxy = { httpsProxy: `http://user:${SECRET}@proxy.example.com:3128` };
const failure = { type: "Degraded", message: `cannot reach https://user:${SECRET}@registry.example.com` };

const objects = [
  node("worker-0", {}, { metadata: lastApplied, status: { conditions: [failure] } }),
  hostedCluster("blue", "4.16.3", { spec: { configuration: { proxy } } }),
  object("Secret", "clusters-blue/admin-kubeconfig", { data: { kubeconfig: encoded } }),
  object("Secret", "clusters-blue/token-pool-0123abcd", {
    data: { token: encoded, "hc-configuration-hash": encoded },
  }),
  object("ConfigMap", "clusters-blue/machine-config-server", { data: { "install-config.yaml": SECRET } }),
  object("MachineConfig", "rendered-worker-1", {
    spec: { config: { storage: { files: [{ contents: SECRET }] } } },
  }),
  object("Pod", "clusters-blue/etcd-0", { spec: { containers } }),
  object("Deployment", "clusters-blue/api", {
    spec: { template: { metadata: lastApplied, spec: { containers } } },
  }),
];

test("no planted secret gets from an archive into its Capture, not even through a warning", async () => {
  const files = {
    ...inspectTree(objects),
    "all.json": JSON.stringify(list(objects)),
    "cluster-scoped-resources/core/nodes/broken.yaml": `apiVersion: v1\nkind: Node\nmetadata: [${SECRET}\n`,
    "cluster-scoped-resources/core/nodes/alias.yaml": `apiVersion: v1\nkind: Node\nmetadata: *${SECRET}\n`,
    "cluster-scoped-resources/core/nodes/invalid.yaml": yaml(
      node("invalid", {}, { spec: { unschedulable: SECRET } }),
    ),
    "broken.json": `{"apiVersion": "v1", "password": ${SECRET}!"}`,
    "gather.logs": `login with ${SECRET}`,
    kubeconfig: yaml({ apiVersion: "v1", kind: "Config", users: [{ user: { token: SECRET } }] }),
    "namespaces/hypershift/core/pods/logs/operator-7d9f8-x2x4z-operator.log": `${SECRET} Starting hypershift-operator-manager ${SECRET} openshift/hypershift: 0123abc. ${SECRET}`,
  };
  const capture = await readInputs(inputs({ "dump.tar.gz": await tarGz(files) }));

  const text = JSON.stringify(capture);
  expect(text).not.toContain(SECRET);
  expect(text).not.toContain(encoded);
  expect(text).toContain("http://proxy.example.com:3128");
  expect(names(capture, "Secret")).toEqual(["token-pool-0123abcd", "token-pool-0123abcd"]);
  expect(names(capture, "OperatorStartup")).toHaveLength(1);
  expect(capture.warnings.length).toBeGreaterThanOrEqual(4);
});

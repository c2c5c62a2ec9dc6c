import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { KINDS, SERVED } from "@/lib/capture/kinds";
import { joinCaptures } from "@/lib/cluster/join-captures";
import { inputs, inspectTree, list, names, tar, tarGz, under, yaml, zip } from "@/test/archives";
import { clusterVersion, hostedCluster, node, nodePool, object } from "@/test/builders";
import { readInputs } from "./read-inputs";

const read = (files) => readInputs(inputs(files));
const json = (value) => JSON.stringify(value, null, 4);
const untyped = ({ apiVersion, kind, ...rest }) => json(rest);
const reversed = (files) => Object.fromEntries(Object.entries(files).reverse());

const cluster = inspectTree([clusterVersion("4.16.3"), node("master-0"), node("worker-0")]);
const dump = {
  ...inspectTree([node("management-0"), hostedCluster("blue", "4.16.3"), nodePool("blue", "pool", "4.16.3")]),
  ...under("hostedcluster-blue", inspectTree([node("guest-0")])),
};
const insights = {
  "config/node/old-0.json": untyped(node("old-0")),
  "config/node/logs/old-0.log": "text",
  "config/pod/openshift-dns/dns.json": json(object("Pod", "openshift-dns/dns")),
  "conditional/namespaces/openshift-dns/core/pods/dns.json": json(object("Pod", "openshift-dns/dns")),
  "config/version.json": untyped(clusterVersion("4.16.3")),
  "config/id": "id-standalone",
  "insights-operator/gathers.json": "{}",
};

describe("must-gather", () => {
  test("has a root for each image, which join into one cluster", async () => {
    const numa = inspectTree([node("worker-0"), object("NUMAResourcesOperator", "numaresourcesoperator")]);
    const capture = await read({
      "mg.tgz": await tarGz({ ...under("mg/default", cluster), ...under("mg/numa", numa) }),
    });
    expect(capture.roots.map((root) => root.path)).toEqual(["mg.tgz/mg/default", "mg.tgz/mg/numa"]);
    expect(joinCaptures([capture]).clusters).toMatchObject([{ objects: { NUMAResourcesOperator: [{}] } }]);
  });

  test("is the same in whichever order it was packed, and its extras change nothing", async () => {
    const extras = {
      version: "openshift/must-gather\n4.16",
      "insights-data/archives/insights-2025-02-01-100000.tar.gz": await tarGz(insights),
      "storage/nodes.txt": "NAME STATUS ROLES AGE VERSION\nold-0 Ready worker 1d v1.29.6",
      "storage/status.json": "{",
      "host_service_logs/masters/crio.log": "text",
      "namespaces/openshift-dns/core/events.yaml": "not: [valid",
      "cluster-scoped-resources/config.openshift.io/nodes/cluster.yaml":
        "apiVersion: config.openshift.io/v1\nkind: Node",
      "cluster-scoped-resources/core/nodes/._worker-0.yaml": new Uint8Array([0, 5, 22, 7]),
      "__MACOSX/cluster-scoped-resources/core/nodes/worker-0.yaml": new Uint8Array([0, 5, 22, 7]),
    };
    const plain = await read({ mg: await tar(cluster) });
    expect(await read({ mg: await tar({ ...extras, ...cluster }) })).toEqual(plain);
    expect(await read({ mg: await tar(reversed({ ...extras, ...cluster })) })).toEqual(plain);
    expect(await read({ mg: await zip({ ...extras, ...cluster }) })).toEqual(plain);
    expect(await read(under("mg", { ...extras, ...cluster }))).toEqual(plain);
  });

  test("takes its time from the nearest timestamp's last line, by the numeric offset", async () => {
    const capture = await read({
      "mg/timestamp": "2021-08-03 18:00:00.1 +0200 CEST m=+1.6",
      "mg/image/timestamp":
        "2021-08-03 12:11:56.91501602 +0200 CEST m=+1.6\n2021-08-03 05:13:00 -0500 CDT m=+9\n",
      ...under("mg/image", cluster),
    });
    expect(capture.roots[0].capturedAt).toBe("2021-08-03T10:13:00.000Z");
  });

  test("marks a kind that the collector was refused", async () => {
    const refusal = (plural, group) =>
      `error: ${plural} is forbidden: User "dev" cannot list resource "${plural}" in API group "${group}" at the cluster scope\n`;
    const log = refusal("machineconfigpools", "machineconfiguration.openshift.io") + refusal("nodes", "");
    const capture = await read({ "mg/must-gather.logs": log, ...under("mg/image", cluster) });
    expect(capture.roots[0].coverage).toEqual({
      Node: "read",
      ClusterVersion: "read",
      MachineConfigPool: "forbidden",
    });
  });

  test("reads a file that was put beside the resource folders", async () => {
    const capture = await read(
      under("mg", { ...cluster, "pools.json": json(nodePool("blue", "pool", "4.16.3")) }),
    );
    expect(capture.roots.map((root) => root.layout)).toEqual(["inspect", "loose"]);
  });

  test("is obfuscated when must-gather-clean left its watermark or its stand-ins", async () => {
    const spec = { configuration: { ingress: { domain: "apps.domain0000000001" } } };
    const flags = async (files) => (await read(files)).roots.map((root) => root.obfuscated);
    expect(await flags({ "out/watermark.txt": "", ...under("out/image", cluster) })).toEqual([true]);
    expect(await flags(inspectTree([hostedCluster("blue", "4.16.3", { spec })]))).toEqual([true]);
    expect(await flags({ "other/watermark.txt": "", ...under("mg", cluster) })).toEqual([undefined]);
  });
});

describe("hypershift dump", () => {
  test("keeps the guest apart from the management cluster", async () => {
    const capture = await read({ "dump.tgz": await tarGz(dump) });
    expect(capture.roots.map(({ path, guestOf }) => [path, guestOf]).sort()).toEqual([
      ["dump.tgz", undefined],
      ["dump.tgz/hostedcluster-blue", "blue"],
    ]);
    const nodes = joinCaptures([capture]).clusters.map((each) => each.nodes.map(({ name }) => name));
    expect(nodes).toEqual([["management-0"], ["guest-0"]]);
  });

  test("skips its own copy, as in an ACM must-gather, but opens it when it is alone", async () => {
    const copy = { "hypershift-dump.tar.gz": await tarGz(dump) };
    expect((await read({ acm: await tar(under("image", { ...copy, ...dump })) })).roots).toHaveLength(2);
    expect(names(await read({ acm: await tar(under("image", copy)) }), "HostedCluster")).toEqual(["blue"]);
  });

  test("takes each operator's commit from the head of its current log", async () => {
    const line = (manager, commit) =>
      `{"level":"info","msg":"Starting hypershift-${manager}-manager","version":"openshift/hypershift: ${commit.repeat(40)}. Latest supported OCP: 4.19.0"}\n`;
    const operator = "namespaces/hypershift/pods/operator-7d9f8b6c5-x2x4z/operator/operator/logs";
    const logs = "namespaces/clusters-blue/core/pods/logs";
    const capture = await read({
      ...dump,
      [`${operator}/current.log`]: line("operator", "a"),
      [`${operator}/previous.log`]: line("operator", "b"),
      [`${logs}/control-plane-operator-5f6d7-abcde-control-plane-operator.log`]: line("controlplane", "c"),
      [`${logs}/control-plane-operator-5f6d7-abcde-control-plane-operator-previous.log`]: line(
        "controlplane",
        "d",
      ),
      [`${logs}/control-plane-operator-5f6d7-late1-control-plane-operator.log`]:
        "\n".repeat(70_000) + line("controlplane", "e"),
    });
    expect(capture.roots.flatMap((root) => root.objects.OperatorStartup ?? [])).toMatchObject([
      {
        metadata: { namespace: "clusters-blue", name: "control-plane-operator-5f6d7-abcde" },
        commit: "c".repeat(40),
      },
      {
        metadata: { namespace: "hypershift" },
        manager: "hypershift-operator-manager",
        commit: "a".repeat(40),
      },
    ]);
  });
});

test("an Insights archive is typed by its paths, and its sample of Pods is not taken for all of them", async () => {
  const capture = await read({ "insights-2025-02-01-100000.tar.gz": await tarGz(insights) });
  expect(capture.roots).toMatchObject([{ layout: "insights", capturedAt: "2025-02-01T10:00:00.000Z" }]);
  expect(capture.roots[0].coverage).toEqual({ Node: "read", ClusterVersion: "read" });
  expect(capture.warnings).toEqual([]);
  expect((await read({ renamed: await tarGz(insights) })).roots[0].capturedAt).toBe(
    "2025-03-01T12:00:00.000Z",
  );
});

test("gather-extra is one root, in which an empty file is a request that failed", async () => {
  const capture = await read({
    ci: await tar({
      "nodes.json": json(list([node("a")])),
      "machineconfigpools.json": "",
      "statefulsets.json.gz": gzipSync(json(list([]))),
      "deployments.json.gz": gzipSync(json(list([object("Deployment", "dns/dns")]))),
      "pods/dns.log": "text",
      "oc_cmds/nodes": "NAME STATUS ROLES AGE VERSION\na Ready worker 1d v1.29.6",
    }),
  });
  expect(capture.roots).toMatchObject([{ layout: "gather-extra" }]);
  expect(capture.roots[0].coverage).toEqual({
    Node: "read",
    Deployment: "read",
    StatefulSet: "read",
    MachineConfigPool: "unreadable",
  });
  expect(capture.warnings).toEqual([{ path: "ci/machineconfigpools.json", message: "The file is empty." }]);
});

test("a cut among the namespaces leaves their kinds incomplete, and the others whole", async () => {
  const pods = ["a", "b"].map((name) => object("Pod", `${name}/pod`));
  const packed = await tar({
    ...cluster,
    ...inspectTree(pods),
    "namespaces/c/core/events.yaml": "x".repeat(9000),
  });
  const capture = await read({ mg: packed.subarray(0, -5000) });
  expect(capture.roots[0].coverage).toEqual({ Node: "read", ClusterVersion: "read", Pod: "unreadable" });
});

describe("faults that other readers had", () => {
  const pod = object("Pod", "dns/dns-0");
  const nodes = "cluster-scoped-resources/core/nodes";

  test("omc#133: the root is nested", async () => {
    expect(names(await read(under("x/must-gather.local.1/image", cluster)), "Node")).toHaveLength(2);
  });

  test.each(["namespaces/case-1/mg", "namespaces/mg"])("the root is inside %s", async (folder) => {
    expect(names(await read(under(folder, { ...cluster, ...inspectTree([pod]) })), "Pod")).toEqual(["dns-0"]);
  });

  test("a gatherer leaves out the group's folder", async () => {
    expect(names(await read({ ...cluster, "namespaces/dns/workloads/all.yaml": yaml(pod) }), "Pod")).toEqual([
      "dns-0",
    ]);
  });

  test("omc#147: Pods are only in single files, or in both forms", async () => {
    const single = { "namespaces/dns/pods/dns-0/dns-0.yaml": yaml(pod) };
    const listed = (items) => ({ "namespaces/dns/core/pods.yaml": yaml(list(items, "PodList")) });
    for (const files of [single, { ...single, ...listed(null) }, { ...single, ...listed([pod]) }]) {
      expect(names(await read(files), "Pod")).toEqual(["dns-0"]);
    }
    const later = object("Pod", "dns/dns-0", {
      metadata: { resourceVersion: "9" },
      status: { phase: "Failed" },
    });
    const capture = await read({ ...listed([later]), ...single });
    expect(capture.roots[0].objects.Pod).toMatchObject([{ status: { phase: "Failed" } }]);
  });

  test("omc#162: an empty file", async () => {
    const capture = await read({ ...cluster, [`${nodes}/empty.yaml`]: "" });
    expect(names(capture, "Node")).toHaveLength(2);
    expect(capture.warnings).toEqual([{ path: `${nodes}/empty.yaml`, message: "The file is empty." }]);
    expect(capture.roots[0].coverage.Node).toBe("unreadable");
  });

  test("omc#180: an editor's swap file", async () => {
    const capture = await read({ ...cluster, [`${nodes}/.worker-0.yaml.swp`]: "b0VIM 9.0\0\0" });
    expect(capture.warnings).toMatchObject([{ path: `${nodes}/.worker-0.yaml.swp` }]);
    expect(capture.roots[0].coverage.Node).toBe("read");
  });

  test("omc#206: inspect of a single Pod", async () => {
    expect(names(await read({ "namespaces/dns/core/pods/dns-0.yaml": yaml(pod) }), "Pod")).toEqual(["dns-0"]);
  });

  test("o-must-gather#82: a list item that is a bare =", async () => {
    const text = `${yaml(hostedCluster("blue", "4.16.3")).replace("spec:\n", "spec:\n  configuration:\n    enum:\n    - =\n")}`;
    const capture = await read({ "blue.yaml": text });
    expect(capture.roots[0].objects.HostedCluster[0].spec.configuration).toEqual({ enum: ["="] });
  });

  test.each(["\u0007garbage {", "  : : [\n", '  nodeInfo: "unclosed\n'])(
    "o-must-gather#39: a Node ends in %j",
    async (tail) => {
      const text = yaml(node("torn", {}, { status: { nodeInfo: { osImage: "RHCOS" } } })) + tail;
      const capture = await read({ [`${nodes}/torn.yaml`]: text });
      expect(capture.roots[0].objects.Node).toMatchObject([
        { partial: "recovered", status: { nodeInfo: { osImage: "RHCOS" } } },
      ]);
      expect(capture.roots[0].coverage.Node).toBe("unreadable");
      expect(capture.warnings).toMatchObject([{ message: expect.stringMatching(/^Line \d+ is not valid/) }]);
    },
  );

  test("o-must-gather 51da0e4: optional fields are absent", async () => {
    const pending = object("Pod", "dns/dns-0", { status: { phase: "Pending" } });
    const capture = await read(
      inspectTree([pending, object("MachineConfigPool", "worker", { spec: { configuration: {} } })]),
    );
    expect(capture.roots[0].coverage).toEqual({ Pod: "read", MachineConfigPool: "read" });
  });

  test("camgi.rs 3f2c2e0: a kind that was not collected differs from one that has no objects", async () => {
    const capture = await read({ ...cluster, "namespaces/dns/apps/deployments.yaml": yaml(list([])) });
    expect(capture.roots[0].coverage).toEqual({ Node: "read", ClusterVersion: "read", Deployment: "read" });
  });

  test.each(["logs/operator.yaml", "mg/namespaces/otel/deployment-collector.yaml"])(
    "opentelemetry-operator#4965: %s has no apiVersion or kind",
    async (path) => {
      const capture = await read({ ...under("mg", cluster), [path]: "metadata:\n  name: collector\n" });
      expect(capture.warnings).toMatchObject([
        { path: `${path}:1`, message: expect.stringContaining("no apiVersion") },
      ]);
    },
  );
});

describe("an entry in the table of kinds is all that a layout needs", () => {
  const sampleOf = (kind) =>
    ["a", "rendered-a", "token-a-0123abcd", "supported-versions", "machine-config"]
      .map((name) => object(kind, name))
      .find(({ metadata }) => KINDS[kind].keeps?.(metadata) ?? true);
  const countIn = async (kind, files) => (await read(files)).roots[0].objects[kind]?.length;
  const ordinary = SERVED.filter(({ kind }) => KINDS[kind].side !== "management");

  test.each(SERVED)("$kind in an inspect tree", async ({ kind }) => {
    expect(await countIn(kind, inspectTree([sampleOf(kind)]))).toBe(1);
  });

  test.each(ordinary)("$kind in gather-extra", async ({ kind, plural }) => {
    const files = { "oc_cmds/nodes": "", [`${plural}.json`]: json(list([sampleOf(kind)])) };
    expect(await countIn(kind, files)).toBe(1);
  });

  test.each(ordinary.filter(({ kind }) => KINDS[kind].insights !== false))(
    "$kind in Insights",
    async ({ kind, plural }) => {
      const files = {
        "config/id": "id",
        [`config/${KINDS[kind].insights ?? plural}/a.json`]: untyped(sampleOf(kind)),
      };
      expect(await countIn(kind, files)).toBe(1);
    },
  );
});

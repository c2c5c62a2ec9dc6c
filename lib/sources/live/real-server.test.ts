// Two real API servers: a constructed management cluster, and the guest of its first hosted cluster.
import { once } from "node:events";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import https from "node:https";
import { connect } from "node:net";
import path from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { loadAll } from "js-yaml";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { objectsOf, planManagement, SERVED_KINDS } from "@/bench/stand-in/fleet";
import { apiVersionOf, times } from "@/bench/stand-in/parts";
import { apiKindOf, KINDS } from "@/lib/capture/kinds";
import { joinCaptures } from "@/lib/cluster/join-captures";
import { analyse } from "@/lib/report/analyse";
import { bundledKnowledge } from "@/lib/report/knowledge";
import { readPaths } from "@/lib/sources/archive/node/read";
import { clusterVersion, node, object } from "@/test/builders";
import { ControlPlane, crdOf, CUSTOM_KINDS, findControlPlane } from "@/test/control-plane";
import { drainingNode, webBudget, webPod } from "@/test/drain-builders";
import { writeKubeconfig } from "@/test/kubeconfig";
import { logIn } from "./login";
import { pull } from "./pull";
import { PullError } from "./pull-error";
import { inClusterTarget, kubeconfigTargets } from "./targets";

const programs = await findControlPlane("the tests that pull from a real API server");

const shipped = (file) =>
  loadAll(readFileSync(new URL(`../../../deploy/rbac/${file}`, import.meta.url), "utf8"));
const reportOf = (...captures) => analyse(joinCaptures(captures), bundledKnowledge);

// Three of each control plane's forty workloads are enough, and much quicker to load.
const fleet = [...objectsOf(planManagement(0, 7))].filter(
  ({ kind, metadata }) =>
    !["Deployment", "ReplicaSet", "Pod"].includes(kind) ||
    /^(kube-apiserver|ovnkube|ignition-server-proxy)/.test(metadata.name),
);
const tenant = fleet.find(({ kind }) => kind === "HostedCluster");
const planeNamespace = `${tenant.metadata.namespace}-${tenant.metadata.name}`;
const secrets = [
  object("Secret", `${planeNamespace}/token-tenant-0001-workers-0123abcd`, {
    stringData: { "hc-configuration-hash": "5465b825", token: "hunter2" },
  }),
  object("Secret", `${planeNamespace}/admin-kubeconfig`, { stringData: { kubeconfig: "hunter2" } }),
];
const bundles = ["user-ca-bundle", "trusted-ca-bundle-managed", "azure-cloud-config"].map((name) =>
  object("ConfigMap", `${planeNamespace}/${name}`, { data: { "ca-bundle.crt": "" } }),
);
const blockedDrain = [
  drainingNode("draining", 130),
  webPod("shop/web-0", "draining", { spec: { containers: [{ name: "web", image: "web" }] } }),
  webBudget("shop/web", { maxUnavailable: 0 }, [1, 1, 1]),
];
/** The resources that the first release's role grants, by API group. */
const FIRST_ROLE = {
  "": ["namespaces", "nodes", "pods"],
  apps: ["deployments", "replicasets", "statefulsets"],
  "config.openshift.io": ["clusteroperators", "clusterversions", "infrastructures"],
  "machineconfiguration.openshift.io": ["kubeletconfigs", "machineconfigpools", "machineconfigs"],
  "hypershift.openshift.io": ["hostedclusters", "hostedcontrolplanes", "nodepools"],
  "cluster.x-k8s.io": ["machinedeployments", "machines", "machinesets"],
  "nodetopology.openshift.io": ["numaresourcesoperators", "numaresourcesschedulers"],
  "topology.node.k8s.io": ["noderesourcetopologies"],
  "performance.openshift.io": ["performanceprofiles"],
};
const guestObjects = [
  clusterVersion("4.17.20", tenant.spec.clusterID),
  object("Infrastructure", "cluster", { status: { controlPlaneTopology: "External" } }),
  object("NUMAResourcesOperator", "numaresourcesoperator", {
    apiVersion: "nodetopology.openshift.io/v1alpha1",
  }),
  object("ConfigMap", "openshift-config-managed/kubelet", {
    metadata: { labels: { "hypershift.openshift.io/kubeletconfig-config": "true" } },
  }),
  ...["workers-upgrade", "batch"].map((namespace) =>
    object("Pod", `${namespace}/machine-config-daemon-guest-0`, {
      spec: { containers: [{ name: "daemon", image: "daemon" }] },
      status: { phase: "Failed" },
    }),
  ),
  ...times(520, (index) => node(`guest-${index}`)),
];

describe.skipIf(!programs)("pulling from a real API server", () => {
  let management, guest, reader;

  async function pullAs(context, options = {}) {
    const [target] = await kubeconfigTargets([
      writeKubeconfig(path.join(management.folder, "config"), [context]),
    ]);
    return pull(target, options, (capture) => capture);
  }

  const asReader = async (plane, name) =>
    plane.context(name, { token: await plane.serviceAccountToken("skewscope", "skewscope") });

  /** The authorizer learns of a new role a moment after it is stored. */
  const pullOnceAllowed = (context, options) =>
    management.until(async () => {
      const capture = await pullAs(context, options);
      expect(capture.warnings).toEqual([]);
      return capture;
    });

  async function startManagement() {
    management = await ControlPlane.start(programs);
    await management.installCrds(CUSTOM_KINDS.map((kind) => crdOf(kind, [apiVersionOf(kind).split("/")[1]])));
    await management.create([...shipped("reader.yaml"), ...fleet, ...secrets, ...bundles, ...blockedDrain]);
    reader = await asReader(management, "mgmt");
  }

  async function startGuest() {
    guest = await ControlPlane.start(programs);
    // This group prefers v1, which does not serve the operator's kind.
    const numa = [crdOf("NUMAResourcesOperator", ["v1alpha1"]), crdOf("NUMAResourcesScheduler")];
    await guest.installCrds([crdOf("ClusterVersion"), crdOf("Infrastructure"), ...numa]);
    await guest.create([...shipped("reader.yaml"), ...guestObjects]);
  }

  beforeAll(() => Promise.all([startManagement(), startGuest()]));
  afterAll(() => Promise.all([management?.stop(), guest?.stop()]));

  test("the shipped role reads all that an administrator's pull does", async () => {
    const [asAdmin] = (await pullAs(management.context("mgmt"))).roots;
    const [root] = (await pullAs(reader)).roots;
    expect(root.objects).toEqual(asAdmin.objects);
    expect(root.objects.ConfigMap.filter(({ data }) => data?.inputHash)).toHaveLength(bundles.length);
    expect(root.coverage).toEqual(
      Object.fromEntries(SERVED_KINDS.filter((kind) => kind !== "Secret").map((kind) => [kind, "read"])),
    );
  });

  test("the shipped role only reads, and names no resource that is not pulled", () => {
    const { rules } = shipped("reader.yaml").find(({ kind }) => kind === "ClusterRole");
    const granted = rules.flatMap(({ apiGroups, resources }) =>
      resources.map((each) => `${each}.${apiGroups}`),
    );
    const pulled = SERVED_KINDS.filter((kind) => kind !== "Secret").map((kind) => KINDS[kind].api);
    expect(granted.sort()).toEqual(pulled.map(({ plural, group }) => `${plural}.${group}`).sort());
    expect(new Set(rules.flatMap(({ verbs }) => verbs))).toEqual(new Set(["get", "list"]));
  });

  test("live findings equal those from an archive of the same objects", async () => {
    const archive = path.join(management.folder, "inspect.local.1");
    for (const served of SERVED_KINDS.filter((each) => each !== "Secret")) {
      const [apiVersion, kind] = [apiVersionOf(served), apiKindOf(served)];
      const { items } = await management.request("GET", await management.collectionOf({ apiVersion, kind }));
      const { group, plural } = KINDS[served].api;
      for (const namespace of new Set([undefined, ...items.map(({ metadata }) => metadata.namespace)])) {
        const folder = path.join(
          archive,
          namespace ? `namespaces/${namespace}` : "cluster-scoped-resources",
          group || "core",
        );
        const inFolder = items.filter(({ metadata }) => metadata.namespace === namespace);
        const list = {
          apiVersion,
          kind: `${kind}List`,
          items: inFolder.map((each) => ({ apiVersion, kind, ...each })),
        };
        mkdirSync(folder, { recursive: true });
        writeFileSync(path.join(folder, `${plural}.yaml`), JSON.stringify(list));
      }
    }
    const live = await pullAs(reader);
    const archived = await readPaths([archive]);
    for (const root of archived.roots) root.capturedAt = live.roots[0].capturedAt;

    const withoutSources = ({ findings }) =>
      findings.map((each) => ({ ...each, evidence: each.evidence.map(({ source, ...rest }) => rest) }));
    expect(withoutSources(reportOf(live))).toEqual(withoutSources(reportOf(archived)));
    expect(reportOf(live).findings.map(({ check }) => check)).toEqual(
      expect.arrayContaining([
        "mcs-hash-mismatch",
        "mcs-hash-stale",
        "node-os-mismatch",
        "rollout-deadlock",
        "drain-blocked",
      ]),
    );
  });

  test("a guest's nodes, more than a page of them, join its HostedCluster by cluster id", async () => {
    const counts = [];
    const onProgress = ({ kind, objects }) => kind === "Node" && counts.push(objects);
    const guestCapture = await pullAs(guest.context("some other name"), { onProgress });
    expect(counts.map((count) => count - counts[0])).toEqual([0, 500, 520]);
    expect(guestCapture.roots[0].coverage).toMatchObject({
      NUMAResourcesOperator: "read",
      HostedCluster: "absent",
      ClusterOperator: "absent",
    });

    const { clusters } = reportOf(await pullAs(reader), guestCapture);
    expect(clusters).toHaveLength(8);
    const joined = clusters.find(({ key }) => key === tenant.spec.clusterID);
    expect(joined.name).toBe(tenant.metadata.name);
    expect(joined.nodes.filter(({ name }) => name.startsWith("guest-"))).toHaveLength(520);
  });

  test("of a guest's failed pods, only those that update a node in place are pulled", async () => {
    const [{ objects }] = (await pullAs(guest.context("guest"))).roots;
    expect(objects.Pod.map(({ metadata, status }) => [metadata.namespace, status.phase])).toEqual([
      ["workers-upgrade", "Failed"],
    ]);
  });

  test("a guest's kubelet ConfigMaps need their own Role", async () => {
    const context = await asReader(guest, "guest");
    expect((await pullAs(context)).roots[0].coverage.ConfigMap).toBe("forbidden");
    await guest.create(shipped("guest-kubelet-configs.yaml"));
    expect((await pullOnceAllowed(context)).roots[0].objects.ConfigMap).toHaveLength(1);
  });

  test("token Secrets are a second opt-in, and only their hashes are kept", async () => {
    expect((await pullAs(reader, { tokenSecrets: true })).roots[0].coverage.Secret).toBe("forbidden");
    await management.create(shipped("token-secrets.yaml"));
    const capture = await pullOnceAllowed(reader, { tokenSecrets: true });
    expect(capture.roots[0].objects.Secret.map(({ data }) => data)).toEqual([
      { "hc-configuration-hash": btoa("5465b825") },
    ]);
    expect(JSON.stringify(capture)).not.toContain(btoa("hunter2"));
  });

  test("a forbidden kind is unknown, never healthy, and a user with no role is told so", async () => {
    const [, account, role, binding] = shipped("reader.yaml");
    const metadata = { name: "limited" };
    await management.create([{ ...account, metadata: { ...metadata, namespace: "skewscope" } }]);
    const limited = management.context("mgmt", {
      token: await management.serviceAccountToken("skewscope", "limited"),
    });
    await expect(pullAs(limited)).rejects.toMatchObject({
      code: "forbidden",
      message: expect.stringContaining("deploy/rbac"),
    });

    const without = ["hostedclusters", "hostedcontrolplanes"];
    const rules = role.rules.map((rule) => ({
      ...rule,
      resources: rule.resources.filter((each) => !without.includes(each)),
    }));
    const subjects = [{ ...binding.subjects[0], ...metadata }];
    await management.create([
      { ...role, metadata, rules },
      { ...binding, metadata, subjects, roleRef: { ...binding.roleRef, ...metadata } },
    ]);
    await management.until(() => pullAs(limited));
    const capture = await pullAs(limited);
    expect(capture.roots[0].coverage).toMatchObject({ HostedCluster: "forbidden", NodePool: "read" });
    const report = reportOf(capture);
    expect(report.warnings[0].message).toMatch(
      /^HostedCluster objects could not be listed: 403 .*cannot list/,
    );
    expect(report.clusters.flatMap(({ passed }) => passed)).not.toContain("mcs-hash-mismatch");
    expect(report.unknowns.map(({ check }) => check)).toContain("mcs-hash-mismatch");
  });

  test("the first release's role is told which kinds are forbidden, and the rest is still checked", async () => {
    const [, account, role, binding] = shipped("reader.yaml");
    const metadata = { name: "first-release" };
    const rules = [
      ...Object.entries(FIRST_ROLE).map(([group, resources]) => ({ apiGroups: [group], resources })),
      {
        apiGroups: [""],
        resources: ["configmaps"],
        resourceNames: ["machine-config-server", "supported-versions"],
      },
    ].map((rule) => ({ ...rule, verbs: ["get", "list"] }));
    const subjects = [{ ...binding.subjects[0], ...metadata }];
    await management.create([
      { ...account, metadata: { ...metadata, namespace: "skewscope" } },
      { ...role, metadata, rules },
      { ...binding, metadata, subjects, roleRef: { ...binding.roleRef, ...metadata } },
    ]);
    const token = await management.serviceAccountToken("skewscope", metadata.name);
    const pullAsOld = () => pullAs(management.context("mgmt", { token }));
    await management.until(pullAsOld);
    const capture = await pullAsOld();

    const { coverage } = capture.roots[0];
    const forbidden = Object.keys(coverage).filter((kind) => coverage[kind] === "forbidden");
    expect(forbidden).toEqual(
      expect.arrayContaining(["ConfigMap", "PodDisruptionBudget", "OpenShiftMachine", "OpenShiftMachineSet"]),
    );
    const report = reportOf(capture);
    expect(
      report.warnings.map(({ message }) => /^(\S+) objects could not be listed: 403/.exec(message)[1]),
    ).toEqual(forbidden.map((kind) => kind.replace(/^OpenShift(.+)/, "$1.machine.openshift.io")));
    const gaps = Object.fromEntries(report.unknowns.map(({ check, missing }) => [check, missing]));
    expect(gaps).toMatchObject({
      "drain-blocked": "The API server refused to list PodDisruptionBudgets.",
      "nodes-not-joining": "The API server refused to list MachineSets and Machines.",
    });
    const idsOf = ({ findings }) =>
      findings
        .filter(({ check }) => !["drain-blocked", "nodes-not-joining"].includes(check))
        .map(({ id }) => id);
    expect(idsOf(report)).toEqual(idsOf(reportOf(await pullAs(reader))));
    expect(report.findings.map(({ check }) => check)).toContain("mcs-hash-mismatch");
  });

  test("uses a pod's service account", async () => {
    const folder = path.join(management.folder, "serviceaccount");
    mkdirSync(folder);
    writeFileSync(path.join(folder, "token"), reader.user.token);
    copyFileSync(management.caFile, path.join(folder, "ca.crt"));
    const { hostname, port } = new URL(management.url);
    const target = inClusterTarget(
      { KUBERNETES_SERVICE_HOST: hostname, KUBERNETES_SERVICE_PORT: port },
      folder,
    );
    expect(await pull(target, {}, ({ roots }) => roots[0].objects.HostedCluster)).toHaveLength(7);
  });

  test("uses a client certificate, through a proxy", async () => {
    let tunnels = 0;
    const proxy = createServer().listen(0, "127.0.0.1");
    proxy.on("connect", (_, socket) => {
      tunnels++;
      const upstream = connect(Number(new URL(management.url).port), "127.0.0.1");
      socket.write("HTTP/1.1 200 OK\r\n\r\n");
      for (const [from, to] of [
        [socket, upstream],
        [upstream, socket],
      ])
        from.on("error", () => to.destroy()).pipe(to);
    });
    await once(proxy, "listening");
    const context = management.context("mgmt", management.adminCertificate);
    context.cluster["proxy-url"] = `http://127.0.0.1:${proxy.address().port}`;
    expect((await pullAs(context)).warnings).toEqual([]);
    expect(tunnels).toBeGreaterThan(0);
    proxy.close();
  });

  test("impersonates with groups, a uid and extras, and trusts the system's store", async () => {
    const [, , , binding] = shipped("reader.yaml");
    const subjects = [{ kind: "Group", name: "équipe sre" }];
    await management.create([{ ...binding, metadata: { name: "by-group" }, subjects }]);
    const extra = { "example.com/(why)%": ["ticket", "audit"] };
    const as = { as: "someone", "as-uid": "7", "as-groups": ["other", "équipe sre"], "as-user-extra": extra };
    const user = { token: management.adminToken, ...as };
    const context = { name: "mgmt", cluster: { server: management.url }, user };
    await expect(pullAs(context)).rejects.toMatchObject({ code: "untrusted_certificate" });

    vi.stubEnv("SSL_CERT_FILE", management.caFile);
    onTestFinished(() => void vi.unstubAllEnvs());
    await pullOnceAllowed(context);
    const [target] = await kubeconfigTargets([path.join(management.folder, "config")]);
    const { server, options } = await logIn(target, 60_000);
    const review = https.request(`${server}/apis/authentication.k8s.io/v1/selfsubjectreviews`, {
      ...options,
      method: "POST",
    });
    const [response] = await once(
      review.setHeader("content-type", "application/json").end(Buffer.from("{}")),
      "response",
    );
    expect((await json(response)).status.userInfo).toEqual({
      username: "someone",
      uid: "7",
      groups: [...as["as-groups"], "system:authenticated"],
      extra,
    });
  });

  test.each([
    ["an expired token", () => management.context("mgmt", { token: "sha256~expired" }), "login_expired"],
    ["no token, as after oc logout", () => management.context("mgmt", {}), "login_expired"],
    [
      "another cluster's certificate",
      () => management.context("mgmt", guest.adminCertificate),
      "login_expired",
    ],
    [
      "another cluster's authority",
      () => ({ ...reader, cluster: { ...guest.context("").cluster, server: management.url } }),
      "untrusted_certificate",
    ],
  ])("says what is wrong with %s", async (_, context, code) => {
    await expect(pullAs(context())).rejects.toMatchObject({ code });
  });

  test("a server killed in mid-pull gives an error and no Capture, and the other cluster is still read", async () => {
    const onProgress = ({ kind, objects }) => kind === "Node" && objects >= 500 && guest.kill();
    await expect(pullAs(guest.context("guest"), { onProgress })).rejects.toMatchObject({
      code: "unreachable",
    });
    expect((await pullAs(reader)).roots[0].objects.HostedCluster).toHaveLength(7);
  });

  test("while a server restarts, each pull fails or is whole", async () => {
    const whole = (await pullAs(reader)).roots[0];
    let restart;
    const onProgress = ({ kind }) => {
      if (kind === "Pod") restart ??= management.kill().then(() => management.revive());
    };
    const interrupted = pullAs(reader, { onProgress }).catch((error) => error);
    await vi.waitUntil(() => restart !== undefined, { timeout: 60_000, interval: 10 });
    await restart;
    // Several at a time, to meet each stage of its start.
    const firstToSucceed = times(4, async (index) => {
      await sleep(index * 200);
      return management.until(() => pullAs(reader));
    });
    const outcomes = await Promise.all([interrupted, ...firstToSucceed]);
    for (const { roots, warnings } of outcomes.filter((each) => !(each instanceof PullError))) {
      expect(warnings).toEqual([]);
      expect(roots[0].coverage).toEqual(whole.coverage);
      expect(roots[0].objects).toEqual(whole.objects);
    }
  });
});

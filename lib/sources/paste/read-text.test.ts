// Every listing here is constructed.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { captureOf, captureSchema } from "@/lib/capture/capture";
import { cells, clustersIn, listing, objectsIn, read, table, withoutSources } from "@/test/pastes";

const POOL_HEADER =
  "NAME|CLUSTER|DESIRED NODES|CURRENT NODES|AUTOSCALING|AUTOREPAIR|VERSION|UPDATINGVERSION|UPDATINGCONFIG|MESSAGE";
const POOLS = listing(
  POOL_HEADER,
  "acme-old|acme|1|1|False|True|4.15.25|False|False|",
  "acme-workers|acme|2|1|False|True|4.15.28|True|False|Minimum availability requires 2 replicas",
);
const RHCOS = "Red Hat Enterprise Linux CoreOS 415.92.202408100433-0 (Plow)";
const NODES = listing(
  "NAME|STATUS|ROLES|AGE|VERSION|INTERNAL-IP|EXTERNAL-IP|OS-IMAGE|KERNEL-VERSION|CONTAINER-RUNTIME",
  `node-a|Ready|infra,worker|24m|v1.28.12+396c881|10.0.0.1|<none>|${RHCOS}|5.14.0-284.el9_2.x86_64 (amd64)|cri-o://1.28.9`,
  `node-b|NotReady,SchedulingDisabled|worker|2d3h|v1.28.12+396c881|10.0.0.2|<none>|${RHCOS}|5.14.0-284.el9_2.x86_64|cri-o://1.28.9`,
);
const SESSION = `$ oc get nodepool -n clusters\n${POOLS}\n\n[sre@bastion ~]$ oc get no -owide\n${NODES}\n`;

describe("tables", () => {
  test("a node's row gives its versions, roles and state", () => {
    const [a, b] = objectsIn(NODES).Node;
    expect(a).toMatchObject({ partial: "table", source: "paste.txt:2" });
    expect(Object.keys(a.metadata.labels)).toEqual([
      "node-role.kubernetes.io/infra",
      "node-role.kubernetes.io/worker",
    ]);
    expect(a.status.nodeInfo).toEqual({
      kubeletVersion: "v1.28.12+396c881",
      osImage: RHCOS,
      kernelVersion: "5.14.0-284.el9_2.x86_64",
      architecture: "amd64",
      containerRuntimeVersion: "cri-o://1.28.9",
    });
    expect(b).toMatchObject({ spec: { unschedulable: true }, status: { conditions: [{ status: "False" }] } });
  });

  test("pools and nodes join one hosted cluster, in the prompt's namespace", () => {
    const [cluster, ...others] = clustersIn(SESSION);
    expect(others).toEqual([]);
    expect(cluster).toMatchObject({ name: "acme", namespace: "clusters", role: "hosted" });
    expect(cluster.pools.map((pool) => pool.version)).toEqual(["4.15.25", "4.15.28"]);
    expect(cluster.pools[1].object.status.conditions).toContainEqual({
      type: "UpdatingVersion",
      status: "True",
    });
    expect(cluster.nodes).toHaveLength(2);
  });

  test("a management cluster's nodes stay apart from its guest's", () => {
    const masters = listing("NAME|STATUS|ROLES|AGE|VERSION", "m-0|Ready|master|9d|v1.29.1");
    const clusters = clustersIn(`${SESSION}\n$ oc get nodes\n${masters}`);
    expect(clusters.map(({ role, nodes }) => [role, nodes.length])).toEqual([
      ["management", 1],
      ["hosted", 2],
    ]);
  });

  test.each([
    ["CRLF and a byte order mark", (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`],
    ["non-breaking spaces", (text) => text.replaceAll("  ", " \u00a0")],
    ["a Slack code fence", (text) => `Look at this:\n\`\`\`${text.trim()}\`\`\`\nis the old pool wrong?`],
    ["Jira markup", (text) => `{code:java}\n${text}{code}`],
    ["mail quoting", (text) => text.replace(/^/gm, "> ")],
    ["indentation", (text) => text.replace(/^/gm, "    ")],
    ["blank lines between rows", (text) => text.replaceAll("\n", "\n\n")],
    ["colour codes", (text) => text.replaceAll("False", "\u001b[32mFalse\u001b[0m")],
    ["collapsed spaces", (text) => text.replace(/ +/g, " ")],
    ["tabs", (text) => text.replace(/ {2,}/g, "\t")],
    ["kind prefixes", (text) => text.replace(/^acme-/gm, "nodepool.hypershift.openshift.io/acme-")],
    ["indented mail quoting", (text) => text.replace(/^/gm, "  > ")],
    ["inline code marks", (text) => text.replace(/^.+$/gm, "`$&`")],
    ["tput's codes", (text) => text.replace(/^NAME.*/gm, "\u001b[1m$&\u001b(B\u001b[m")],
    ["a row in bold", (text) => text.replace(/^(acme-old|node-a).*/gm, "*$&*")],
    ["an arrow after a row", (text) => text.replace(/^(acme-old|node-a).*/gm, "$&  <--- this one")],
    ["an arrow before a row", (text) => text.replace(/^(acme-old|node-a)/gm, "--> $&")],
    ["a remark that names a state", (text) => `${text}node-b is NotReady since Monday`],
    ["a remark that begins with a name", (text) => `${text}node-a never came back`],
    ["a word that begins like a name", (text) => `${text}nodes`],
    ["a remark that quotes conditions", (text) => `The pool shows True False for both.\n${text}`],
    ["a patch", (text) => `${text}I patched it with {"metadata":{"finalizers":null}} and waited`],
    ["another table with pipes", (text) => `${text}\n| Who | When |\n|---|---|\n| ann | 9 May |`],
    ["a comment between rows", (text) => text.replace(/^node-b/m, "# the broken one\n$&")],
    ["a label and a fence before a header", (text) => text.replace(/^NAME/gm, "Output: {code}NAME")],
    ["a label before a header", (text) => text.replace(/^NAME/gm, "Output: NAME")],
    ["being pasted twice", (text) => text + text],
  ])("%s changes nothing", (_, change) => {
    expect(withoutSources(change(SESSION))).toBe(withoutSources(SESSION));
    expect(read(change(SESSION)).warnings).toEqual([]);
  });

  const NODE_HEADER = "NAME|STATUS|ROLES|AGE|VERSION|LABELS";
  const labelled = (labels) => listing(NODE_HEADER, `node-a|Ready|worker|2d|v1.28.12|${labels}`);

  test("a label far into a long row is read", () => {
    const [node] = objectsIn(labelled(`${"feature=true,".repeat(2000)}zone=east`)).Node;
    expect(node.metadata.labels.zone).toBe("east");
  });

  test.each([
    "beta.kubernetes.io/os=linux,zone=ea",
    "beta.kubernetes.io/os=linux,node-role.kubernetes.io/worker=,zone",
  ])("the last of the labels %j was cut, and is not used", (labels) => {
    expect(objectsIn(labelled(labels)).Node[0].metadata.labels).not.toHaveProperty("zone");
    expect(read(labelled(labels)).warnings).toMatchObject([{ message: expect.stringContaining("LABELS") }]);
  });

  test.each([
    [
      "Markdown",
      "| Name | Cluster | Desired nodes | Current nodes | AUTOREPAIR |\n|:--|--|--|--|--|\n| **a** | `acme` || 3 | True |",
    ],
    [
      "Markdown without outer pipes",
      "NAME | CLUSTER | DESIRED NODES | CURRENT NODES | AUTOREPAIR\na | acme | | 3 | True",
    ],
    ["Jira", "||NAME||CLUSTER||DESIRED NODES||CURRENT NODES||AUTOREPAIR||\n|*a*|{{acme}}| |3|True|"],
  ])("in %s, an empty cell keeps its place", (_, text) => {
    const [{ metadata, spec, status }] = objectsIn(text).NodePool;
    expect([metadata.name, spec.clusterName, spec.replicas, status.replicas]).toEqual([
      "a",
      "acme",
      undefined,
      3,
    ]);
  });

  test("rows cut at the terminal's width give a warning, and what is whole of them", () => {
    const width = NODES.indexOf("OS-IMAGE") + 36;
    const { roots, warnings } = read(NODES.replace(/.+/g, (line) => line.slice(0, width)));
    expect(roots[0].objects.Node[0].status.nodeInfo).toEqual({ kubeletVersion: "v1.28.12+396c881" });
    expect(warnings).toEqual([{ path: "paste.txt:1", message: expect.stringContaining("terminal's width") }]);
  });

  test("columns picked by hand are no cut, and an OS without a code name is whole", () => {
    const osImage = "Red Hat Enterprise Linux CoreOS 416.94.202407081958-0";
    const text = listing("NAME|STATUS|AGE|VERSION|OS-IMAGE", `node-a|Ready|2d|v1.29.5|${osImage}`);
    expect(read(text).warnings).toEqual([]);
    const cut = NODES.replaceAll(RHCOS, osImage).replace(/ +(KERNEL|5\.14).*/g, "");
    for (const each of [text, cut]) expect(objectsIn(each).Node[0].status.nodeInfo.osImage).toBe(osImage);
  });

  test.each(["node-c", "node-c Rea", "node"])("the stump %j of a last row is a warning", (stump) => {
    expect(read(`${NODES}\n${stump}`).warnings).toMatchObject([{ path: "paste.txt:4" }]);
  });

  test("an empty cell is found, also after a name was replaced by one of another length", () => {
    const pools = listing(
      POOL_HEADER,
      "customer-name-auto|customer-name||3|True|True|4.16.1|False|False|",
      "customer-name-new|customer-name|2||False|True||True|True|",
    );
    for (const name of ["customer-name", "x", "a-very-much-longer-name-than-before"]) {
      const [auto, fresh] = objectsIn(pools.replaceAll("customer-name", name)).NodePool;
      expect([auto.spec.replicas, auto.status.replicas, auto.status.version]).toEqual([
        undefined,
        3,
        "4.16.1",
      ]);
      expect([fresh.spec.replicas, fresh.status.replicas, fresh.status.version]).toEqual([
        2,
        undefined,
        undefined,
      ]);
    }
  });

  test("an empty cell in a table that lost its spacing is a warning, not a guess", () => {
    const { roots, warnings } = read(
      `${POOLS}\nacme-auto acme 3 True True 4.16.1 False False`.replace(/ +/g, " "),
    );
    expect(warnings).toEqual([{ path: "paste.txt:4", message: expect.stringContaining("empty cell") }]);
    expect(roots[0].coverage.NodePool).toBe("unreadable");
  });

  test("the later of two listings counts, but a narrow one does not replace a wide one", () => {
    const narrow = (version) =>
      listing("NAME|STATUS|ROLES|AGE|VERSION", `node-a|Ready|infra,worker|25m|${version}`);
    expect(objectsIn(`${NODES}\n${narrow("v1.28.12+396c881")}`).Node[0].status.nodeInfo.osImage).toBe(RHCOS);
    expect(objectsIn(`${NODES}\n${narrow("v1.29.0")}`).Node[0].status.nodeInfo.kubeletVersion).toBe(
      "v1.29.0",
    );
  });

  test("hosted clusters, cluster versions, machine config pools and pods", () => {
    const objects = objectsIn(
      [
        listing(
          "NAMESPACE|NAME|VERSION|KUBECONFIG|PROGRESS|AVAILABLE|PROGRESSING|MESSAGE",
          "clusters|acme|4.15.28|acme-admin-kubeconfig|Partial|True|False|The hosted control plane is available",
          "clusters|new|||Partial|False|False|Waiting for Kube APIServer",
        ),
        listing(
          "NAME|VERSION|AVAILABLE|PROGRESSING|SINCE|STATUS",
          "version|4.14.9|True|True|41m|Working towards 4.15.2: 106 of 863 done (12% complete)",
        ),
        listing(
          "NAME|CONFIG|UPDATED|UPDATING|DEGRADED|MACHINECOUNT|READYMACHINECOUNT|UPDATEDMACHINECOUNT|DEGRADEDMACHINECOUNT|AGE",
          "master||False|True|True|3|0|0|3|4h",
        ),
        "$ kubectl --namespace=shop get pods",
        listing(
          "NAME|READY|STATUS|RESTARTS|AGE",
          "web-1|1/1|Running|2 (5m ago)|1h",
          "web-2|0/1|Pending|0|9m",
        ),
      ].join("\n"),
    );
    expect(objects.HostedCluster.map((each) => each.status.version.history)).toEqual([
      [{ state: "Partial" }, { state: "Completed", version: "4.15.28" }],
      [{ state: "Partial" }],
    ]);
    expect(objects.ClusterVersion[0].status.desired.version).toBe("4.15.2");
    expect(objects.MachineConfigPool[0].status).toMatchObject({ machineCount: 3, degradedMachineCount: 3 });
    expect(objects.Pod.map((pod) => [pod.metadata.namespace, pod.status.phase])).toEqual([
      ["shop", "Running"],
      ["shop", "Pending"],
    ]);
  });

  const MACHINES = listing(
    "NAME|CLUSTER|NODENAME|PROVIDERID|PHASE|AGE|VERSION",
    "acme-old-57tsj-hzmt2|acme-x7k2p|node-a|aws:///us-west-2a/i-01|Running|24m|4.15.25",
    "acme-workers-7b67g-7glxv|acme-x7k2p|node-b|aws:///us-west-2a/i-02|Running|2d|4.15.28",
    "acme-workers-7b67g-t9d7f|acme-x7k2p|||Provisioning|1m|4.15.28",
  );

  test.each([
    ["the pools'", `${SESSION}$ oc get machines\n${MACHINES}`],
    ["their own", `${POOLS}\n${NODES}\n$ oc get machines -n clusters-acme\n${MACHINES}`],
  ])("Machines put nodes in their pools, given %s namespace", (_, text) => {
    const [cluster, ...others] = clustersIn(text);
    expect(others).toEqual([]);
    expect(
      cluster.pools.map(({ nodes, machines }) => [nodes.map(({ name }) => name), machines.length]),
    ).toEqual([
      [["node-a"], 1],
      [["node-b"], 2],
    ]);
  });

  test("Machines without their pools are kept, since other input may have the pools", () => {
    expect(read(MACHINES).roots[0].objects.Machine).toHaveLength(3);
  });

  test("a row that was cut short is a warning, and a redacted name is a name", () => {
    const { roots, warnings } = read(NODES.replace("node-a", "[removed]").slice(0, -80));
    expect(roots[0].objects.Node.map(({ metadata }) => metadata.name)).toEqual(["[removed]"]);
    expect(warnings).toEqual([{ path: "paste.txt:3", message: expect.stringContaining("cut or wrapped") }]);
  });

  test.each([
    "$ df -h\nFilesystem      Size  Used\ntmpfs           7.8G     0",
    "[root@bastion ~]# cat notes\npassword    hunter2",
    "oc describe node a\nConditions:\n  Ready            True    Mon",
    "ID       AUTOSCALING  REPLICAS\nworkers   No           2/2",
    "NAME   CPU(cores)   CPU%\nnode-a   100m   3%",
  ])("%j is not taken for rows of the table above", (other) => {
    expect(read(`${POOLS}\n${other}`).roots).toEqual(read(POOLS).roots);
  });

  test.each([
    ["two words far apart", "password    hunter2"],
    ["a row behind a bullet", `• ${POOLS.split("\n")[1].replace("old", "new")}`],
  ])("%s give a warning and no object", (_, line) => {
    const { roots, warnings } = read(`${POOLS}\n${line}`);
    expect(roots[0].objects).toEqual(read(POOLS).roots[0].objects);
    expect(warnings).toMatchObject([{ path: "paste.txt:4" }]);
  });

  test.each([
    [NODES, 68],
    [POOLS, 60],
    [POOLS, 100],
  ])("a table whose header was wrapped is left out whole (%#)", (text, width) => {
    const wrapped = text.replace(new RegExp(`.{${width}}(?=.)`, "g"), "$&\n");
    expect(read(wrapped)).toEqual({
      roots: [],
      warnings: [{ path: "paste.txt:1", message: expect.stringContaining("wrapped") }],
    });
  });

  test("a machine config pool's row that was cut short is a warning", () => {
    const pools = listing("NAME|CONFIG|UPDATED|UPDATING|MACHINECOUNT|AGE", "worker||True|False|120|4h");
    expect(read(pools.replace(/0 +4h.*/, ""))).toMatchObject({
      roots: [],
      warnings: [{ path: "paste.txt:2" }],
    });
  });

  test("a table that grep took the header from is a warning", () => {
    const { warnings } = read(`$ oc get nodes -o wide | grep worker\n${NODES.replace(/.*\n/, "")}`);
    expect(warnings).toEqual([{ path: "paste.txt:2", message: expect.stringContaining("no header") }]);
  });

  test("the rows of a table of another kind are not added to the table above", () => {
    const other = listing("NAME|VERSION|AVAILABLE|REPLACES", "logging|4.15.2|True|False");
    expect(withoutSources(`${POOLS}\n${other}`)).toBe(withoutSources(POOLS));
    expect(read(`${POOLS}\n${other}`).warnings).toEqual([
      {
        path: "paste.txt:4",
        message: expect.stringContaining('"NAME VERSION AVAILABLE REPLACES …" was not used'),
      },
    ]);
  });
});

describe("rpm -q", () => {
  const rpm = (version) => `atomic-openshift-node-${version}-1.git.0.abc1234.el7.x86_64`;
  const hostsIn = (text) =>
    objectsIn(text).HostPackages.map((host) => [host.metadata.name, host.packages[0].version]);

  test.each([
    ["ansible", (host, line) => `${host} | CHANGED | rc=0 >>\n${line}\n`],
    ["ansible -o", (host, line) => `${host} | SUCCESS | rc=0 | (stdout) ${line}`],
    ["pdsh", (host, line) => `${host}: ${line}`],
    ["pssh", (host, line) => `[1] 10:01:02 [SUCCESS] ${host}\n${line}`],
    ["a loop that echoes", (host, line) => `${host}\ndocker-1.13.1-63.el7.x86_64\n${line}`],
    ["a loop with rules", (host, line) => `=== ${host} ===\n${line}`],
    [
      "ssh",
      (host, line) =>
        `[me@bastion ~]$ ssh -q -o BatchMode=yes -p22 root@${host} rpm -q atomic-openshift-node\n${line}`,
    ],
    ["a prompt on each host", (host, line) => `[root@${host} ~]# rpm -qa | grep openshift\n${line}`],
  ])("from %s", (_, print) => {
    expect(hostsIn(`${print("n1.example.com", rpm("3.10.0"))}\n${print("n2", rpm("3.10.14"))}`)).toEqual([
      ["n1.example.com", "3.10.0"],
      ["n2", "3.10.14"],
    ]);
  });

  test("a loop that names no host is not blamed on the host that ran it", () => {
    const loop = "[root@master ~]# for h in $NODES; do ssh $h rpm -q atomic-openshift-node; done";
    expect(hostsIn(`${loop}\n${rpm("3.10.0")}\n${rpm("3.10.1")}`)).toEqual([
      ["unnamed host 1", "3.10.0"],
      ["unnamed host 2", "3.10.1"],
    ]);
  });

  test("a token that oc printed is not taken for a host", () => {
    const text = `$ oc whoami -t\nplanted-Token_0\n$ rpm -q atomic-openshift-node\n${rpm("3.10.0")}`;
    expect(hostsIn(text)).toEqual([["unnamed host 1", "3.10.0"]]);
  });

  test("the installer's own version is ignored, and a silent host is a warning", () => {
    const text = `n1 | SUCCESS | rc=0 >>\nopenshift-ansible-3.10.47-1.el7.noarch\n${rpm("3.10.0")}\nn2 | UNREACHABLE! => {`;
    expect(objectsIn(text).HostPackages[0].packages).toEqual([
      { name: "atomic-openshift-node", version: "3.10.0", release: "1.git.0.abc1234.el7" },
    ]);
    expect(read(text).warnings[0].message).toContain("n2 did not answer");
  });
});

describe("oc version", () => {
  const client = "oc v3.10.0+dd10d17\nkubernetes v1.10.0+aaaaaaa\nfeatures: Basic-Auth\n";
  const server = (version) =>
    `\nServer https://lb.example.com:8443\nopenshift ${version}\nkubernetes v1.10.0+b81c8f8\n`;

  test("keeps each answer of a load balancer", () => {
    expect(objectsIn(client + server("v3.10.1") + client + server("v3.10.14")).OcVersion).toMatchObject([
      { metadata: { name: "lb.example.com" }, client: "v3.10.0+dd10d17", kubernetes: "v1.10.0+b81c8f8" },
      { metadata: { name: "lb.example.com (2)" }, server: "v3.10.14" },
    ]);
  });

  test("without a server has only the client", () => {
    expect(objectsIn(client).OcVersion).toEqual([
      { source: "paste.txt:1", metadata: { name: "client" }, client: "v3.10.0+dd10d17" },
    ]);
  });
});

describe("an inventory", () => {
  const inventory = (...variables) =>
    [
      "[OSEv3:vars]",
      "oreg_auth_password=hunter2",
      ...variables,
      "[nodes]",
      "n1 ansible_ssh_pass=hunter2",
    ].join("\n");

  test("gives its three variables as strings and nothing else", () => {
    const text = inventory(
      'openshift_release="3.10"',
      "openshift_pkg_version = -3.10.0  # pinned",
      "#openshift_image_tag=v3.10.0",
    );
    expect(objectsIn(text).Inventory).toEqual([
      {
        source: "paste.txt:1",
        metadata: { name: "inventory" },
        openshift_release: "3.10",
        openshift_pkg_version: "-3.10.0",
      },
    ]);
    expect(JSON.stringify(read(text))).not.toContain("hunter2");
  });

  test("follows a reference to another version variable, and to no other", () => {
    const tag = (reference) => inventory("ocp_version=3.11.43", `openshift_image_tag=v{{ ${reference} }}`);
    expect(objectsIn(tag("ocp_version")).Inventory[0].openshift_image_tag).toBe("v3.11.43");
    expect(read(tag("oreg_auth_password"))).toEqual({
      roots: [],
      warnings: [{ path: "paste.txt:4", message: expect.stringContaining("not a plain version") }],
    });
  });

  test("says when a host overrides a version", () => {
    expect(read(`${inventory()}\nn2 openshift_pkg_version=-3.9.0`).warnings[0].message).toContain(
      "only some hosts",
    );
  });
});

test.each(["", "hello, the cluster is down", "kind: Pod\nname: a"])("%j is not recognised", (text) =>
  expect(read(text)).toBeNull(),
);

describe("fuzzed", () => {
  const options = { seed: 42881, numRuns: 300 };

  test("any cells may be empty and any name replaced", () => {
    const maybe = (...values) => fc.constantFrom("", ...values);
    const flag = maybe("True", "False");
    const row = fc.tuple(
      maybe("1", "120"),
      maybe("0", "35"),
      fc.constant("False"),
      flag,
      maybe("4.16.1"),
      flag,
      flag,
    );
    fc.assert(
      fc.property(row, fc.stringMatching(/^[a-z]{1,30}$/), (values, name) => {
        const text = table(cells(POOL_HEADER), ["customer-a", "customer", ...values, ""]);
        const [{ spec, status }] = objectsIn(text.replaceAll("customer", name)).NodePool;
        const updating = status.conditions.find(({ type }) => type === "UpdatingVersion")?.status;
        const got = [spec.replicas, status.replicas, status.version, updating].map((value) =>
          String(value ?? ""),
        );
        expect(got).toEqual([values[0], values[1], values[4], values[5]]);
      }),
      options,
    );
  });

  test("damaged text never throws, and gives a valid Capture", () => {
    const sample = `${SESSION}\nn1 | SUCCESS | rc=0 >>\norigin-node-3.10.0-1.el7\noc v3.10.0\n[OSEv3:vars]\nopenshift_release=3.10`;
    const edit = fc.tuple(
      fc.nat(sample.length),
      fc.nat(40),
      fc.oneof(fc.string(), fc.constantFrom("\n", "   ", "__proto__")),
    );
    fc.assert(
      fc.property(fc.array(edit, { maxLength: 8 }), (edits) => {
        const text = edits.reduce(
          (all, [at, cut, put]) => all.slice(0, at) + put + all.slice(at + cut),
          sample,
        );
        const { roots = [], warnings = [] } = read(text) ?? {};
        expect(captureSchema.safeParse(captureOf("paste", roots, warnings)).success).toBe(true);
      }),
      options,
    );
  });
});

test("the masters of two clusters are not read as one cluster, but one cluster may be listed twice", () => {
  const masters = (prefix) =>
    listing(
      "NAME|STATUS|ROLES|AGE|VERSION",
      ...[0, 1, 2].map((n) => `${prefix}-${n}|Ready|master|9d|v1.29.5`),
    );
  expect(read(`${masters("east")}\n${masters("west")}`)).toMatchObject({
    roots: [],
    warnings: [{ message: expect.stringContaining("more than one cluster") }],
  });
  expect(objectsIn(`${masters("east")}\n${masters("east")}`).Node).toHaveLength(3);
});

test("an inventory variable in capitals is unset, as it is for Ansible, and a warning says so", () => {
  const text = "[OSEv3:vars]\nOPENSHIFT_IMAGE_TAG=v3.10.1";
  expect(objectsIn(text).Inventory[0].openshift_image_tag).toBeUndefined();
  expect(read(text).warnings).toEqual([
    { path: "paste.txt:2", message: expect.stringContaining("only openshift_image_tag") },
  ]);
});

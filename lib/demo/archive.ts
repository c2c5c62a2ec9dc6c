import { packTar } from "modern-tar";
import { hosted, hypershiftOperator } from "./hosted";
import { numaCluster } from "./numa";
import { CAPTURED_AT, type DemoObject } from "./objects";
import { openshift3Objects, openshift3Rpms } from "./openshift-3";
import { nodeName, standalone } from "./standalone";
import { networkDeployments, ZONE } from "./workloads";

export const DEMO = {
  source: "demo.tar",
  title: "Demo fleet",
  note: "Constructed data: no real cluster is behind it. It stages five known OpenShift bugs beside healthy clusters.",
};

type File = [path: string, text: string];

function management(name: string, zones: string[]): DemoObject[] {
  return [
    hypershiftOperator,
    ...standalone(name, "4.18.4", [{ name: "worker", nodes: zones.map((zone) => ({ [ZONE]: zone })) }]),
  ];
}

function production(): DemoObject[] {
  const nodes = [0, 1, 2].map((index) => nodeName("mgmt-prod", "worker", index));
  return [
    ...management("mgmt-prod", ["us-east-1a", "us-east-1b", "us-east-1c"]),
    ...hosted({
      name: "payments",
      version: "4.17.15",
      configuration: { image: { registrySources: { blockedRegistries: ["untrusted.example"] } } },
      pools: [{ name: "workers", version: "4.17.15", runs: ["4.17.15", "4.17.15", "4.17.15"] }],
    }),
    ...hosted({
      name: "checkout",
      version: "4.18.4",
      pools: [
        { name: "workers", version: "4.18.4", runs: ["4.18.4", "4.18.4", "4.18.4"] },
        { name: "batch", version: "4.18.1", runs: ["4.18.4", "4.18.4"] },
      ],
    }),
    ...hosted({
      name: "search",
      version: "4.18.4",
      configuration: { proxy: { httpsProxy: "http://proxy.example:3128" } },
      pools: [
        { name: "workers", version: "4.18.1", target: "4.18.4", runs: ["4.18.4", "4.18.1", "4.18.1"] },
        { name: "index", version: "4.17.9", runs: ["4.17.9", "4.17.9"] },
      ],
    }),
    ...["payments", "checkout", "search"].flatMap((name) =>
      networkDeployments({ namespace: `clusters-${name}`, nodes }),
    ),
  ];
}

function development(): DemoObject[] {
  return [
    ...management("mgmt-dev", ["us-east-1a", "us-east-1a"]),
    ...hosted({
      name: "sandbox",
      version: "4.17.9",
      availability: "SingleReplica",
      pools: [{ name: "workers", version: "4.17.9", runs: ["4.17.9"] }],
    }),
    ...networkDeployments({
      namespace: "clusters-sandbox",
      nodes: [nodeName("mgmt-dev", "worker", 0)],
      stuck: true,
    }),
  ];
}

/** Laid out as `oc adm inspect` does it. JSON is also YAML. */
function inspectTree(root: string, objects: DemoObject[]): File[] {
  const files = objects.map((object): File => {
    const { namespace, name } = object.metadata;
    const group = object.apiVersion.includes("/") ? object.apiVersion.split("/")[0] : "core";
    const plural = `${object.kind.toLowerCase().replace(/y$/, "ie")}s`;
    return [
      `${root}/${namespace ? `namespaces/${namespace}` : "cluster-scoped-resources"}/${group}/${plural}/${name}.yaml`,
      JSON.stringify(object),
    ];
  });
  return [[`${root}/timestamp`, `${CAPTURED_AT.replace("T", " ").replace("Z", ".0 +0000 UTC")}\n`], ...files];
}

/** A tar of the demo fleet, which is read like any upload. */
export async function demoArchive(): Promise<ReadableStream<Uint8Array>> {
  const files: File[] = [
    ...inspectTree("mgmt-prod", production()),
    ...inspectTree("mgmt-dev", development()),
    ...inspectTree("edge-ran", numaCluster("edge-ran")),
    [
      "legacy/nodes-and-pods.json",
      JSON.stringify({ apiVersion: "v1", kind: "List", items: openshift3Objects }),
    ],
    ["legacy/rpm.txt", openshift3Rpms],
  ];
  const entries = files.map(([name, text]) => {
    const body = new TextEncoder().encode(text);
    return { header: { name, size: body.length }, body };
  });
  return new Blob([new Uint8Array(await packTar(entries))]).stream();
}

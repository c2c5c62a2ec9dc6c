import { fnv1a } from "@/lib/mcs-hash/fnv";
import {
  condition,
  demoId,
  type DemoObject,
  type Labels,
  node,
  nodeInfo,
  object,
  type Release,
  role,
  versionStatus,
} from "./objects";

const MCO = "machineconfiguration.openshift.io";

interface PoolPlan {
  name: string;
  labels?: Labels;
  /** Each node's own labels. */
  nodes: Labels[];
}

export function nodeName(cluster: string, pool: string, index: number): string {
  return `${pool}-${index}.${cluster}.example`;
}

function settledPool(cluster: string, version: Release, { name, labels, nodes }: PoolPlan): DemoObject[] {
  const rendered = `rendered-${name}-${fnv1a(cluster + name)}`;
  const state = {
    [`${MCO}/currentConfig`]: rendered,
    [`${MCO}/desiredConfig`]: rendered,
    [`${MCO}/state`]: "Done",
  };
  const counts = {
    machineCount: nodes.length,
    readyMachineCount: nodes.length,
    updatedMachineCount: nodes.length,
  };
  return [
    object(`${MCO}/v1`, "MachineConfig", rendered, {
      metadata: { annotations: { [`${MCO}/release-image-version`]: version } },
    }),
    object(`${MCO}/v1`, "MachineConfigPool", name, {
      metadata: { labels: { [`pools.operator.${MCO}/${name}`]: "", ...labels } },
      spec: { nodeSelector: { matchLabels: role(name) }, configuration: { name: rendered } },
      status: {
        ...counts,
        configuration: { name: rendered },
        conditions: [
          condition("Updated", "True"),
          condition("Updating", "False"),
          condition("Degraded", "False"),
        ],
      },
    }),
    ...nodes.map((own, index) =>
      node(nodeName(cluster, name, index), { ...role(name), ...own }, nodeInfo(version), state),
    ),
  ];
}

/** A healthy OpenShift 4 cluster with three masters and these other pools. */
export function standalone(name: string, version: Release, pools: PoolPlan[]): DemoObject[] {
  return [
    object("config.openshift.io/v1", "ClusterVersion", "version", {
      spec: { clusterID: demoId(name) },
      status: versionStatus(version),
    }),
    object("config.openshift.io/v1", "Infrastructure", "cluster", {
      status: { apiServerURL: `https://api.${name}.example:6443` },
    }),
    ...[{ name: "master", nodes: [{}, {}, {}] }, ...pools].flatMap((pool) =>
      settledPool(name, version, pool),
    ),
  ];
}

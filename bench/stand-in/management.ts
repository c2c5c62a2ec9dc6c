// A management cluster's own objects.
import { CHANGED, condition, hex, nodeInfo, object, times, uuid, versionStatus } from "./parts";
import { type Management, WORKERS, ZONES } from "./plan";

const VERSION = "4.18.20";
const MACHINE_CONFIG = "machineconfiguration.openshift.io";

const renderedConfig = (cluster: Management, role: string) =>
  `rendered-${role}-${hex(cluster.name + role, 32)}`;

/** Worker `index` is in zone `index % 3`. */
export const nodeName = (cluster: Management, role: string, index: number) =>
  `${cluster.name}-${role}-${index}`;

function node(cluster: Management, role: string, index: number) {
  const name = nodeName(cluster, role, index);
  const labels = {
    [`node-role.kubernetes.io/${role}`]: "",
    "kubernetes.io/hostname": name,
    "kubernetes.io/os": "linux",
    "topology.kubernetes.io/zone": ZONES[index % ZONES.length],
  };
  const annotations = {
    [`${MACHINE_CONFIG}/currentConfig`]: renderedConfig(cluster, role),
    [`${MACHINE_CONFIG}/desiredConfig`]: renderedConfig(cluster, role),
    [`${MACHINE_CONFIG}/state`]: "Done",
  };
  const taints = role === "master" ? [{ key: "node-role.kubernetes.io/master", effect: "NoSchedule" }] : [];
  const conditions = [{ ...condition("Ready", "True", "KubeletReady"), lastHeartbeatTime: CHANGED }];
  const body = { spec: { taints }, status: { conditions, nodeInfo: nodeInfo(VERSION) } };
  return object(cluster.name, "Node", { name, labels, annotations }, body);
}

function pool(cluster: Management, role: string, count: number) {
  const configuration = { name: renderedConfig(cluster, role) };
  const spec = { configuration, nodeSelector: { matchLabels: { [`node-role.kubernetes.io/${role}`]: "" } } };
  const status = {
    configuration,
    machineCount: count,
    readyMachineCount: count,
    updatedMachineCount: count,
    degradedMachineCount: 0,
    conditions: [condition("Updated"), condition("Updating", "False"), condition("Degraded", "False")],
  };
  const labels = { [`${MACHINE_CONFIG}/mco-built-in`]: "" };
  return object(cluster.name, "MachineConfigPool", { name: role, labels }, { spec, status });
}

function machineConfig(cluster: Management, role: string) {
  const annotations = { [`${MACHINE_CONFIG}/release-image-version`]: VERSION };
  const spec = { kernelType: "default", config: { ignition: { version: "3.4.0" } } };
  return object(
    cluster.name,
    "MachineConfig",
    { name: renderedConfig(cluster, role), annotations },
    { spec },
  );
}

/** Both pools carry the label that its one node group selects. */
function numaObjects(cluster: Management) {
  const machineConfigPoolSelector = { matchLabels: { [`${MACHINE_CONFIG}/mco-built-in`]: "" } };
  const spec = { nodeGroups: [{ machineConfigPoolSelector }] };
  const policy = { machineConfigPoolSelector, kubeletConfig: { topologyManagerPolicy: "single-numa-node" } };
  return [
    object(cluster.name, "NUMAResourcesOperator", { name: "numaresourcesoperator" }, { spec }),
    object(cluster.name, "KubeletConfig", { name: "numa" }, { spec: policy }),
  ];
}

export function managementObjects(cluster: Management) {
  const { name, operator } = cluster;
  const infrastructure = {
    infrastructureName: `${name}-${hex(name, 5)}`,
    apiServerURL: `https://api.${name}.example.invalid:6443`,
    controlPlaneTopology: "HighlyAvailable",
  };
  const version = { spec: { clusterID: uuid(name) }, status: versionStatus(VERSION) };
  const data = { "server-version": operator.commits[0].padEnd(40, "0") };
  return [
    object(name, "Namespace", { name: "hypershift" }),
    object(name, "ClusterVersion", { name: "version" }, version),
    object(name, "Infrastructure", { name: "cluster" }, { status: infrastructure }),
    object(name, "ConfigMap", { namespace: "hypershift", name: "supported-versions" }, { data }),
    ...Object.entries({ master: 3, worker: WORKERS }).flatMap(([role, count]) => [
      pool(cluster, role, count),
      machineConfig(cluster, role),
      ...times(count, (index) => node(cluster, role, index)),
    ]),
    ...(cluster.fault ? numaObjects(cluster) : []),
  ];
}

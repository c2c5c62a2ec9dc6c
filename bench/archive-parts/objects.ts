// Constructed objects and text with the bulk, and roughly the compressibility, of a real cluster's.
import { createHash } from "node:crypto";
import { node, object } from "../../test/builders";

let serial = 0;
const hex = (length) => createHash("sha256").update(String(serial++)).digest("hex").slice(0, length);
export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

const TIME = "2025-03-01T11:00:00Z";
const image = () => `quay.io/openshift-release-dev/ocp-v4.0-art-dev@sha256:${hex(64)}`;
const conditions = (...types) => types.map((type) => ({ lastTransitionTime: TIME, status: "True", type }));

function metadata(fields) {
  const fieldsV1 = Object.fromEntries(
    times(fields, (index) => [`f:field${index}`, { ".": {}, "f:name": {}, "f:value": {} }]),
  );
  return {
    annotations: {
      "k8s.ovn.org/pod-networks": `{"mac":"${hex(12)}","routes":[${'{"dest":"10.128.0.0/14"},'.repeat(24)}]}`,
    },
    creationTimestamp: TIME,
    labels: { app: "operand", component: "server", "pod-template-hash": hex(10) },
    managedFields: [
      { fieldsType: "FieldsV1", fieldsV1, manager: "operator", operation: "Update", time: TIME },
    ],
    resourceVersion: String(serial),
    uid: hex(32),
  };
}

function podSpec() {
  const container = (index) => ({
    args: times(10, (flag) => `--flag-${flag}=/etc/kubernetes/static-pod-resources/${flag}`),
    env: times(8, (variable) => ({ name: `VARIABLE_${variable}`, value: hex(8) })),
    image: image(),
    name: `container-${index}`,
    resources: { requests: { cpu: "10m", memory: "50Mi" } },
    volumeMounts: times(6, (mount) => ({ mountPath: `/var/run/${mount}`, name: `volume-${mount}` })),
  });
  return {
    containers: times(2, container),
    nodeSelector: { "kubernetes.io/os": "linux" },
    tolerations: times(4, (index) => ({
      effect: "NoSchedule",
      key: `node.kubernetes.io/taint-${index}`,
      operator: "Exists",
    })),
    volumes: times(6, (index) => ({
      configMap: { defaultMode: 420, name: `config-${index}` },
      name: `volume-${index}`,
    })),
  };
}

export const pod = (name) =>
  object("Pod", name, {
    metadata: {
      ...metadata(110),
      ownerReferences: [{ controller: true, kind: "DaemonSet", name: "operand", uid: hex(32) }],
    },
    spec: { ...podSpec(), nodeName: "worker-0" },
    status: {
      conditions: conditions(
        "PodReadyToStartContainers",
        "Initialized",
        "Ready",
        "ContainersReady",
        "PodScheduled",
      ),
      containerStatuses: times(2, (index) => ({
        containerID: `cri-o://${hex(64)}`,
        imageID: image(),
        name: `container-${index}`,
        ready: true,
      })),
      phase: "Running",
    },
  });

export const workload = (kind, name) =>
  object(kind, name, {
    metadata: metadata(100),
    spec: {
      replicas: 1,
      selector: { matchLabels: { app: "operand" } },
      template: { metadata: { labels: { app: "operand" } }, spec: podSpec() },
    },
    status: { availableReplicas: 1, readyReplicas: 1, replicas: 1, updatedReplicas: 1 },
  });

export const worker = (name) =>
  node(
    name,
    { "node-role.kubernetes.io/worker": "" },
    {
      metadata: metadata(100),
      status: {
        conditions: conditions("Ready"),
        images: times(50, () => ({ names: [image()], sizeBytes: 400_000_000 })),
        nodeInfo: {
          kubeletVersion: "v1.31.1",
          osImage: "Red Hat Enterprise Linux CoreOS 418.94.202410211804-0",
        },
      },
    },
  );

/** About `bytes` of lines that differ as a log's do. */
export function logText(bytes) {
  const line = (index) =>
    `2025-03-01T11:${String(index % 60).padStart(2, "0")}:07.${hex(9)}Z I0301 controller.go:${index % 900}] "Finished syncing" controller="operand" key="openshift-operand/${hex(14)}" err=null`;
  return `${times(Math.ceil(bytes / 150), line).join("\n")}\n`;
}

export const configMap = (name) =>
  object("ConfigMap", name, { metadata: metadata(4), data: { config: logText(14_000) } });
export const secret = (name) =>
  object("Secret", name, { metadata: metadata(20), data: { token: btoa("1024 bytes long") } });

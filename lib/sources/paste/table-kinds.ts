// Turns a row of `oc get` back into the fields that its columns were printed from.
import type { Kind } from "@/lib/capture/kinds";
import type { Condition, Labels } from "@/lib/kube/types";
import { ANNOTATION, LABEL } from "@/lib/kube/well-known";
import { minutesOf } from "./ages";
import type { Cells } from "./cells";

interface Fields {
  labels?: Labels;
  annotations?: Labels;
  spec?: object;
  status?: object;
  data?: object;
}

export interface TableKind {
  kind: Kind;
  /** The columns that, together, no other kind's table has. */
  signature: string[];
  /** The columns that are never empty. */
  required: string[];
  /** The columns after which `oc` always prints another, in its order. */
  neverLast?: string[];
  namespaced: boolean;
  /** It shows too little of each object for the kind to count as collected. */
  isSummary?: boolean;
  fields(row: Cells): Fields;
}

function count(cell: string | undefined): number | undefined {
  return cell === undefined ? undefined : Number(cell);
}

function conditionsIn(row: Cells, typeByColumn: Record<string, string>): Condition[] {
  return Object.entries(typeByColumn).flatMap(([column, type]) =>
    row.has(column) ? [{ type, status: row.get(column) }] : [],
  );
}

function amended(conditions: Condition[], type: string | undefined, more: Partial<Condition>): Condition[] {
  return conditions.map((condition) => (condition.type === type ? { ...condition, ...more } : condition));
}

export const RELEASE = /\d{1,3}\.\d{1,3}\.\d(?:[\w.-]{0,80}\w)?/;
const TARGET = new RegExp(`(?:Working towards|Unable to apply) (${RELEASE.source})`);

/** The release that the message of a ClusterVersion's Progressing condition names. */
export function targetIn(message: string): string | undefined {
  return TARGET.exec(message)?.[1];
}

/** The VERSION column is the last completed update. A later one that is under way shows only as its state. */
export function historyOf(completed: string | undefined, updating: boolean, target?: string): object[] {
  return [
    ...(updating ? [{ state: "Partial", version: target }] : []),
    ...(completed ? [{ state: "Completed", version: completed }] : []),
  ];
}

function nodeLabels(row: Cells): Labels {
  const roles = row.get("ROLES")?.split(",") ?? [];
  const shown = row.get("LABELS")?.split(",") ?? [];
  return Object.fromEntries([
    ...roles.map((role) => [`node-role.kubernetes.io/${role}`, ""]),
    ...shown.map((label) => label.split("=")).map(([key, value = ""]) => [key, value]),
    ...(row.has("NODEPOOL") ? [[LABEL.nodePool, row.get("NODEPOOL")]] : []),
  ]);
}

function node(row: Cells): Fields {
  const [readiness, scheduling] = row.get("STATUS")?.split(",") ?? [];
  const [, kernelVersion, architecture] = /^(\S+)(?: \((\w+)\))?/.exec(row.get("KERNEL-VERSION") ?? "") ?? [];
  const ready = readiness === "Ready" ? "True" : readiness === "NotReady" ? "False" : "Unknown";
  const osImage = row.get("OS-IMAGE");
  return {
    labels: { ...nodeLabels(row), ...(osImage?.startsWith("Windows") ? { [LABEL.os]: "windows" } : {}) },
    spec: scheduling === "SchedulingDisabled" ? { unschedulable: true } : undefined,
    status: {
      conditions: [{ type: "Ready", status: ready }],
      nodeInfo: {
        kubeletVersion: row.get("VERSION"),
        osImage,
        kernelVersion,
        architecture,
        containerRuntimeVersion: row.get("CONTAINER-RUNTIME"),
      },
    },
  };
}

function nodePool(row: Cells): Fields {
  const conditions = conditionsIn(row, {
    AUTOSCALING: "AutoscalingEnabled",
    UPDATINGVERSION: "UpdatingVersion",
    UPDATINGCONFIG: "UpdatingConfig",
  });
  return {
    spec: {
      clusterName: row.get("CLUSTER"),
      replicas: count(row.get("DESIRED NODES") ?? row.get("DESIRED")),
    },
    status: {
      version: row.get("VERSION"),
      replicas: count(row.get("CURRENT NODES") ?? row.get("CURRENT")),
      conditions: [
        ...conditions,
        ...(row.has("MESSAGE") ? [{ type: "Ready", message: row.get("MESSAGE") }] : []),
      ],
    },
  };
}

function machine(row: Cells): Fields {
  const nodeName = row.get("NODENAME") ?? row.get("NODE NAME");
  return {
    annotations: { [ANNOTATION.nodePool]: row.get("NODEPOOL") ?? "" },
    spec: { version: row.get("VERSION"), clusterName: row.get("CLUSTER") },
    status: {
      phase: row.get("PHASE"),
      nodeRef: nodeName ? { name: nodeName } : undefined,
      nodeInfo: row.has("OS-IMAGE") ? { osImage: row.get("OS-IMAGE") } : undefined,
    },
  };
}

function hostedCluster(row: Cells): Fields {
  const conditions = conditionsIn(row, { AVAILABLE: "Available", PROGRESSING: "Progressing" });
  const controlPlane = historyOf(row.get("CP VERSION"), row.get("CP PROGRESS") === "Partial");
  return {
    status: {
      version: { history: historyOf(row.get("VERSION"), row.get("PROGRESS") === "Partial") },
      controlPlaneVersion: controlPlane.length > 0 ? { history: controlPlane } : undefined,
      conditions: amended(conditions, "Available", { message: row.get("MESSAGE") }),
    },
  };
}

function clusterVersion(row: Cells): Fields {
  const conditions = conditionsIn(row, { AVAILABLE: "Available", PROGRESSING: "Progressing" });
  const updating = row.get("PROGRESSING") === "True";
  const target = targetIn(row.get("STATUS") ?? "");
  return {
    status: {
      desired: { version: updating ? target : row.get("VERSION") },
      history: historyOf(row.get("VERSION"), updating, target),
      conditions: amended(conditions, "Progressing", {
        message: row.get("STATUS"),
        ageMinutes: minutesOf(row.get("SINCE")),
      }),
    },
  };
}

/** SINCE is the age of Available. MESSAGE is that of the gravest condition that is not as it should be. */
function clusterOperator(row: Cells): Fields {
  const conditions = conditionsIn(row, {
    AVAILABLE: "Available",
    PROGRESSING: "Progressing",
    DEGRADED: "Degraded",
  });
  const gravest =
    row.get("AVAILABLE") === "False"
      ? "Available"
      : row.get("DEGRADED") === "True"
        ? "Degraded"
        : "Progressing";
  const aged = amended(conditions, "Available", { ageMinutes: minutesOf(row.get("SINCE")) });
  return {
    status: {
      versions: row.has("VERSION") ? [{ name: "operator", version: row.get("VERSION") }] : [],
      conditions: amended(aged, gravest, { message: row.get("MESSAGE") }),
    },
  };
}

function machineConfigPool(row: Cells): Fields {
  return {
    status: {
      configuration: { name: row.get("CONFIG") },
      machineCount: count(row.get("MACHINECOUNT")),
      readyMachineCount: count(row.get("READYMACHINECOUNT")),
      updatedMachineCount: count(row.get("UPDATEDMACHINECOUNT")),
      degradedMachineCount: count(row.get("DEGRADEDMACHINECOUNT")),
      conditions: conditionsIn(row, { UPDATED: "Updated", UPDATING: "Updating", DEGRADED: "Degraded" }),
    },
  };
}

/** Any other STATUS is a container's reason, which says nothing certain about the phase. */
const POD_PHASES = new Map([
  ["Pending", "Pending"],
  ["Running", "Running"],
  ["Completed", "Succeeded"],
]);

const WAITING = /^(Init:)?(\w+BackOff|ErrImage\w+|InvalidImageName|CreateContainer\w+|ContainerCreating)$/;

function pod(row: Cells): Fields {
  const state = row.get("STATUS") ?? "";
  const [, init, reason] = WAITING.exec(state) ?? [];
  // The row does not say which container waits.
  const waiting = reason ? [{ name: "", state: { waiting: { reason } } }] : undefined;
  return {
    spec: { nodeName: row.get("NODE") },
    status: { phase: POD_PHASES.get(state), [init ? "initContainerStatuses" : "containerStatuses"]: waiting },
  };
}

function podImage(row: Cells): Fields {
  return {
    spec: { containers: [{ name: "", image: row.get("IMAGE") }] },
    status: { containerStatuses: [{ name: "", imageID: row.get("PULLED") }] },
  };
}

function disruptionBudget(row: Cells): Fields {
  const bound = (cell = "N/A"): string | number | undefined =>
    cell === "N/A" ? undefined : cell.endsWith("%") ? cell : Number(cell);
  return {
    spec: {
      minAvailable: bound(row.get("MIN AVAILABLE")),
      maxUnavailable: bound(row.get("MAX UNAVAILABLE")),
    },
    status: { disruptionsAllowed: count(row.get("ALLOWED DISRUPTIONS")) },
  };
}

function tokenSecret(row: Cells): Fields {
  const expires = row.get("EXPIRES");
  return {
    annotations: expires ? { [ANNOTATION.tokenExpiration]: expires } : undefined,
    data: { "hc-configuration-hash": btoa(row.get("HC-CONFIGURATION-HASH") ?? "") },
  };
}

const SUMMARY = { required: [], namespaced: true, isSummary: true };

export const TABLE_KINDS: TableKind[] = [
  {
    kind: "Node",
    signature: ["STATUS", "AGE", "VERSION"],
    required: ["STATUS", "AGE", "KERNEL-VERSION", "CONTAINER-RUNTIME"],
    neverLast: ["INTERNAL-IP", "EXTERNAL-IP", "OS-IMAGE", "KERNEL-VERSION"],
    namespaced: false,
    fields: node,
  },
  {
    kind: "NodePool",
    signature: ["VERSION", "UPDATINGVERSION"],
    required: [],
    namespaced: true,
    fields: nodePool,
  },
  {
    kind: "NodePool",
    signature: ["CLUSTER", "AUTOREPAIR"],
    neverLast: ["AUTOREPAIR", "VERSION", "UPDATING"],
    required: [],
    namespaced: true,
    fields: nodePool,
  },
  {
    kind: "HostedCluster",
    signature: ["KUBECONFIG", "PROGRESS"],
    neverLast: ["PROGRESS", "AVAILABLE"],
    required: [],
    namespaced: true,
    fields: hostedCluster,
  },
  {
    kind: "Machine",
    signature: ["CLUSTER", "NODENAME", "PHASE"],
    required: ["AGE"],
    namespaced: true,
    fields: machine,
  },
  {
    kind: "Machine",
    signature: ["CLUSTER", "NODE NAME", "PHASE"],
    required: ["AGE"],
    namespaced: true,
    fields: machine,
  },
  {
    kind: "ClusterVersion",
    signature: ["VERSION", "PROGRESSING", "SINCE", "STATUS"],
    required: ["PROGRESSING"],
    namespaced: false,
    fields: clusterVersion,
  },
  {
    kind: "ClusterOperator",
    signature: ["VERSION", "AVAILABLE", "PROGRESSING", "DEGRADED", "SINCE"],
    required: [],
    namespaced: false,
    fields: clusterOperator,
  },
  {
    kind: "MachineConfigPool",
    signature: ["CONFIG", "UPDATED", "UPDATING"],
    neverLast: ["UPDATING", "MACHINECOUNT", "READYMACHINECOUNT", "UPDATEDMACHINECOUNT"],
    required: ["AGE"],
    namespaced: false,
    fields: machineConfigPool,
  },
  {
    kind: "Pod",
    signature: ["READY", "STATUS", "RESTARTS"],
    neverLast: ["IP"],
    required: ["STATUS", "RESTARTS"],
    namespaced: true,
    fields: pod,
  },
  { kind: "PodDisruptionBudget", signature: ["ALLOWED DISRUPTIONS"], ...SUMMARY, fields: disruptionBudget },
  // The rest have the columns of the commands that findings print.
  { kind: "Machine", signature: ["NODEPOOL", "NODENAME", "OS-IMAGE"], ...SUMMARY, fields: machine },
  { kind: "Pod", signature: ["IMAGE", "PULLED"], ...SUMMARY, fields: podImage },
  { kind: "Secret", signature: ["HC-CONFIGURATION-HASH"], ...SUMMARY, fields: tokenSecret },
  {
    kind: "ConfigMap",
    signature: ["CONFIGURATION-HASH"],
    ...SUMMARY,
    fields: (row) => ({ data: { "configuration-hash": row.get("CONFIGURATION-HASH") } }),
  },
];

import type { Evidence, Severity } from "@/lib/cluster/check";
import type { Cluster, ClusterNode } from "@/lib/cluster/cluster";
import { counted, duration, listed, utc } from "@/lib/cluster/wording";
import { conditionOf, minutesBetween, newestTime } from "@/lib/kube/conditions";
import type { Condition } from "@/lib/kube/types";
import { ANNOTATION } from "@/lib/kube/well-known";
import { annotationOf } from "../node-os";

export const STALL_MINUTES = 60;

/** What holds an update up. */
export interface Blockage {
  severity: Severity;
  suspected?: boolean;
  /** The kind of blockage, in words that hold for any pool. */
  trait: string;
  /** Follows the pool's name in a sentence. */
  says: string;
  nodes: ClusterNode[];
  evidence: Evidence[];
  remedy: string;
  /** Looks at this cause more closely, in the cluster itself. */
  command?: string;
}

export interface Update {
  phase: "settled" | "rolling" | "paused" | "stuck";
  /** No node is between two configurations, so each can be held to its release. */
  nodesAreSettled: boolean;
  /** Set when stuck, and on a paused pool that holds an update back. */
  blockage?: Blockage;
  /** The pool is rolling, and the input has no times that would show whether it still moves. */
  progressIsUnknown?: boolean;
}

export const SETTLED: Update = { phase: "settled", nodesAreSettled: true };

export function stuck(blockage: Blockage): Update {
  return { phase: "stuck", nodesAreSettled: false, blockage };
}

export function conditionEvidence(
  owner: string,
  condition: Condition | undefined,
  source: string,
): Evidence[] {
  if (!condition) return [];
  const { type, status, reason, message, lastTransitionTime: time } = condition;
  const since = time && !Number.isNaN(Date.parse(time)) ? ` since ${utc(time)}` : "";
  const head = `${status || "no status"}${reason ? ` (${reason})` : ""}${since}`;
  return [
    { label: `${owner} condition ${type}`, value: message ? `${head}\n${message.trim()}` : head, source },
  ];
}

export function isDegraded(node: ClusterNode): boolean {
  return ["Degraded", "Unreconcilable"].includes(annotationOf(node, ANNOTATION.machineConfigState) ?? "");
}

/** The machine config daemon has been told to change this node, and has not finished. */
export function isInFlight(node: ClusterNode): boolean {
  const differs = (current: string, desired: string): boolean =>
    annotationOf(node, desired) !== undefined && annotationOf(node, current) !== annotationOf(node, desired);
  return (
    differs(ANNOTATION.currentConfig, ANNOTATION.desiredConfig) ||
    differs(ANNOTATION.currentImage, ANNOTATION.desiredImage)
  );
}

export function isDown({ node }: ClusterNode): boolean {
  return ["False", "Unknown"].includes(conditionOf(node, "Ready")?.status ?? "");
}

/** A node of which the input has only the name. */
export function namedNode(name: string, pool: string | null, source: string): ClusterNode {
  return { name, pool, info: {}, source, matchingPools: [] };
}

export function namesOf(nodes: ClusterNode[]): string {
  return nodes.length > 2 ? counted(nodes.length, "node") : listed(nodes.map((node) => node.name));
}

const MOST_NODES_IN_EVIDENCE = 5;

/** What the machine config daemon says on each node. The subjects name every node; the evidence shows a few. */
export function daemonEvidence(nodes: ClusterNode[]): Evidence[] {
  const keys = ["machineConfigState", "currentConfig", "desiredConfig", "machineConfigReason"] as const;
  return nodes.slice(0, MOST_NODES_IN_EVIDENCE).flatMap((node) => {
    const lines = keys.flatMap((key) => {
      const value = annotationOf(node, ANNOTATION[key]);
      return value ? `${ANNOTATION[key].split("/")[1]}: ${value}` : [];
    });
    const source = node.node?.source ?? node.source;
    return lines.length > 0
      ? { label: `Node ${node.name} annotations`, value: lines.join("\n"), source }
      : [];
  });
}

export function readinessEvidence(nodes: ClusterNode[]): Evidence[] {
  return nodes
    .filter(isDown)
    .slice(0, MOST_NODES_IN_EVIDENCE)
    .flatMap(({ name, node, source }) =>
      conditionEvidence(`Node ${name}`, conditionOf(node, "Ready"), node?.source ?? source),
    );
}

/** When a node last moved in a way that an update causes: it joined, was cordoned, or came back from a reboot. */
export function movesOf({ node, machine }: ClusterNode): (string | undefined)[] {
  const cordon = node?.spec?.taints?.find(({ key }) => key === "node.kubernetes.io/unschedulable");
  return [
    machine?.metadata.creationTimestamp,
    machine?.metadata.deletionTimestamp,
    node?.metadata.creationTimestamp,
    conditionOf(node, "Ready")?.lastTransitionTime,
    cordon?.timeAdded,
  ];
}

export interface Stall {
  /** "3 hours". */
  length: string;
  evidence: Evidence;
}

/** Null while the newest of these times is recent. */
export function stallSince(times: (string | undefined)[], cluster: Cluster, source: string): Stall | null {
  const last = newestTime(times);
  const minutes = minutesBetween(last, cluster.capturedAt);
  if (last === null || minutes === null || minutes < STALL_MINUTES) return null;
  const value = `${utc(last)}, ${duration(minutes)} before the capture`;
  return { length: duration(minutes), evidence: { label: "Last sign of progress", value, source } };
}

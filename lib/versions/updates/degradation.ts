// What the machine config daemon reports of nodes, wherever the input shows it: on the Node, on its pool or in a log.
import type { Kept } from "@/lib/capture/kinds";
import { type Ownership, ownershipOfDrift, ownershipOfMissing } from "@/lib/configs/owners";
import { isNodesCopy } from "@/lib/configs/sources";
import { type Evidence, traitOf } from "@/lib/cluster/check";
import type { Cluster, ClusterNode, MachineConfigPool } from "@/lib/cluster/cluster";
import { groupBy } from "@/lib/cluster/group-by";
import { listed, utc } from "@/lib/cluster/wording";
import { conditionOf, isTrue, minutesBetween } from "@/lib/kube/conditions";
import { ANNOTATION } from "@/lib/kube/well-known";
import { renderedConfig } from "../declared";
import { annotationOf } from "../node-os";
import { drainAdvice } from "./advice";
import { type Blockage, daemonEvidence, isDegraded, namedNode, namesOf, STALL_MINUTES } from "./update";

type Problem = "os-image" | "missing-config" | "drift" | "pull" | "drain" | "other";

export interface Complaint {
  problem: Problem;
  /** A pasted log may not say whose it is. */
  node?: ClusterNode;
  /** The pool's name, as far as the node or the config gives it away. */
  pool: string | null;
  reason?: string;
  /** The rendered MachineConfig that is missing, or that the disk differs from. */
  config?: string;
  /** The file that differs. */
  path?: string;
  logged?: Kept<"MachineConfigMessage">;
}

/** The first that matches counts, since the daemon reports a wrong OS image as an on-disk state too. */
const PATTERNS: [Problem, RegExp][] = [
  ["os-image", /expected target osImageURL/],
  ["missing-config", /rendered-[^"\s]{1,253}\\*"? not found|missing MachineConfig/],
  ["drift", /(content|mode) mismatch for file|unexpected on-disk state/],
  ["pull", /podman pull|Error: initializing source/],
  ["drain", /failed to drain/],
];

const WORDS: Record<Problem, { says: string; remedy?: string }> = {
  "os-image": {
    says: "booted another OS image than the configured one",
    remedy:
      "Waiting will not help. Read the machine-config-daemon's log on the node to learn why it did not boot the configured image. Then rebase the node onto that image, or replace it.",
  },
  "missing-config": {
    says: "cannot find the rendered MachineConfig in use",
    remedy:
      "Waiting will not help. After an install this means that the bootstrap and the cluster rendered different configurations: add the node's /etc/mcs-machine-config-content.json to this snapshot to see where it differs from the pool's rendered MachineConfig, and remove the difference.",
  },
  drift: {
    says: "found a file that differs from the rendered MachineConfig",
    remedy:
      "Find out what changed the file, and restore its content and mode; a change that should stay belongs in a MachineConfig. Creating /run/machine-config-daemon-force on the node makes the daemon write its files again, and reboots it.",
  },
  pull: {
    says: "cannot pull an image of the update",
    remedy:
      "Check the node's way to the registry: DNS, proxy, mirrors and the pull secret. The daemon retries by itself.",
  },
  drain: { says: "cannot be drained" },
  other: { says: "failed to apply the configuration" },
};

export const FIX_WHAT_IS_REPORTED =
  "Fix the cause that the pool or its nodes report; the machine-config operator retries by itself. Do not edit the nodes' currentConfig annotations, which hides the fault without mending it.";

const poolOfConfig = (config = ""): string | null => /^rendered-(.+)-[0-9a-f]{32}$/.exec(config)?.[1] ?? null;

function complaintOf(node: ClusterNode, reason: string): Complaint {
  return {
    problem: PATTERNS.find(([, pattern]) => pattern.test(reason))?.[0] ?? "other",
    node,
    pool: node.pool ?? poolOfConfig(annotationOf(node, ANNOTATION.desiredConfig)),
    reason,
    config: /rendered-[\w.-]+/.exec(reason)?.[0],
    path: /mismatch for file:? [\\"]{0,4}(\/[^\s"\\;:]+)/.exec(reason)?.[1],
  };
}

/** The pool's condition repeats its nodes' reasons: `Node a is reporting: "…", Node b is reporting: "…"`. */
function relayedBy(pool: MachineConfigPool, nodes: Map<string, ClusterNode>): Complaint[] {
  const condition = conditionOf(pool.object, "NodeDegraded");
  const parts =
    condition?.status === "True" ? (condition.message ?? "").split(/Node (\S+) is reporting: /) : [];
  return parts.flatMap((name, index) => {
    if (index % 2 === 0) return [];
    const node = nodes.get(name) ?? namedNode(name, pool.name, pool.object.source);
    // A Node that shows its own state is the better witness.
    if (annotationOf(node, ANNOTATION.machineConfigState)) return [];
    return { ...complaintOf(node, parts[index + 1] ?? ""), pool: pool.name };
  });
}

const isWell = (pool: Kept<"MachineConfigPool"> | undefined): boolean =>
  conditionOf(pool, "Degraded")?.status === "False";

/** A pasted line may not say which pool it is about. If just one is degraded, it is that one. */
function soleDegradedPool({ objects }: Cluster): string | null {
  const [only, ...others] = objects.MachineConfigPool.filter((pool) => isTrue(pool, "Degraded"));
  return only && others.length === 0 ? only.metadata.name : null;
}

/** A log also tells of what has been mended since. */
function loggedIn(cluster: Cluster, nodes: Map<string, ClusterNode>): Complaint[] {
  const pools = new Map(cluster.objects.MachineConfigPool.map((pool) => [pool.metadata.name, pool]));
  const allAreWell = pools.size > 0 && [...pools.values()].every(isWell);
  const likeliest = soleDegradedPool(cluster);
  return cluster.objects.MachineConfigMessage.flatMap((logged) => {
    const { problem, config, path, lastAt, source } = logged;
    if (problem === "eviction-refused") return [];
    const node = logged.node ? (nodes.get(logged.node) ?? namedNode(logged.node, null, source)) : undefined;
    const pool = node?.pool ?? poolOfConfig(config) ?? likeliest;
    const state = node && annotationOf(node, ANNOTATION.machineConfigState);
    const poolIsWell = pool ? isWell(pools.get(pool)) : allAreWell;
    const found = renderedConfig(cluster, config);
    const isOver =
      (minutesBetween(lastAt, cluster.capturedAt) ?? 0) >= STALL_MINUTES ||
      (state ? !isDegraded(node) : poolIsWell) ||
      (problem === "missing-config" && found !== undefined && !isNodesCopy(found));
    return isOver ? [] : { problem, node, pool, config, path, logged };
  });
}

function gather(cluster: Cluster): Map<string | null, Complaint[]> {
  const nodes = new Map(cluster.nodes.map((node) => [node.name, node]));
  const stated = [
    ...cluster.nodes
      .filter(isDegraded)
      .map((node) => complaintOf(node, annotationOf(node, ANNOTATION.machineConfigReason) ?? "")),
    ...cluster.pools.flatMap((pool) => (pool.kind === "MachineConfigPool" ? relayedBy(pool, nodes) : [])),
  ];
  const logged = loggedIn(cluster, nodes);
  // A log speaks only where no object gives a known cause.
  const explained = stated.filter(({ problem }) => problem !== "other");
  const spokenFor = new Set(
    explained.flatMap(({ node, pool, problem }) => [node?.name, `${pool} ${problem}`]),
  );
  const news = logged.filter(({ node, pool, problem }) => !spokenFor.has(node?.name ?? `${pool} ${problem}`));
  const inLogs = new Set(news.map(({ node }) => node?.name));
  const likeliest = soleDegradedPool(cluster);
  return groupBy(
    [...stated.filter(({ node }) => !inLogs.has(node?.name)), ...news],
    ({ pool, node }) => pool ?? (node?.node?.partial ? likeliest : null),
  );
}

const gathered = new WeakMap<Cluster, Map<string | null, Complaint[]>>();

/** By the name of a pool, which need not have been collected. */
export function complaintsByPool(cluster: Cluster): Map<string | null, Complaint[]> {
  const known = gathered.get(cluster) ?? gather(cluster);
  gathered.set(cluster, known);
  return known;
}

function nodesOf(complaints: Complaint[]): ClusterNode[] {
  return [...new Map(complaints.flatMap(({ node }) => (node ? [[node.name, node] as const] : []))).values()];
}

function logEvidence({ problem, logged }: Complaint): Evidence[] {
  if (!logged) return [];
  const { node, config, path, lastAt, source } = logged;
  const lines = [
    WORDS[problem].says,
    config && `config: ${config}`,
    path && `file: ${path}`,
    lastAt && !Number.isNaN(Date.parse(lastAt)) && `last logged: ${utc(lastAt)}`,
  ];
  return [{ label: `Log of ${node ?? "a node"}`, value: lines.filter(Boolean).join("\n"), source }];
}

/** The files at fault, each with the MachineConfig that owns it if the input tells. */
function ownershipsOf(complaints: Complaint[], cluster: Cluster): Ownership[] {
  const distinct = new Map(complaints.map((each) => [each.path ?? each.config, each]));
  return [...distinct.values()].flatMap(({ problem, node, pool, config, path }) => {
    const current = node && annotationOf(node, ANNOTATION.currentConfig);
    if (path)
      return ownershipOfDrift(
        cluster,
        config ??
          current ??
          cluster.objects.MachineConfigPool.find(({ metadata }) => metadata.name === pool)?.status
            ?.configuration?.name ??
          "",
        path,
      );
    return (problem === "missing-config" && config && ownershipOfMissing(cluster, config)) || [];
  });
}

/** `says` is a sentence of its own here: "w-1 cannot be drained". */
export function degradationOf(complaints: Complaint[], cluster: Cluster): Blockage | undefined {
  const groups = [...groupBy(complaints, ({ problem }) => problem).values()].sort(
    (a, b) => Number(a[0].problem === "other") - Number(b[0].problem === "other") || b.length - a.length,
  );
  if (groups.length === 0) return undefined;
  const owned = groups.map((alike) => ownershipsOf(alike, cluster));
  const clauses = groups.map((alike, index) => {
    const files = owned[index]?.map(({ says }) => says) ?? [];
    const which = files.length > 0 ? ` (${listed(files, 1)})` : "";
    return `${namesOf(nodesOf(alike)) || "a node"} ${WORDS[alike[0].problem].says}${which}`;
  });
  const drains = complaints.filter(({ problem }) => problem === "drain");
  const reasons = drains.map(({ reason = "" }) => reason);
  const drain = drains.length > 0 ? drainAdvice(nodesOf(drains), cluster, reasons) : undefined;
  const remedies = groups.map(([{ problem }]) =>
    problem === "drain" ? drain?.remedy : WORDS[problem].remedy,
  );
  const nodes = nodesOf(complaints);
  return {
    severity: "critical",
    trait: `a node ${traitOf(groups.map(([{ problem }]) => WORDS[problem].says))}`,
    says: clauses.join("; "),
    nodes,
    evidence: [
      ...daemonEvidence(nodes),
      ...complaints.flatMap(logEvidence).slice(0, 5),
      ...owned
        .flat()
        .flatMap(({ evidence }) => evidence)
        .slice(0, 5),
    ],
    command: drain?.command,
    remedy: remedies.filter(Boolean).join(" ") || FIX_WHAT_IS_REPORTED,
  };
}

/** Nothing but a log says so, and a log does not show that it still holds. */
export function isOnlyLogged(complaints: Complaint[]): boolean {
  return complaints.every(({ logged, node }) => logged && !(node && isDegraded(node)));
}

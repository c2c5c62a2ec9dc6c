// Finds the topology manager policy that each selected node runs under.
import type { Kept } from "@/lib/capture/kinds";
import { type ClusterNode, isCollected } from "@/lib/fleet/cluster";
import { isTrue } from "@/lib/kube/conditions";
import { matchesSelector, requirementsOf } from "@/lib/kube/selector";
import type { LabelSelector } from "@/lib/kube/types";
import { LABEL } from "@/lib/kube/well-known";
import { isHeldByPause, type NumaPool, type NumaSetup, selectedPools } from "./node-groups";

export type Topology = Kept<"NodeResourceTopology">;

/** The scheduler's NUMA filter lets every pod through under any other policy. */
export const EFFECTIVE_POLICY = "single-numa-node";

export interface Policy {
  name: string;
  /** The object and field that say so. */
  from: string;
  source: string;
  /** Nothing sets one, so the kubelet's default is taken to apply. */
  assumed?: boolean;
}

export interface NodePolicy {
  /** Absent when Nodes were not collected, and the pool's configuration stands for them. */
  node?: ClusterNode;
  policy?: Policy;
  /** "changing": the right policy is being rolled out. */
  verdict: "effective" | "ineffective" | "changing" | "unknown";
}

/** How the deprecated `topologyPolicies` begin. */
const OLD_NAMES = [
  ["SingleNUMANode", EFFECTIVE_POLICY],
  ["Restricted", "restricted"],
  ["BestEffort", "best-effort"],
  ["None", "none"],
] as const;

export function attributeOf(topology: Topology | undefined, name: string): string | undefined {
  return topology?.attributes?.find((attribute) => attribute.name === name)?.value || undefined;
}

export function reportedPolicy(topology: Topology | undefined): Policy | undefined {
  const attribute = attributeOf(topology, "topologyManagerPolicy");
  const name =
    attribute ?? OLD_NAMES.find(([prefix]) => topology?.topologyPolicies?.[0]?.startsWith(prefix))?.[1];
  if (!topology || !name) return undefined;
  const field = attribute ? "topologyManagerPolicy" : "topologyPolicies";
  return { name, from: `NodeResourceTopology ${topology.metadata.name} ${field}`, source: topology.source };
}

/** The machine-config operator takes an empty selector to match nothing. */
function targets(selector: LabelSelector | undefined, pool: Kept): boolean {
  return requirementsOf(selector ?? {}).length > 0 && matchesSelector(selector, pool.metadata.labels);
}

function fromKubeletConfig({ cluster }: NumaSetup, pool: Kept<"MachineConfigPool">): Policy | undefined {
  // Of several for one pool, the youngest is applied.
  const config = cluster.objects.KubeletConfig.filter(
    ({ spec }) => spec?.kubeletConfig?.topologyManagerPolicy && targets(spec.machineConfigPoolSelector, pool),
  )
    .sort((a, b) => (a.metadata.creationTimestamp ?? "").localeCompare(b.metadata.creationTimestamp ?? ""))
    .at(-1);
  const name = config?.spec?.kubeletConfig?.topologyManagerPolicy;
  if (!name) return undefined;
  return { name, from: `KubeletConfig ${config.metadata.name} topologyManagerPolicy`, source: config.source };
}

function fromProfile({ cluster }: NumaSetup, pool: Kept<"MachineConfigPool">): Policy | undefined {
  const profile = cluster.objects.PerformanceProfile.find(({ spec }) =>
    spec?.machineConfigPoolSelector
      ? targets({ matchLabels: spec.machineConfigPoolSelector }, pool)
      : matchesSelector(pool.spec?.nodeSelector, spec?.nodeSelector),
  );
  if (!profile) return undefined;
  const stated = profile.spec?.numa?.topologyPolicy;
  const from = `PerformanceProfile ${profile.metadata.name} spec.numa.topologyPolicy${stated ? "" : " (its default)"}`;
  return { name: stated ?? "best-effort", from, source: profile.source };
}

function fromConfigMap({ cluster }: NumaSetup, pool: string): Policy | undefined {
  const config = cluster.objects.ConfigMap.find(
    ({ metadata, data }) => metadata.labels?.[LABEL.nodePool] === pool && data?.topologyManagerPolicy,
  );
  const name = config?.data?.topologyManagerPolicy;
  if (!name) return undefined;
  return { name, from: `ConfigMap ${config.metadata.name} topologyManagerPolicy`, source: config.source };
}

function configuredPolicy(setup: NumaSetup, { name, machineConfigPool: pool }: NumaPool): Policy | undefined {
  if (!pool) return fromConfigMap(setup, name);
  if (pool.partial) return undefined;
  // A custom pool inherits the workers' configuration.
  const parent =
    name === "master" ? undefined : setup.pools.find((each) => each.name === "worker")?.machineConfigPool;
  const configured =
    fromKubeletConfig(setup, pool) ??
    fromProfile(setup, pool) ??
    (parent && fromKubeletConfig(setup, parent));
  if (configured || !isCollected(setup.cluster, "KubeletConfig")) return configured;
  return {
    name: "none",
    from: `No KubeletConfig sets one for ${name}, so the default`,
    source: pool.source,
    assumed: true,
  };
}

function verdictOf(
  policy: Policy | undefined,
  configured: Policy | undefined,
  pool: NumaPool,
): NodePolicy["verdict"] {
  if (!policy) return "unknown";
  if (policy.name === EFFECTIVE_POLICY) return "effective";
  const updating = isTrue(pool.object, "Updating") || isTrue(pool.object, "UpdatingConfig");
  return configured?.name === EFFECTIVE_POLICY && updating && !isHeldByPause(pool)
    ? "changing"
    : "ineffective";
}

export function topologiesByNode(setup: Pick<NumaSetup, "cluster">): Map<string, Topology> {
  return new Map(
    setup.cluster.objects.NodeResourceTopology.map((topology) => [topology.metadata.name, topology]),
  );
}

/** For each selected pool, its nodes' policies. A node that two pools reach is listed once, under its own if it can be. */
export function policiesOf(setup: NumaSetup): Map<NumaPool, NodePolicy[]> {
  const topologies = topologiesByNode(setup);
  const configured = new Map(setup.pools.map((pool) => [pool, configuredPolicy(setup, pool)]));
  const byName = new Map(setup.pools.map((pool) => [pool.name, pool]));
  const selected = selectedPools(setup);
  const listedUnder = new Map<ClusterNode, NumaPool>();
  for (const pool of selected) {
    for (const node of pool.nodes)
      if (!listedUnder.has(node) || node.pool === pool.name) listedUnder.set(node, pool);
  }

  function policyOf(pool: NumaPool, node?: ClusterNode): NodePolicy {
    const managing = byName.get(node?.pool ?? "") ?? pool;
    const policy = reportedPolicy(topologies.get(node?.name ?? "")) ?? configured.get(managing);
    return { node, policy, verdict: verdictOf(policy, configured.get(managing), managing) };
  }

  return new Map(
    selected.map((pool) => [
      pool,
      pool.nodes.length === 0 && !setup.nodesAreKnown
        ? [policyOf(pool)]
        : pool.nodes.filter((node) => listedUnder.get(node) === pool).map((node) => policyOf(pool, node)),
    ]),
  );
}

// What the NUMA screen draws for one cluster: node groups, their pools, and those pools' nodes.
import type { Cluster } from "@/lib/fleet/cluster";
import { parseQuantity } from "@/lib/kube/quantity";
import { matchedLabels, stateOf } from "./explain";
import {
  allowsSeveralPools,
  describeSelector,
  isHeldByPause,
  isReconciliationPaused,
  type NumaSetup,
  numaSetupOf,
  selectedPools,
  selectsSeveral,
} from "./node-groups";
import { overlapsOf } from "./overlaps";
import {
  attributeOf,
  type NodePolicy,
  policiesOf,
  reportedPolicy,
  topologiesByNode,
  type Topology,
} from "./policy";
import { problemsOf } from "./validation";

export interface GroupView {
  index: number;
  poolName: string | null;
  selector: string | null;
  /** Null when what was collected cannot tell. */
  pools: string[] | null;
  severalPools: boolean;
  /** Why the operator refuses it, in sentences. */
  problems: string[];
}

export interface PoolView {
  kind: "MachineConfigPool" | "NodePool";
  name: string;
  /** Its labels that made a group select it. */
  matchedLabels: string[];
  heldByPause: boolean;
  /** Where its exporter runs. Null when Nodes were not collected. */
  nodes: string[] | null;
}

/** In cores or bytes. */
export interface ResourceView {
  name: string;
  available: number;
  allocatable: number;
}

export interface ZoneView {
  name: string;
  resources: ResourceView[];
}

export interface NodeView {
  name: string;
  /** The selected pools that reach it. */
  pools: string[];
  overlap: boolean;
  policy: string | null;
  policyFrom: string | null;
  /** "unselected": it has a topology, but no group is known to reach it. */
  verdict: NodePolicy["verdict"] | "unselected";
  scope: string | null;
  /** Null without a NodeResourceTopology. */
  zones: ZoneView[] | null;
}

export interface OperatorView {
  name: string;
  state: { type: string; reason: string; message: string } | null;
  allowsSeveralPools: boolean;
  reconciliationPaused: boolean;
}

export interface NumaView {
  /** Null when only topologies were collected. */
  operator: OperatorView | null;
  schedulerName: string | null;
  groups: GroupView[];
  pools: PoolView[];
  unselectedPools: string[];
  nodes: NodeView[];
}

function zonesOf(topology: Topology): ZoneView[] {
  return (topology.zones ?? []).map(({ name, resources = [] }) => ({
    name,
    resources: resources.flatMap((resource) => {
      const [available, allocatable] = [
        parseQuantity(resource.available),
        parseQuantity(resource.allocatable),
      ];
      return available === null || allocatable === null
        ? []
        : [{ name: resource.name, available, allocatable }];
    }),
  }));
}

function nodesOf(cluster: Cluster, setup: NumaSetup | undefined): NodeView[] {
  const topologies = topologiesByNode({ cluster });
  const policies = new Map(
    [...(setup ? policiesOf(setup).values() : [])]
      .flat()
      .flatMap((each) => (each.node ? [[each.node.name, each]] : [])),
  );
  const overlapping = new Set(
    (setup ? overlapsOf(setup) : []).flatMap(({ nodes }) => nodes.map(({ name }) => name)),
  );
  const reach = (setup ? selectedPools(setup) : []).map(({ name, nodes }) => ({
    pool: name,
    nodes: new Set(nodes.map((node) => node.name)),
  }));
  return [...new Set([...policies.keys(), ...topologies.keys()])].map((name) => {
    const topology = topologies.get(name);
    const policy = policies.get(name)?.policy ?? reportedPolicy(topology);
    return {
      name,
      pools: reach.filter(({ nodes }) => nodes.has(name)).map(({ pool }) => pool),
      overlap: overlapping.has(name),
      policy: policy?.name ?? null,
      policyFrom: policy?.from ?? null,
      verdict: policies.get(name)?.verdict ?? "unselected",
      scope: attributeOf(topology, "topologyManagerScope") ?? null,
      zones: topology ? zonesOf(topology) : null,
    };
  });
}

function mappingOf(setup: NumaSetup): Omit<NumaView, "nodes" | "schedulerName"> {
  const { operator, groups } = setup;
  const problems = problemsOf(setup);
  const selected = selectedPools(setup);
  return {
    operator: {
      name: operator.metadata.name,
      state: stateOf(operator) ?? null,
      allowsSeveralPools: allowsSeveralPools(operator),
      reconciliationPaused: isReconciliationPaused(operator),
    },
    groups: groups.map((group) => ({
      index: group.index,
      poolName: group.spec.poolName ?? null,
      selector: describeSelector(group.spec),
      pools: group.pools?.map(({ name }) => name) ?? null,
      severalPools: selectsSeveral(group),
      problems: problems
        .filter((problem) => problem.groups.includes(group))
        .map(({ groups: those, text }) => `${those.length === 1 ? "It" : `${those.length} groups`} ${text}.`),
    })),
    pools: selected.map((pool) => ({
      kind: pool.kind,
      name: pool.name,
      matchedLabels: [
        ...new Set(
          groups
            .filter((group) => group.pools?.includes(pool))
            .flatMap((group) => matchedLabels(group, pool)),
        ),
      ],
      heldByPause: isHeldByPause(pool),
      nodes: pool.nodes.length > 0 || setup.nodesAreKnown ? pool.nodes.map(({ name }) => name) : null,
    })),
    unselectedPools: setup.pools.filter((pool) => !selected.includes(pool)).map(({ name }) => name),
  };
}

/** Null when there is neither an operator object nor a topology. */
export function numaView(cluster: Cluster): NumaView | null {
  const setup = numaSetupOf(cluster);
  if (!setup && cluster.objects.NodeResourceTopology.length === 0) return null;
  return {
    ...(setup ? mappingOf(setup) : { operator: null, groups: [], pools: [], unselectedPools: [] }),
    schedulerName: cluster.objects.NUMAResourcesScheduler[0]?.status?.schedulerName ?? null,
    nodes: nodesOf(cluster, setup),
  };
}

import { condition, type DemoObject, object, role } from "./objects";
import { nodeName, standalone } from "./standalone";

const POOLS = ["worker-du", "worker-cu"];

function topology(node: string, busyCpus: number): DemoObject {
  const zone = (name: string, busy: number): object => ({
    name,
    type: "Node",
    resources: [
      { name: "cpu", capacity: "32", allocatable: "30", available: String(30 - busy) },
      { name: "memory", capacity: "128Gi", allocatable: "96Gi", available: `${96 - 2 * busy}Gi` },
      { name: "hugepages-1Gi", capacity: "32Gi", allocatable: "32Gi", available: `${32 - busy}Gi` },
    ],
  });
  return object("topology.node.k8s.io/v1alpha2", "NodeResourceTopology", node, {
    attributes: [
      { name: "topologyManagerPolicy", value: "single-numa-node" },
      { name: "topologyManagerScope", value: "container" },
    ],
    zones: [zone("node-0", busyCpus), zone("node-1", 4)],
  });
}

/** OCPBUGS-42523: one node group selects two pools through a label that both carry, and the operator says Available. */
export function numaCluster(name: string): DemoObject[] {
  const shared = { "numa-aware": "true" };
  const pools = POOLS.map((pool) => ({
    name: pool,
    labels: shared,
    nodes: [role("worker"), role("worker")],
  }));
  return [
    ...standalone(name, "4.17.15", [{ name: "worker", nodes: [{}] }, ...pools]),
    object("nodetopology.openshift.io/v1", "NUMAResourcesOperator", "numaresourcesoperator", {
      spec: { nodeGroups: [{ machineConfigPoolSelector: { matchLabels: shared } }] },
      status: {
        machineconfigpools: POOLS.map((pool) => ({ name: pool })),
        conditions: [condition("Available", "True"), condition("Degraded", "False")],
      },
    }),
    ...POOLS.flatMap((pool, position) =>
      [0, 1].map((index) => topology(nodeName(name, pool, index), 26 - 8 * index - 6 * position)),
    ),
  ];
}

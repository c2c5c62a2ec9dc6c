import type { ClusterNode } from "@/lib/fleet/cluster";
import { type NumaPool, type NumaSetup, selectedPools } from "./node-groups";

export interface Overlap {
  pools: [NumaPool, NumaPool];
  nodes: ClusterNode[];
}

/** Pairs of pools, of different groups, whose exporters land on the same nodes. */
export function overlapsOf(setup: NumaSetup): Overlap[] {
  const pools = selectedPools(setup).sort((a, b) => (a.name < b.name ? -1 : 1));
  const ofOneGroup = (a: NumaPool, b: NumaPool): boolean =>
    setup.groups.some((group) => group.pools?.includes(a) && group.pools.includes(b));
  return pools.flatMap((first, index) => {
    const reached = new Set(first.nodes);
    return pools.slice(index + 1).flatMap((second): Overlap[] => {
      const nodes = second.nodes.filter((node) => reached.has(node));
      return nodes.length > 0 && !ofOneGroup(first, second) ? [{ pools: [first, second], nodes }] : [];
    });
  });
}

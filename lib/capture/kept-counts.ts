import type { Capture } from "./capture";
import { KIND_NAMES, type Kind } from "./kinds";

export interface KeptCount {
  kind: Kind;
  count: number;
}

/** How many objects of each kind a Capture holds, the most first. */
export function keptCounts({ roots }: Capture): KeptCount[] {
  return KIND_NAMES.map((kind) => ({
    kind,
    count: roots.reduce((sum, root) => sum + (root.objects[kind]?.length ?? 0), 0),
  }))
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.count - a.count);
}

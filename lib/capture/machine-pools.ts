// A Machine's row in a table does not show its NodePool, but its name begins with the pool's.
import { ANNOTATION } from "@/lib/kube/well-known";
import type { Root, Warning } from "./capture";
import type { Kept } from "./kinds";

interface Named {
  name: string;
  namespace?: string;
}

type Pool = Named & { cluster: string | undefined };

/** `nodePool` is `<namespace>/<name>`, as in the annotation. */
type Finder = (machine: Named) => { namespace?: string; nodePool: string } | undefined;

/** Machines live in the control plane's namespace, which is the pool's followed by its cluster's name. */
function place(machine: Named, pool: Pool): ReturnType<Finder> {
  if (!machine.namespace && !pool.namespace) return { nodePool: `/${pool.name}` };
  const suffix = `-${pool.cluster?.replaceAll(".", "-")}`;
  const implied = machine.namespace?.endsWith(suffix)
    ? machine.namespace.slice(0, -suffix.length)
    : undefined;
  const namespace = machine.namespace ? implied : pool.namespace;
  if (!namespace || (pool.namespace ?? namespace) !== namespace) return undefined;
  return { namespace: namespace + suffix, nodePool: `${namespace}/${pool.name}` };
}

export function poolFinder(pools: Pool[]): Finder {
  const byName = new Map<string, Pool[]>();
  for (const pool of pools) if (!byName.get(pool.name)?.push(pool)) byName.set(pool.name, [pool]);
  return (machine) => {
    const words = machine.name.split("-");
    const longestFirst = words.map((_, cut) =>
      (byName.get(words.slice(0, -cut - 1).join("-")) ?? []).flatMap((pool) => place(machine, pool) ?? []),
    );
    const places = longestFirst.find((each) => each.length > 0) ?? [];
    // One pool may be listed twice, with and without its namespace. Two clusters' pools of one name decide nothing.
    const [known, ...others] = places.filter(({ namespace }) => namespace);
    return others.every(({ namespace }) => namespace === known?.namespace) ? (known ?? places[0]) : undefined;
  };
}

const lacksPool = ({ partial, metadata }: Kept): boolean =>
  partial === "table" && !metadata.annotations?.[ANNOTATION.nodePool];

/** Gives pasted Machines the pools that other input has. Those that still have none are left out, with a warning. */
export function placeMachines(given: Root[]): { roots: Root[]; warnings: Warning[] } {
  const warnings: Warning[] = [];
  if (!given.some(({ objects }) => objects.Machine?.some(lacksPool))) return { roots: given, warnings };
  const pools = given.flatMap(({ objects }) => objects.NodePool ?? []);
  const find = poolFinder(pools.map(({ metadata, spec }) => ({ ...metadata, cluster: spec?.clusterName })));
  const roots = given.map((root): Root => {
    const { Machine: listed, ...others } = root.objects;
    if (!listed?.some(lacksPool)) return root;
    const all = listed.map((machine) => {
      const found = lacksPool(machine) && find(machine.metadata);
      if (!found) return machine;
      const annotations = { [ANNOTATION.nodePool]: found.nodePool };
      return { ...machine, metadata: { ...machine.metadata, namespace: found.namespace, annotations } };
    });
    const [strays, Machine] = [all.filter(lacksPool), all.filter((machine) => !lacksPool(machine))];
    const objects = Machine.length > 0 ? { ...others, Machine } : others;
    if (!strays[0]) return { ...root, objects };
    const message = `${strays.length} of the Machines were left out, because their NodePool is not known. Paste \`oc get machines -A\` together with \`oc get nodepools -A\`.`;
    warnings.push({ path: strays[0].source, message });
    return { ...root, objects, coverage: { ...root.coverage, Machine: "unreadable" } };
  });
  return { roots, warnings };
}

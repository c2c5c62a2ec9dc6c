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

const suffixOf = ({ cluster }: Pool): string => `-${cluster?.replaceAll(".", "-")}`;

/** Machines live in the control plane's namespace, which is the pool's followed by its cluster's name. */
function place(machine: Named, pool: Pool): ReturnType<Finder> {
  if (!machine.namespace && !pool.namespace) return { nodePool: `/${pool.name}` };
  const suffix = suffixOf(pool);
  const implied = machine.namespace?.endsWith(suffix)
    ? machine.namespace.slice(0, -suffix.length)
    : undefined;
  const namespace = machine.namespace ? implied : pool.namespace;
  if (!namespace || (pool.namespace ?? namespace) !== namespace) return undefined;
  return { namespace: namespace + suffix, nodePool: `${namespace}/${pool.name}` };
}

/** Where a name's dashes are. No name is longer than this, and trying each dash costs its length. */
function dashesIn(name: string): number[] {
  return [...name.slice(0, 253).matchAll(/-/g)].map(({ index }) => index);
}

/**
 * A fleet has many pools of one name, so each is filed under what a Machine can tell of it: its whole namespace,
 * or how that ends. For a Machine without one, two pools of a name say as much as all.
 */
function fileByNamespace(pools: Pool[]): Map<string, Pool[]> {
  const filed = new Map<string, Pool[]>();
  for (const pool of pools) {
    const { name, namespace = "" } = pool;
    for (const key of [`${name}/${namespace}${suffixOf(pool)}`, `${name}/${namespace ? "" : "?"}`]) {
      const held = filed.get(key) ?? [];
      const isNew = held.every((each) => each.namespace !== pool.namespace || each.cluster !== pool.cluster);
      if (held.length < 2 && isNew) filed.set(key, [...held, pool]);
    }
  }
  return filed;
}

export function poolFinder(pools: Pool[]): Finder {
  const filed = fileByNamespace(pools);
  const names = new Set(pools.map(({ name }) => name));
  return (machine) => {
    const { name, namespace } = machine;
    const keys = namespace ? [namespace, ...dashesIn(namespace).map((at) => namespace.slice(at))] : ["", "?"];
    const longestFirst = dashesIn(name)
      .map((at) => name.slice(0, at))
      .filter((start) => names.has(start))
      .reverse()
      .map((start) =>
        keys
          .flatMap((key) => filed.get(`${start}/${key}`) ?? [])
          .flatMap((pool) => place(machine, pool) ?? []),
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

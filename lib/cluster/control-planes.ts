// Divides a management cluster's objects among its hosted clusters.
import type { Kept, Kind, Objects } from "@/lib/capture/kinds";
import { eachObject, ObjectSet } from "@/lib/capture/object-set";
import { ANNOTATION } from "@/lib/kube/well-known";

export interface HostedName {
  name: string;
  namespace: string | null;
}

export interface HostedObjects extends HostedName {
  controlPlaneNamespace: string | null;
  objects: Objects;
  /** Its cluster id by an earlier pull, when this one could not list the HostedClusters. */
  knownId?: string;
}

function controlPlaneNamespaceOf({ namespace, name }: HostedName): string | null {
  return namespace === null ? null : `${namespace}-${name.replaceAll(".", "-")}`;
}

/** The hosted cluster that an object gives away, even when its HostedCluster was not collected. */
function hostedNameIn(kind: Kind, object: Kept): HostedName | undefined {
  const { name, namespace = null, annotations } = object.metadata;
  if (kind === "HostedCluster") return { name, namespace };
  if (kind === "NodePool") return { name: (object as Kept<"NodePool">).spec?.clusterName ?? name, namespace };
  if (kind === "HostedControlPlane") {
    const suffix = `-${name.replaceAll(".", "-")}`;
    return namespace?.endsWith(suffix) ? { name, namespace: namespace.slice(0, -suffix.length) } : undefined;
  }
  const [poolNamespace, pool] = annotations?.[ANNOTATION.nodePool]?.split("/") ?? [];
  if (kind !== "Machine" || !pool || !namespace?.startsWith(`${poolNamespace}-`)) return undefined;
  return { name: namespace.slice(`${poolNamespace}-`.length), namespace: poolNamespace ?? null };
}

export function splitControlPlanes(all: Partial<Objects>): { own: Objects; hosted: HostedObjects[] } {
  const named = [...eachObject(all)].flatMap(([kind, object]) => hostedNameIn(kind, object) ?? []);
  const namespaced = named.filter((each) => each.namespace !== null);

  // A table pasted without namespaces speaks of the one hosted cluster of that name, if there is just one.
  function keyOf(hosted: HostedName): string {
    const own = controlPlaneNamespaceOf(hosted);
    if (own !== null) return own;
    const [only, ...others] = new Set(
      namespaced.filter((each) => each.name === hosted.name).map(controlPlaneNamespaceOf),
    );
    return only && others.length === 0 ? only : `/${hosted.name}`;
  }

  const planes = new Map<string, HostedName & { set: ObjectSet }>();
  for (const hosted of [...namespaced, ...named.filter((each) => each.namespace === null)]) {
    if (!planes.has(keyOf(hosted))) planes.set(keyOf(hosted), { ...hosted, set: new ObjectSet() });
  }

  // A Machine pasted without a namespace is known only by its pool's name.
  const byPool = new Map(
    all.NodePool?.map((pool) => [`/${pool.metadata.name}`, hostedNameIn("NodePool", pool)]),
  );

  const own = new ObjectSet();
  for (const [kind, object] of eachObject(all)) {
    const hosted =
      hostedNameIn(kind, object) ?? byPool.get(object.metadata.annotations?.[ANNOTATION.nodePool] ?? "");
    const plane = planes.get(hosted ? keyOf(hosted) : (object.metadata.namespace ?? ""));
    // Given its namespace, a table's row and the whole object count as copies of one another.
    const implied = kind === "Machine" && plane ? controlPlaneNamespaceOf(plane) : plane?.namespace;
    const namespace = object.metadata.namespace ?? implied ?? undefined;
    (plane?.set ?? own).add(
      kind,
      namespace === object.metadata.namespace
        ? object
        : { ...object, metadata: { ...object.metadata, namespace } },
    );
  }

  const hosted = [...planes.values()].map(({ name, namespace, set }) => ({
    name,
    namespace,
    controlPlaneNamespace: controlPlaneNamespaceOf({ name, namespace }),
    objects: set.all(),
  }));
  return { own: own.all(), hosted };
}

export function hostedClusterIdOf({ HostedCluster, HostedControlPlane }: Objects): string | null {
  return HostedCluster[0]?.spec?.clusterID || HostedControlPlane[0]?.spec?.clusterID || null;
}

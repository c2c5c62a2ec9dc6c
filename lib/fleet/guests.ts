// Tells a hosted cluster's own objects from its management cluster's, and finds whose they are.
import type { Root } from "@/lib/capture/capture";
import { KIND_NAMES, type Kept, type Kind, type Objects } from "@/lib/capture/kinds";
import { eachObject, ObjectSet } from "@/lib/capture/object-set";
import { ANNOTATION, LABEL } from "@/lib/kube/well-known";
import { type ApiServer, clusterIdsOf, uidsOf } from "./api-servers";
import { hostedClusterIdOf, type HostedObjects, splitControlPlanes } from "./control-planes";

/** Kinds that a guest has too, and whose objects do not say which side they are from. */
const EITHER_SIDE: Kind[] = [
  "Infrastructure",
  "ClusterOperator",
  "NUMAResourcesOperator",
  "NUMAResourcesScheduler",
  "NodeResourceTopology",
];

function theOnly<T>(items: T[]): T | undefined {
  return items.length === 1 ? items[0] : undefined;
}

/** Finds hosted clusters by whatever a guest's objects say about them. */
export class HostedIndex {
  readonly #byClue = new Map<string, HostedObjects[]>();

  constructor(readonly all: HostedObjects[]) {
    for (const hosted of all) {
      const { Machine, NodePool } = hosted.objects;
      const clues = [
        `id ${hostedClusterIdOf(hosted.objects)}`,
        `namespace ${hosted.controlPlaneNamespace}`,
        ...NodePool.map((pool) => `pool ${pool.metadata.name}`),
        ...Machine.flatMap(({ status }) => [`node ${status?.nodeRef?.name}`, `uid ${status?.nodeRef?.uid}`]),
      ];
      for (const clue of new Set(clues)) {
        const holders = this.#byClue.get(clue);
        if (holders) holders.push(hosted);
        else this.#byClue.set(clue, [hosted]);
      }
    }
  }

  /** The hosted cluster that the clue points to, unless it points to several. */
  find(
    clue: "id" | "namespace" | "pool" | "node" | "uid",
    value: string | undefined,
  ): HostedObjects | undefined {
    return value ? theOnly(this.#byClue.get(`${clue} ${value}`) ?? []) : undefined;
  }
}

function ownerOfNode(node: Kept<"Node">, index: HostedIndex): HostedObjects | undefined {
  const { name, labels, annotations } = node.metadata;
  const namespace = annotations?.[ANNOTATION.capiClusterNamespace];
  const known = index.find("namespace", namespace) ?? index.find("node", name);
  if (known) return known;
  const byPool = index.find("pool", labels?.[LABEL.nodePool]);
  // A management cluster can be hosted too, and its pools may share a name with those that it hosts.
  return namespace && byPool?.controlPlaneNamespace ? undefined : byPool;
}

/** A table shows no pool, so its nodes go to the only hosted cluster, unless it lists masters, which no guest has. */
function ownerOfTable(file: Root, index: HostedIndex): HostedObjects | undefined {
  const rows = (file.objects.Node ?? []).filter((node) => node.partial === "table");
  const hasMasters = rows.some(({ metadata }) =>
    ["master", "control-plane"].some(
      (role) => metadata.labels?.[`node-role.kubernetes.io/${role}`] !== undefined,
    ),
  );
  const only = theOnly(index.all.filter((hosted) => hosted.objects.NodePool.length > 0));
  const machinesDisagree =
    only?.objects.Machine.length && !rows.some((row) => index.find("node", row.metadata.name));
  return rows.length === 0 || hasMasters || machinesDisagree ? undefined : only;
}

function part(file: Root, objects: Partial<Objects>, movedAway: (kind: Kind) => boolean): Root {
  const kinds = KIND_NAMES.filter((kind) => file.coverage[kind] && (objects[kind] || !movedAway(kind)));
  return { ...file, objects, coverage: Object.fromEntries(kinds.map((kind) => [kind, file.coverage[kind]])) };
}

/** A loose file's guest objects, with the hosted cluster that they were matched to. */
export interface GuestPart {
  root: Root;
  owner: HostedObjects;
}

/** Takes guests' objects out of loose files, which may hold both sides. */
export function separateGuests(roots: Root[]): { rest: Root[]; guestParts: GuestPart[] } {
  const files = roots.filter((root) => root.layout === "loose");
  if (files.length === 0) return { rest: roots, guestParts: [] };
  const everything = roots.reduce((set, root) => set.addAll(root.objects), new ObjectSet());
  const index = new HostedIndex(splitControlPlanes(everything.present()).hosted);

  const owners = new Map<Kept, HostedObjects | undefined>();
  for (const file of files) {
    const tableOwner = ownerOfTable(file, index);
    for (const node of file.objects.Node ?? []) owners.set(node, ownerOfNode(node, index) ?? tableOwner);
    for (const version of file.objects.ClusterVersion ?? [])
      owners.set(version, index.find("id", version.spec?.clusterID));
  }
  // When every loose Node and ClusterVersion is one guest's, so is whatever else either side could own.
  const soleGuest = theOnly([...new Set(owners.values())]);

  const rest = roots.filter((root) => root.layout !== "loose");
  const guestParts: GuestPart[] = [];
  for (const file of files) {
    const sets = new Map<HostedObjects | undefined, ObjectSet>([[undefined, new ObjectSet()]]);
    for (const [kind, object] of eachObject(file.objects)) {
      const eitherSide =
        EITHER_SIDE.includes(kind) ||
        (kind === "ConfigMap" && object.metadata.namespace === "openshift-config-managed");
      const owner = eitherSide ? soleGuest : owners.get(object);
      sets.set(owner, sets.get(owner) ?? new ObjectSet());
      sets.get(owner)?.add(kind, object);
    }
    for (const [owner, set] of sets) {
      if (owner) guestParts.push({ owner, root: part(file, set.present(), () => true) });
      else rest.push(part(file, set.present(), (kind) => kind in file.objects));
    }
  }
  return { rest, guestParts };
}

/** The hosted cluster that a whole API server's objects belong to. */
export function ownerOfServer(
  server: ApiServer,
  index: HostedIndex,
  managementRoots: (hosted: HostedObjects) => Root[],
): HostedObjects | undefined {
  const [clusterId] = clusterIdsOf(server);
  const byIdentity =
    index.find("id", clusterId) ??
    uidsOf(server, "Node")
      .map((uid) => index.find("uid", uid))
      .find(Boolean);
  if (byIdentity) return byIdentity;
  const folder = server.find((root) => root.guestOf !== undefined);
  if (!folder) return undefined;
  const dump = folder.path.slice(0, Math.max(0, folder.path.lastIndexOf("/")));
  return theOnly(
    index.all.filter(
      (hosted) =>
        hosted.name === folder.guestOf && managementRoots(hosted).some((root) => root.path === dump),
    ),
  );
}

// Tells a hosted cluster's own objects from its management cluster's, and finds whose they are.
import type { Root } from "@/lib/capture/capture";
import { KIND_NAMES, KINDS, type Kept, type Kind, type Objects } from "@/lib/capture/kinds";
import { eachObject, ObjectSet } from "@/lib/capture/object-set";
import { ANNOTATION, LABEL } from "@/lib/kube/well-known";
import { adoptAnonymous, type ApiServer, clusterIdsOf, groupByApiServer, uidsOf } from "./api-servers";
import { hostedClusterIdOf, type HostedObjects, splitControlPlanes } from "./control-planes";
import { matchGuestHalf } from "./dump-halves";
import { groupBy } from "./group-by";
import { HostedIndex, theOnly } from "./hosted-index";
import { mergeObjects } from "./merge-roots";

function ownerOfNode(node: Kept<"Node">, index: HostedIndex): HostedObjects | undefined {
  const { name, labels, annotations } = node.metadata;
  const namespace = annotations?.[ANNOTATION.capiClusterNamespace];
  const known = index.find("namespace", namespace) ?? index.find("node", name);
  if (known) return known;
  const byPool = index.find("pool", labels?.[LABEL.nodePool]);
  // A management cluster can be hosted too, and its pools may share a name with those that it hosts.
  return namespace && byPool?.controlPlaneNamespace ? undefined : byPool;
}

function showsMasters({ objects }: Root): boolean {
  return (objects.Node ?? []).some(({ metadata }) =>
    ["master", "control-plane"].some(
      (role) => metadata.labels?.[`node-role.kubernetes.io/${role}`] !== undefined,
    ),
  );
}

/** A table shows no pool, so its nodes go to the only hosted cluster, unless it lists masters, which no guest has. */
function ownerOfTable(file: Root, index: HostedIndex): HostedObjects | undefined {
  const rows = (file.objects.Node ?? []).filter((node) => node.partial === "table");
  const only = theOnly(index.all.filter((hosted) => hosted.objects.NodePool.length > 0));
  const machinesDisagree =
    only?.objects.Machine.length && !rows.some((row) => index.find("node", row.metadata.name));
  return rows.length === 0 || showsMasters(file) || machinesDisagree ? undefined : only;
}

function part(file: Root, objects: Partial<Objects>, movedAway: (kind: Kind) => boolean): Root {
  const kinds = KIND_NAMES.filter((kind) => file.coverage[kind] && (objects[kind] || !movedAway(kind)));
  return { ...file, objects, coverage: Object.fromEntries(kinds.map((kind) => [kind, file.coverage[kind]])) };
}

/** Two management clusters may each have a hosted cluster of one name, so each is divided by itself. */
function hostedClustersIn(roots: Root[]): HostedObjects[] {
  const withoutGuests = roots.map((root) => {
    const { HostedCluster, HostedControlPlane, NodePool, Machine } = root.objects;
    const objects = { HostedCluster, HostedControlPlane, NodePool, Machine };
    return root.layout === "loose" ? { ...root, objects } : root;
  });
  const hosting = withoutGuests.filter(holdsHostedClusters);
  return adoptAnonymous(groupByApiServer(hosting, [])).flatMap(
    (server) => splitControlPlanes(mergeObjects(server)).hosted,
  );
}

function holdsHostedClusters({ objects }: Root): boolean {
  return Boolean(objects.HostedCluster ?? objects.HostedControlPlane ?? objects.NodePool ?? objects.Machine);
}

/** One `oc get nodes,deployments,pods` on a guest: its Nodes, or its ClusterVersion, say whose the rest is. */
function ownerOfFile(file: Root, owners: Map<Kept, HostedObjects | undefined>): HostedObjects | undefined {
  const telling: Kept[] = file.objects.Node ?? file.objects.ClusterVersion ?? [];
  const owner = theOnly([...new Set(telling.map((object) => owners.get(object)))]);
  if (!owner || holdsHostedClusters(file)) return undefined;
  const holdsControlPlane = [...eachObject(file.objects)].some(
    ([, { metadata }]) => metadata.namespace === owner.controlPlaneNamespace,
  );
  return holdsControlPlane ? undefined : owner;
}

const wordsOf = (name: string): string => `-${name.toLowerCase().replace(/[^a-z0-9]+/g, "-")}-`;

/** Whether it holds what this hosted cluster's own API server cannot have given. */
function isForeignTo(hosted: HostedObjects, root: Root): boolean {
  const { Node = [], ClusterVersion = [], MachineConfigPool } = root.objects;
  const id = hostedClusterIdOf(hosted.objects);
  return (
    holdsHostedClusters(root) ||
    showsMasters(root) ||
    MachineConfigPool !== undefined ||
    Node.some(({ partial, metadata }) => !partial && !metadata.labels?.[LABEL.nodePool]) ||
    ClusterVersion.some(({ spec }) => id && spec?.clusterID && spec.clusterID !== id) ||
    [...eachObject(root.objects)].some(
      ([, { metadata }]) => metadata.namespace === hosted.controlPlaneNamespace,
    )
  );
}

/** The hosted cluster that a kubeconfig is named after, else the only one, unless its answers are not that guest's. */
function ownerOfKubeconfig(name: string, answers: Root[], index: HostedIndex): HostedObjects | undefined {
  const named = index.all.filter((hosted) => wordsOf(name).includes(wordsOf(hosted.name)));
  const longest = named.reduce((most, hosted) => Math.max(most, hosted.name.length), 0);
  if (name === "" || (longest === 0 && /-(mgmt|management|hub|hosting|mc)-/.test(wordsOf(name))))
    return undefined;
  const owner = theOnly(longest > 0 ? named.filter((hosted) => hosted.name.length === longest) : index.all);
  return owner && !answers.some((root) => isForeignTo(owner, root)) ? owner : undefined;
}

/** A loose file's guest objects, with the hosted cluster that they were matched to. */
export interface GuestPart {
  root: Root;
  owner: HostedObjects;
}

/** Takes guests' objects out of loose files, which may hold both sides. */
export function separateGuests(roots: Root[]): { rest: Root[]; guestParts: GuestPart[] } {
  const loose = roots.filter((root) => root.layout === "loose");
  if (loose.length === 0) return { rest: roots, guestParts: [] };
  const index = new HostedIndex(hostedClustersIn(roots));
  const rest = roots.filter((root) => root.layout !== "loose");
  const guestParts: GuestPart[] = [];

  const files: Root[] = [];
  const byKubeconfig = groupBy(loose, (root) => root.kubeconfig);
  const usesSeveral = [...byKubeconfig.keys()].filter((name) => name !== undefined).length > 1;
  for (const [name, answers] of byKubeconfig) {
    const owner = name === undefined ? undefined : ownerOfKubeconfig(name, answers, index);
    // Someone who switches kubeconfigs did not ask the guest with the one that lists the HostedClusters.
    const isManagements = name !== undefined && usesSeveral && answers.some(holdsHostedClusters);
    for (const root of answers) {
      if (owner) guestParts.push({ owner, root });
      else (isManagements ? rest : files).push(root);
    }
  }

  const owners = new Map<Kept, HostedObjects | undefined>();
  for (const file of files) {
    const tableOwner = ownerOfTable(file, index);
    for (const node of file.objects.Node ?? []) owners.set(node, ownerOfNode(node, index) ?? tableOwner);
    for (const version of file.objects.ClusterVersion ?? [])
      owners.set(version, index.find("id", version.spec?.clusterID));
  }
  // When every loose Node and ClusterVersion is one guest's, so is whatever else either side could own.
  const soleGuest = theOnly([...new Set(owners.values())]);

  for (const file of files) {
    const fileOwner = ownerOfFile(file, owners);
    const sets = new Map<HostedObjects | undefined, ObjectSet>([[undefined, new ObjectSet()]]);
    for (const [kind, object] of eachObject(file.objects)) {
      const eitherSide =
        KINDS[kind].side === "either" ||
        (kind === "ConfigMap" && object.metadata.namespace === "openshift-config-managed");
      const owner = owners.has(object)
        ? owners.get(object)
        : (fileOwner ?? (eitherSide ? soleGuest : undefined));
      sets.set(owner, sets.get(owner) ?? new ObjectSet());
      sets.get(owner)?.add(kind, object);
    }
    for (const [owner, set] of sets) {
      if (owner) guestParts.push({ owner, root: part(file, set.present(), () => owner !== fileOwner) });
      else rest.push(part(file, set.present(), (kind) => kind in file.objects || fileOwner !== undefined));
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
  const isBeside = (hosted: HostedObjects, { guestOf, path }: Root): boolean =>
    hosted.name === guestOf &&
    managementRoots(hosted).some((root) => root.path === path.slice(0, Math.max(0, path.lastIndexOf("/"))));
  const beside = server.flatMap((root) =>
    root.guestOf === undefined ? [] : index.all.filter((hosted) => isBeside(hosted, root)),
  );
  const owner = theOnly([...new Set(beside)]) ?? matchGuestHalf(server, index);
  return typeof owner === "string" ? undefined : owner;
}

// A `hypershift dump` has a management half and a guest half, and they may be given apart.
import type { Root, Warning } from "@/lib/capture/capture";
import type { Kept } from "@/lib/capture/kinds";
import { LABEL } from "@/lib/kube/well-known";
import { type ApiServer, clusterIdsOf } from "./api-servers";
import { hostedClusterIdOf, type HostedObjects } from "./control-planes";
import { type HostedIndex, theOnly } from "./hosted-index";

const isTree = ({ layout }: Root): boolean => layout !== "loose" && layout !== "live";

const folderOf = (server: ApiServer): Root | undefined => server.find((root) => root.guestOf !== undefined);

/** Private addresses repeat between clusters, so a node's name alone is not enough. */
function agreesOn({ objects }: HostedObjects, { metadata: { name, uid, labels } }: Kept<"Node">): boolean {
  const known = objects.Machine.find(({ status }) => status?.nodeRef?.name === name)?.status?.nodeRef?.uid;
  const isInPool = objects.NodePool.some((pool) => pool.metadata.name === labels?.[LABEL.nodePool]);
  return isInPool && (!known || !uid || known === uid);
}

/** The hosted clusters with a Machine for one of these nodes, and the folder's name or else the node's pool. */
function ownersOf(server: ApiServer, index: HostedIndex, name: string | undefined): HostedObjects[] {
  const owners = new Set<HostedObjects>();
  for (const node of server.filter(isTree).flatMap(({ objects }) => objects.Node ?? []))
    for (const hosted of index.holders("node", node.metadata.name))
      if (!owners.has(hosted) && (name === undefined ? agreesOn(hosted, node) : hosted.name === name))
        owners.add(hosted);
  return [...owners];
}

/** Whose guest half this is, by its folder's name and its nodes' names, or why that cannot be said. */
export function matchGuestHalf(server: ApiServer, index: HostedIndex): HostedObjects | string {
  const name = folderOf(server)?.guestOf;
  const [id] = clusterIdsOf(server);
  const isNamed = (hosted: HostedObjects): boolean => name === undefined || hosted.name === name;
  // As within one dump, the folder's name counts for more than an id.
  const fitsId = ({ objects }: HostedObjects): boolean =>
    name !== undefined || !id || (hostedClusterIdOf(objects) ?? id) === id;
  const owners = ownersOf(server, index, name).filter(fitsId);
  const owner = theOnly(owners);
  if (owner) return owner;
  const named = index.all.filter(isNamed);
  if (named.length === 0) return `no HostedCluster here is named ${name}`;
  if (!named.some(fitsId)) return "its cluster id is not that of a HostedCluster here";
  if (owners.length > 1) return "several hosted clusters have Machines for its nodes";
  if (!server.some(({ objects }) => objects.Node?.length))
    return "it has no Node to compare with the Machines";
  if (!named.some(({ objects }) => objects.Machine.length > 0))
    return "no Machines were collected to compare its nodes with";
  return "none of its nodes is the node of a Machine here";
}

/** For a guest's tree that came with hosted clusters which lack one, and is none of theirs. */
export function strayGuestWarning(server: ApiServer, index: HostedIndex): Warning[] {
  const hasPoolNodes = ({ objects }: Root): boolean =>
    objects.Node?.some(({ metadata }) => metadata.labels?.[LABEL.nodePool]) ?? false;
  const tree = folderOf(server) ?? server.filter(isTree).find(hasPoolNodes);
  const reason = tree && matchGuestHalf(server, index);
  if (!tree || typeof reason !== "string") return [];
  const message = `This is a hosted cluster's guest half, but ${reason}, so it is shown as a cluster of its own.`;
  return [{ path: tree.path, message }];
}

/** `guestless` are the hosted clusters of these management roots that no guest object was found for. */
export function missingGuestWarning(roots: Root[], guestless: HostedObjects[]): Warning[] {
  return roots.filter(isTree).flatMap(({ path, objects: { HostedControlPlane = [], ClusterVersion } }) => {
    // A dump is of one hosted cluster, and does not ask for its management cluster's version.
    const dumped = ClusterVersion ? undefined : theOnly(HostedControlPlane)?.metadata.namespace;
    const name = dumped && guestless.find((each) => each.controlPlaneNamespace === dumped)?.name;
    if (!name) return [];
    const message =
      `This dump has no guest half, so the operators and workloads inside ${name} were not seen. ` +
      `Add its \`hostedcluster-${name}\` folder, or run \`hypershift dump cluster\` again with \`--dump-guest-cluster\`.`;
    return { path, message };
  });
}

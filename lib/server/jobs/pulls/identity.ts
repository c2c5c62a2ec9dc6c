// A cluster is known by ids that are in its objects. A pull that cannot list those takes them from the pull before.
import type { Root } from "@/lib/capture/capture";
import { type Kind, shownKind } from "@/lib/capture/kinds";
import { ObjectSet } from "@/lib/capture/object-set";
import { qualifiedName } from "@/lib/cluster/check";
import { hostedClusterIdOf, splitControlPlanes } from "@/lib/cluster/control-planes";
import { fallbackKey } from "@/lib/cluster/identity";
import { PullError } from "@/lib/sources/live/pull-error";
import { hasFailed } from "@/lib/sources/live/queries";
import type { PullSuccess } from "@/lib/store/sources";

export type Identity = Pick<PullSuccess, "clusterId" | "key" | "hostedClusterIds" | "hostedIdsByName">;

/** Stored under a key of chance, it would be a second cluster that is "gone" as soon as the list works. */
function refuseIfFailing({ coverage }: Root, ...kinds: [Kind, ...Kind[]]): void {
  if (kinds.every((kind) => coverage[kind] === "unreadable"))
    throw new PullError(
      "server_error",
      `${shownKind(kinds[0])} objects could not be listed, and no earlier pull says which cluster this is.`,
    );
}

function recall(root: Root, earlier: Identity | undefined): Root["knownAs"] {
  const known: Root["knownAs"] = {};
  const hasId = Boolean(root.objects.ClusterVersion?.[0]?.spec?.clusterID);
  if (!hasId && !earlier) refuseIfFailing(root, "ClusterVersion");
  if (!hasId && hasFailed(root, "ClusterVersion") && earlier?.clusterId) known.clusterId = earlier.clusterId;
  else if (!hasId && hasFailed(root, "Node")) {
    if (earlier?.key) known.key = earlier.key;
    else refuseIfFailing(root, "Node");
  }
  if (hasFailed(root, "HostedCluster")) {
    if (earlier?.hostedIdsByName) known.hosted = earlier.hostedIdsByName;
    else refuseIfFailing(root, "HostedCluster", "HostedControlPlane");
  }
  return Object.keys(known).length > 0 ? known : undefined;
}

/** Gives the root with what it needs of `earlier`, and what the next pull may need in its turn. */
export function identify(pulled: Root, earlier: Identity | undefined): { root: Root; identity: Identity } {
  const knownAs = recall(pulled, earlier);
  const { ClusterVersion, Node, HostedCluster, HostedControlPlane } = pulled.objects;
  const listed = hasFailed(pulled, "HostedCluster")
    ? { HostedCluster, HostedControlPlane }
    : { HostedCluster };
  const hostedIdsByName = { ...knownAs?.hosted };
  for (const hosted of splitControlPlanes(listed).hosted) {
    const id = hostedClusterIdOf(hosted.objects);
    if (id) hostedIdsByName[qualifiedName(hosted)] = id;
  }
  const clusterId = ClusterVersion?.[0]?.spec?.clusterID || knownAs?.clusterId || null;
  const key = clusterId || !Node ? knownAs?.key : fallbackKey({ ...new ObjectSet().all(), Node });
  const hostedClusterIds = hasFailed(pulled, "HostedCluster")
    ? [...new Set([...Object.values(hostedIdsByName), ...(earlier?.hostedClusterIds ?? [])])]
    : Object.values(hostedIdsByName);
  return {
    root: knownAs ? { ...pulled, knownAs } : pulled,
    identity: { clusterId, key, hostedClusterIds, hostedIdsByName },
  };
}

import type { Capture, Root, Warning } from "@/lib/capture/capture";
import type { Objects } from "@/lib/capture/kinds";
import { placeMachines } from "@/lib/capture/machine-pools";
import { LABEL } from "@/lib/kube/well-known";
import { adoptAnonymous, type ApiServer, clusterIdsOf, groupByApiServer } from "./api-servers";
import { qualifiedName } from "./check";
import type { Cluster, Collected, ClusterSet } from "./cluster";
import { hostedClusterIdOf, type HostedObjects, splitControlPlanes } from "./control-planes";
import { withoutReplacedCuts } from "./cut-archives";
import { missingGuestWarning, strayGuestWarning } from "./dump-halves";
import { groupBy } from "./group-by";
import { ownerOfServer, separateGuests } from "./guests";
import { HostedIndex } from "./hosted-index";
import { clusterName, fallbackKey, hostedVersion, reportedVersion, UNNAMED } from "./identity";
import { mergeRoots, type Provenance, provenanceOf } from "./merge-roots";
import { machineConfigPoolMembership, nodePoolMembership } from "./pools";
import { listed } from "./wording";

/** One API server's objects, divided into its own and those of the clusters that it hosts. */
interface Site extends Omit<Collected, "objects"> {
  roots: ApiServer;
  own: Objects;
  hosted: HostedObjects[];
}

function siteOf(roots: ApiServer): Site {
  const { objects, ...read } = mergeRoots(roots);
  const { own, hosted } = splitControlPlanes(objects);
  const knownIds = new Map(roots.flatMap((root) => Object.entries(root.knownAs?.hosted ?? {})));
  return {
    roots,
    ...read,
    own,
    hosted: hosted.map((each) => ({ ...each, knownId: knownIds.get(qualifiedName(each)) })),
  };
}

function roleOf({ own, hosted }: Site): Cluster["role"] {
  if (hosted.length > 0) return "management";
  const external = own.Infrastructure[0]?.status?.controlPlaneTopology === "External";
  if (external || own.Node.some((node) => node.metadata.labels?.[LABEL.nodePool])) return "hosted";
  const hasMasters = own.Node.some(
    (node) => node.metadata.labels?.["node-role.kubernetes.io/master"] !== undefined,
  );
  const described = [own.MachineConfigPool, own.Infrastructure, own.Inventory, own.HostPackages].some(
    (list) => list.length > 0,
  );
  return hasMasters || described ? "standalone" : "unknown";
}

/** Stands in for a name that the input does not give. */
function describe({ hosted }: Site, clusterId: string | null): string {
  if (hosted.length > 0)
    return `host of ${listed(
      hosted.map(({ name }) => name),
      1,
    )}`;
  return clusterId ? `cluster ${clusterId.slice(0, 8)}` : UNNAMED;
}

const isPull = (root: Root): boolean => root.layout === "live";

function topLevelCluster(site: Site): Cluster {
  const { roots, own, coverage, revisions } = site;
  const [clusterId = null] = clusterIdsOf(roots);
  const role = roleOf(site);
  const version = reportedVersion(own.ClusterVersion[0]?.status);
  const givenName = roots.find(isPull)?.path ?? roots.find((root) => root.guestOf)?.guestOf;
  return {
    key: clusterId ?? roots.find(isPull)?.knownAs?.key ?? fallbackKey(own),
    name: givenName ?? clusterName(own) ?? describe(site, clusterId),
    namespace: null,
    clusterId,
    infraId: own.Infrastructure[0]?.status?.infrastructureName ?? null,
    role,
    version,
    objects: own,
    coverage,
    revisions,
    hostedClusters: [],
    pulled: roots.every(isPull),
    ...provenanceOf(roots),
    ...(role === "hosted" ? nodePoolMembership(own, own) : machineConfigPoolMembership(own, version)),
  };
}

/** Ages are judged on the management side's objects, and each dump of a management cluster has a time of its own. */
function timeOf(hosted: HostedObjects, { roots }: Site, management: Cluster): Provenance {
  const holdsControlPlane = ({ objects }: Root): boolean =>
    [objects.HostedControlPlane, objects.Machine, objects.Deployment].some((list) =>
      list?.some(({ metadata }) => metadata.namespace === hosted.controlPlaneNamespace),
    );
  const own = roots.length > 1 ? roots.filter(holdsControlPlane) : [];
  const { capturedAt, capturedAtIsEstimate } = own.some((root) => root.capturedAt)
    ? provenanceOf(own)
    : management;
  return { capturedAt, capturedAtIsEstimate, obfuscated: management.obfuscated };
}

function hostedCluster(hosted: HostedObjects, site: Site, management: Cluster, guestRoots: Root[]): Cluster {
  const { objects } = hosted;
  const { objects: guest, coverage, revisions } = mergeRoots(guestRoots);
  const clusterId = hostedClusterIdOf(objects) ?? hosted.knownId ?? clusterIdsOf(guestRoots)[0] ?? null;
  return {
    key: clusterId ?? fallbackKey(objects),
    name: hosted.name,
    namespace: hosted.namespace,
    clusterId,
    infraId: objects.HostedCluster[0]?.spec?.infraID ?? objects.HostedControlPlane[0]?.spec?.infraID ?? null,
    role: "hosted",
    version: hostedVersion(objects, guest),
    objects: guest,
    coverage,
    revisions,
    controlPlane: {
      namespace: hosted.controlPlaneNamespace,
      hostedCluster: objects.HostedCluster[0],
      hostedControlPlane: objects.HostedControlPlane[0],
      objects,
      coverage: management.coverage,
      revisions: management.revisions,
    },
    management,
    hostedClusters: [],
    pulled: management.pulled && guestRoots.every(isPull),
    ...timeOf(hosted, site, management),
    ...nodePoolMembership(objects, guest),
  };
}

/** Sorts API servers into guests, by the hosted cluster that they belong to, and all the others. */
function findGuests(
  servers: ApiServer[],
  warnings: Warning[],
): { guests: Map<string, ApiServer[]>; others: ApiServer[] } {
  if (servers.length < 2) return { guests: new Map(), others: servers };
  const sites = servers.map(siteOf);
  const rootsOf = new Map(sites.flatMap((site) => site.hosted.map((hosted) => [hosted, site.roots])));
  const index = new HostedIndex([...rootsOf.keys()]);
  const byOwner = groupBy(sites, (site) =>
    // A guest that hosts clusters of its own is shown as their management cluster.
    site.hosted.length > 0
      ? undefined
      : ownerOfServer(site.roots, index, (hosted) => rootsOf.get(hosted) ?? []),
  );
  const guests = new Map<string, ApiServer[]>();
  for (const [owner, owned] of byOwner)
    if (owner)
      guests.set(
        referenceTo(owner),
        owned.map((site) => site.roots),
      );
  const others = byOwner.get(undefined) ?? [];
  if (guests.size < index.all.length)
    for (const { roots, hosted } of others)
      if (hosted.length === 0) warnings.push(...strayGuestWarning(roots, index));
  return { guests, others: others.map((site) => site.roots) };
}

/** Finds a hosted cluster again after more roots have joined its management cluster. */
function referenceTo({ namespace, name, objects }: HostedObjects): string {
  return `${namespace}/${name}/${objects.HostedCluster[0]?.metadata.uid}`;
}

/** Two clusters can claim one id: a HostedCluster being moved is on both of its management clusters. The newest keeps it. */
function makeKeysUnique(clusters: Cluster[]): void {
  for (const [key, claimants] of groupBy(clusters, (cluster) => cluster.key)) {
    claimants.sort((a, b) => (b.capturedAt ?? "").localeCompare(a.capturedAt ?? ""));
    claimants.slice(1).forEach((cluster, index) => (cluster.key = `${key}-${index + 2}`));
  }
}

/** Joins Captures that were given together into clusters, pools and nodes. */
export function joinCaptures(given: Capture[]): ClusterSet {
  const captures = withoutReplacedCuts(given);
  const placed = placeMachines(captures.flatMap((capture) => capture.roots));
  const warnings = [...captures.flatMap((capture) => capture.warnings), ...placed.warnings];
  const { rest, guestParts } = separateGuests(placed.roots);
  const { guests, others } = findGuests(groupByApiServer(rest, warnings), warnings);
  const looseGuests = groupBy(guestParts, (each) => referenceTo(each.owner));

  const clusters = adoptAnonymous(others).flatMap((roots) => {
    const site = siteOf(roots);
    const top = topLevelCluster(site);
    top.hostedClusters = site.hosted.map((hosted) => {
      const reference = referenceTo(hosted);
      const guestRoots = [
        ...(guests.get(reference) ?? []).flat(),
        ...(looseGuests.get(reference) ?? []).map((each) => each.root),
      ];
      return hostedCluster(hosted, site, top, guestRoots);
    });
    const guestless = site.hosted.filter(
      (hosted) => ![guests, looseGuests].some((of) => of.has(referenceTo(hosted))),
    );
    warnings.push(...missingGuestWarning(roots, guestless));
    // `oc get hostedcluster` says nothing about the cluster that served it, so none is shown.
    if (Object.values(site.own).some((list) => list.length > 0)) return [top, ...top.hostedClusters];
    for (const hosted of top.hostedClusters) delete hosted.management;
    return top.hostedClusters;
  });
  makeKeysUnique(clusters);
  return { clusters, warnings };
}

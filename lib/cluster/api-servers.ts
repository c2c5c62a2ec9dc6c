// Decides which roots were read from the same API server.
import type { Root, Warning } from "@/lib/capture/capture";
import { Namesakes } from "@/lib/capture/namesakes";
import { eachObject } from "@/lib/capture/object-set";
import { groupBy } from "./group-by";

/** Roots that describe one cluster. */
export type ApiServer = Root[];

export function clusterIdsOf(roots: Root[]): string[] {
  const versions = roots.flatMap((root) => root.objects.ClusterVersion ?? []);
  const recalled = roots.flatMap((root) => root.knownAs?.clusterId || []);
  return [...new Set([...versions.flatMap((version) => version.spec?.clusterID || []), ...recalled])];
}

export function uidsOf(roots: Root[], kind: "Node" | "HostedCluster"): string[] {
  return roots.flatMap((root) => (root.objects[kind] ?? []).flatMap((object) => object.metadata.uid || []));
}

/** What only one cluster can have. Names are not among them: every lab has a master-0. */
function identitiesOf(roots: Root[]): string[] {
  return [...clusterIdsOf(roots), ...uidsOf(roots, "Node"), ...uidsOf(roots, "HostedCluster")];
}

function joinByIdentity(groups: ApiServer[]): ApiServer[] {
  const joined = new Set<ApiServer>();
  const owners = new Map<string, ApiServer>();
  for (const group of groups) {
    const related = new Set(identitiesOf(group).flatMap((identity) => [owners.get(identity) ?? []]));
    const union = [...[...related].flat(), ...group];
    // Obfuscated or cloned clusters can share a uid. Different cluster ids keep them apart.
    const merges = clusterIdsOf(union).length <= 1;
    if (merges) for (const each of related) joined.delete(each);
    const result = merges ? union : group;
    joined.add(result);
    for (const identity of identitiesOf(result)) owners.set(identity, result);
  }
  return [...joined];
}

function kubeconfigsOf(roots: Root[]): string[] {
  return [...new Set(roots.flatMap((root) => root.kubeconfig ?? []))];
}

function hasConflict(roots: Root[]): boolean {
  if (kubeconfigsOf(roots).length > 1) return true;
  const namesakes = new Namesakes();
  for (const root of roots)
    for (const [kind, object] of eachObject(root.objects)) namesakes.add(kind, object);
  return namesakes.clash !== undefined || clusterIdsOf(roots).length > 1;
}

function groupLooseFiles(files: Root[], warnings: Warning[]): ApiServer[] {
  if (kubeconfigsOf(files).length > 1)
    return [...groupBy(files, (file) => file.kubeconfig ?? "").values()].flatMap((each) =>
      groupLooseFiles(each, warnings),
    );
  if (!hasConflict(files)) return files.length > 0 ? [files] : [];
  const folders = groupBy(files, (file) => file.path.slice(0, file.path.lastIndexOf("/") + 1));
  return [...folders].flatMap(([folder, inFolder]) => {
    if (!hasConflict(inFolder)) return [inFolder];
    warnings.push({
      path: folder || (inFolder[0]?.path ?? ""),
      message:
        "These files come from more than one cluster, so each was read by itself. Put each cluster's files in a folder of its own.",
    });
    return inFolder.map((file) => [file]);
  });
}

/** Has neither a cluster id nor Nodes with uids, so nothing says that it is another cluster. */
function isAnonymous(roots: Root[]): boolean {
  return clusterIdsOf(roots).length === 0 && uidsOf(roots, "Node").length === 0;
}

export function groupByApiServer(roots: Root[], warnings: Warning[]): ApiServer[] {
  const trees = roots.filter((root) => root.layout !== "loose").map((root) => [root]);
  const loose = groupLooseFiles(
    roots.filter((root) => root.layout === "loose"),
    warnings,
  );
  return joinByIdentity([...trees, ...loose]);
}

/** Adds what names no cluster, such as one more `oc get` file, to the only cluster that it came with. */
export function adoptAnonymous(servers: ApiServer[]): ApiServer[] {
  const isStray = (roots: ApiServer): boolean =>
    isAnonymous(roots) &&
    (roots.every((root) => root.layout === "loose") || identitiesOf(roots).length === 0) &&
    // A table of Nodes joins another cluster only through a uid, and a table has none.
    !roots.some((root) => root.objects.Node);
  const named = servers.filter((roots) => !isStray(roots));
  return named.length <= 1 && servers.length > 1 && !hasConflict(servers.flat()) ? [servers.flat()] : servers;
}

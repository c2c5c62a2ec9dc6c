// What a cluster is called, which version it reports, and the key that history and alerts know it by.
import { digestOf } from "@/lib/capture/digest";
import type { Kept, Kind, Objects } from "@/lib/capture/kinds";
import { versionOfImage } from "@/lib/release/version";

type VersionStatus = Pick<NonNullable<Kept<"ClusterVersion">["status"]>, "history" | "desired">;

export function reportedVersion(status: VersionStatus | undefined): string | null {
  const history = status?.history ?? [];
  const entry = history.find(({ state }) => state === "Completed") ?? history[0];
  return entry?.version || status?.desired?.version || null;
}

export function hostedVersion(
  { HostedCluster: [cluster], HostedControlPlane: [controlPlane] }: Objects,
  guest: Objects,
): string | null {
  return (
    reportedVersion(cluster?.status?.version) ??
    reportedVersion(controlPlane?.status?.versionStatus) ??
    reportedVersion(guest.ClusterVersion[0]?.status) ??
    versionOfImage(cluster?.spec?.release?.image ?? "")
  );
}

/** Nodes are often named `<host>.<cluster's domain>`. A cloud's internal domain says nothing of the cluster. */
function nodeDomain({ Node, HostPackages }: Objects): string {
  const [domain = "", ...others] = new Set(
    [...Node, ...HostPackages].map(({ metadata }) => metadata.name.replace(/^[^.]*\.?/, "")),
  );
  return others.length === 0 && /^[a-z]/.test(domain) && !domain.endsWith("internal") ? domain : "";
}

export function clusterName(objects: Objects): string | undefined {
  const { apiServerURL = "", infrastructureName = "" } = objects.Infrastructure[0]?.status ?? {};
  const names = [
    /^https:\/\/api\.([^.:]+)/.exec(apiServerURL)?.[1] ?? "",
    infrastructureName,
    nodeDomain(objects),
  ];
  // Insights archives replace some of these with a row of x.
  return names.find((name) => !/^x*$/.test(name));
}

function uidOfOldest(objects: Kept[]): string | undefined {
  const created = ({ metadata }: Kept): string => `${metadata.creationTimestamp} ${metadata.uid}`;
  return objects.filter(({ metadata }) => metadata.uid).sort((a, b) => (created(a) < created(b) ? -1 : 1))[0]
    ?.metadata.uid;
}

/** The kinds of the first release, in its order. Stored keys are digests of this shape, so the list never changes. */
const KEYED_KINDS: Kind[] = [
  "Node",
  "Namespace",
  "ConfigMap",
  "Secret",
  "Pod",
  "Deployment",
  "ReplicaSet",
  "StatefulSet",
  "ClusterVersion",
  "ClusterOperator",
  "Infrastructure",
  "MachineConfigPool",
  "MachineConfig",
  "KubeletConfig",
  "HostedCluster",
  "HostedControlPlane",
  "NodePool",
  "Machine",
  "MachineSet",
  "MachineDeployment",
  "NUMAResourcesOperator",
  "NUMAResourcesScheduler",
  "NodeResourceTopology",
  "PerformanceProfile",
  "HostPackages",
  "OcVersion",
  "Inventory",
  "OperatorStartup",
];

/** A later kind counts only where it has objects, so that adding one changes the key of no stored Capture. */
function keyedContent(objects: Objects): string {
  const later = (Object.keys(objects) as Kind[]).filter((kind) => objects[kind].length > 0).sort();
  const keyed = Object.fromEntries([...KEYED_KINDS, ...later].map((kind) => [kind, objects[kind]]));
  return JSON.stringify(keyed, (key, value: unknown) =>
    key === "source" || key === "ageMinutes" ? undefined : value,
  );
}

export const UNNAMED = "unnamed cluster";

/** Starts the key of a cluster without an id. */
export const NO_ID = "no-id-";

/**
 * For a cluster without an id. The oldest Node is the likeliest to be there next time.
 * With no uid at all the key comes from the content, so that namesakes never share a history.
 */
export function fallbackKey(objects: Objects): string {
  const uid =
    uidOfOldest(objects.HostedCluster) ?? uidOfOldest(objects.Node) ?? uidOfOldest(objects.NodePool);
  return `${NO_ID}${digestOf(uid ?? keyedContent(objects)).slice(0, 16)}`;
}

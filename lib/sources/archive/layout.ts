// What a file's path says about it, in the trees that oc, hypershift, the Insights operator and CI write.
import { apiKindOf, KINDS, type Kind, SERVED } from "@/lib/capture/kinds";

export type Place =
  /** In the resource folders of an inspect tree. Without a kind, it is of no interest. */
  | { role: "resource"; tree: string; kind?: Kind }
  | { role: "operator-log" | "machine-config-log"; tree: string; namespace: string; pod: string }
  /** Says something about the trees at or below its folder. */
  | { role: "timestamp" | "watermark" | "gather-log" }
  | { role: "ignored" }
  | { role: "other" };

/** The last of these that can be one, since a folder around the tree may be called "namespaces" too. */
const RESOURCE_FOLDER = /^(?:(.*)\/)?(cluster-scoped-resources(?=\/)|namespaces(?=\/[^/]+\/))\/(.*)$/s;
/** Only a few built-in API groups have no dot. */
const GROUP = /^(core|apps|autoscaling|batch|extensions|policy)$|\./;
const MAC_FILE = /(^|\/)(__MACOSX\/|\._[^/]*$|\.DS_Store$)/;
const NOT_INPUT = /(^|\/)(\.git\/|event-filter\.html$|aggregated-discovery-apis?\.yaml$|worker\.nodes\.log$)/;
const OPERATOR_POD = /^(control-plane-)?operator-[a-z0-9]+-[a-z0-9]{5}(?![a-z0-9])/;

const MACHINE_CONFIG_LOG =
  /^pods\/(machine-config-(daemon|controller)-[a-z0-9-]+)\/machine-config-\2\/(?:[^/]+\/)?logs\/current\.log$/;

const KIND_BY_RESOURCE = new Map(
  SERVED.map(({ kind, group, plural }) => [`${group || "core"}/${plural}`, kind]),
);

const NOTES = new Map<string, Place>([
  ["timestamp", { role: "timestamp" }],
  ["watermark.txt", { role: "watermark" }],
  ["must-gather.logs", { role: "gather-log" }],
  ["gather.logs", { role: "gather-log" }],
]);

export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function isWithin(path: string, folder: string): boolean {
  return folder === "" || path === folder || path.startsWith(`${folder}/`);
}

export function kindOfResource(group: string, plural: string): Kind | undefined {
  return KIND_BY_RESOURCE.get(`${group || "core"}/${plural}`);
}

function withoutExtension(name: string): string {
  return name.replace(/\.(ya?ml|json)$/, "");
}

/** `<group>/<plural>.yaml` is a list, and `<group>/<plural>/<name>.yaml` one object. */
function placeInGroup(tree: string, [group = "", plural, ...rest]: string[]): Place {
  // Some operators' gatherers have a layout of their own, so only the content can tell.
  if (plural === undefined || !GROUP.test(group)) return { role: "other" };
  return {
    role: "resource",
    tree,
    kind: rest.length <= 1 ? kindOfResource(group, withoutExtension(plural)) : undefined,
  };
}

function placeInNamespace(tree: string, [namespace = "", ...parts]: string[]): Place {
  const [first = "", second = ""] = parts;
  const file = parts.at(-1) ?? "";
  if (file.endsWith(".log")) {
    // inspect writes pods/<pod>/…/current.log, and hypershift core/pods/logs/<pod>-<container>.log.
    const pod = OPERATOR_POD.exec(first === "pods" ? second : file)?.[0];
    const isCurrent = first === "pods" ? file === "current.log" : !file.endsWith("-previous.log");
    if (pod && isCurrent) return { role: "operator-log", tree, namespace, pod };
    const writer = second.startsWith("machine-config-") && MACHINE_CONFIG_LOG.exec(parts.join("/"))?.[1];
    return writer ? { role: "machine-config-log", tree, namespace, pod: writer } : { role: "resource", tree };
  }
  if (parts.length === 1 && withoutExtension(file) === namespace)
    return { role: "resource", tree, kind: "Namespace" };
  if (first === "pods") return { role: "resource", tree, kind: parts.length === 3 ? "Pod" : undefined };
  return placeInGroup(tree, parts);
}

export function placeOf(path: string): Place {
  if (MAC_FILE.test(path) || NOT_INPUT.test(path)) return { role: "ignored" };
  const match = RESOURCE_FOLDER.exec(path);
  if (!match) return NOTES.get(nameOf(path)) ?? { role: "other" };
  const { 1: tree = "", 2: folder, 3: rest = "" } = match;
  return (folder === "namespaces" ? placeInNamespace : placeInGroup)(tree, rest.split("/"));
}

export function isInResourceFolder(path: string): boolean {
  return RESOURCE_FOLDER.test(path);
}

const MUST_GATHER_EXTRAS =
  /\/(audit_logs|etcd_info|host_service_logs|ingress_controllers|insights-data|monitoring\/(alertmanager|metrics|prometheus)|network_logs|nodes\/[^/]+\/(dmesg|lscpu|lspci|sysinfo\.\w+|(pods_info|podresources|\w+_affinities)\.json)$|pod_network_connectivity_check|static-pods)(\/|$)/;

/** The must-gather that this file is an extra of. In a tar, that is often seen before the resource folders. */
export function mustGatherTree(path: string): string | undefined {
  const match = MUST_GATHER_EXTRAS.exec(path);
  return match ? path.slice(0, match.index) : undefined;
}

export function isDataFile(path: string): boolean {
  return /\.(ya?ml|json)(\.gz)?$/.test(path);
}

/**
 * Insights and gather-extra name a file after its kind alone. They describe an ordinary cluster, so of two kinds
 * with one name, theirs is not the management cluster's. Later entries win in the maps below.
 */
const UNGROUPED = SERVED.toSorted(
  (a, b) => Number(KINDS[b.kind].side === "management") - Number(KINDS[a.kind].side === "management"),
);

const INSIGHTS_NAMES = new Map(
  UNGROUPED.flatMap(({ kind, plural }) => {
    const { insights = [plural, apiKindOf(kind).toLowerCase()] } = KINDS[kind];
    return [insights || []].flat().map((name) => [name, kind] as const);
  }),
);

/** `<kind>.json`, `<kind>/<name>.json` or `<kind>/<namespace>/<name>.json`. Below `clusteroperator/` lie other kinds. */
const INSIGHTS_FILE = /^(?!clusteroperator\/[^/]+\/|node\/logs\/)([^/]+)(?:\/[^/]+){0,2}\.json$/;

/** The objects of an Insights archive may lack `kind`, so the path has to say it. */
export function insightsFile(path: string): { tree: string; kind?: Kind; isMarker: boolean } | undefined {
  // MachineSets alone lie beside `config`.
  const [, tree = "", rest] =
    /^(?:(.*)\/)?config\/(.+)$/.exec(path) ??
    /^(?:(.*)\/)?(machinesets\/openshift-machine-api\/[^/]+)$/.exec(path) ??
    [];
  if (rest === undefined) return undefined;
  const kind = INSIGHTS_NAMES.get(INSIGHTS_FILE.exec(rest)?.[1] ?? "");
  return { tree, kind, isMarker: rest === "id" || rest === "version.json" };
}

const GATHER_EXTRA_FILES = new Map(UNGROUPED.map(({ kind, plural }) => [`${plural}.json`, kind]));

export function gatherExtraKind(path: string): Kind | undefined {
  return GATHER_EXTRA_FILES.get(nameOf(path).replace(/\.gz$/, ""));
}

/** The folder that this file marks as the output of CI's gather-extra step, if it does. */
export function gatherExtraTree(path: string): string | undefined {
  const match = /(?:^|\/)(oc_cmds\/[^/]+|config-resources\.json)$/.exec(path);
  return match ? path.slice(0, match.index) : undefined;
}

// Sorts what the files gave into roots, now that every path is known.
import type { Coverage, CoverageState, Root, Warning } from "@/lib/capture/capture";
import { KIND_NAMES, type Kind } from "@/lib/capture/kinds";
import { ObjectSet } from "@/lib/capture/object-set";
import { CURRENT_REVISIONS } from "@/lib/capture/revisions";
import { nameDaemonsNodes } from "@/lib/sources/paste/machine-config-log";
import { isExcerpt } from "@/lib/sources/paste/resources";
import type { Collector, Cut, FileReading, Note } from "./collector";
import {
  folderOf,
  gatherExtraKind,
  insightsFile,
  isDataFile,
  isInResourceFolder,
  isWithin,
  mustGatherTree,
  nameOf,
  placeOf,
} from "./layout";
import type { Trees } from "./trees";
import { joinAdvice } from "./unpack/other-formats";

const STAND_INS = /x-(ipv[46]|mac)-\d{10}-x|domain\d{10}|\bobfuscated\.com|xxx\.xxx\.xxx\.xxx/;
const WORST_FIRST: CoverageState[] = ["unreadable", "read", "forbidden", "absent"];

/** The tree whose objects the file holds, if it is one of a tree's own files. */
function treeOf({ path, place }: FileReading, trees: Trees): string | undefined {
  if ("tree" in place) return place.tree;
  const insights = insightsFile(path);
  if (insights?.kind && trees.layoutOf(insights.tree) === "insights") return insights.tree;
  const isGatherExtra = trees.layoutOf(folderOf(path)) === "gather-extra";
  return isGatherExtra && (gatherExtraKind(path) || nameOf(path) === "config-resources.json")
    ? folderOf(path)
    : undefined;
}

/** A tree has hundreds of other files. Only those that someone may have added to it are input. */
function isInput(file: FileReading, trees: Trees): boolean {
  const tree = trees.around(file.path);
  if (tree === undefined || file.holds === "capture") return true;
  if (trees.layoutOf(tree) === "gather-extra") return false;
  if (file.isUnopened) return mustGatherTree(file.path) !== tree;
  const isAtTop = folderOf(file.path) === tree;
  if (file.holds === "objects") return !trees.isBallast(file.path);
  if (isAtTop && (file.holds === "text" || (file.holds === "unreadable" && !file.isEmpty)))
    return !file.path.endsWith(".log");
  if (file.holds === "text" && file.roots.length > 0) return false;
  return file.holds !== "other kinds" && isDataFile(file.path) && (isAtTop || isInResourceFolder(file.path));
}

/** A tar holds one folder after another, so only the folders that were open at the cut can be incomplete. */
function kindsCutShort(tree: string, files: FileReading[], { lastFile = "" }: Cut): Kind[] {
  if (!isWithin(lastFile, tree)) return [];
  const place = placeOf(lastFile);
  const isOpen = (file: FileReading): boolean =>
    "tree" in place && place.tree === tree && lastFile.includes("namespaces/")
      ? file.path.includes("namespaces/")
      : folderOf(file.path) === folderOf(lastFile) && !/\/[a-z]+s\.yaml$/.test(file.path);
  return files
    .filter(isOpen)
    .flatMap((file) => file.roots.flatMap((root) => Object.keys(root.coverage) as Kind[]));
}

function coverageOf(tree: string, files: FileReading[], notes: Note[], cuts: Cut[]): Coverage {
  const states = new Set<string>();
  for (const file of files) {
    for (const root of file.roots)
      for (const [kind, state] of Object.entries(root.coverage)) states.add(`${kind} ${state}`);
    // gather-extra writes `kind: List`, and leaves an empty file where a request failed.
    const named = "tree" in file.place ? undefined : gatherExtraKind(file.path);
    if (named)
      states.add(
        `${named} ${file.holds === "objects" || file.holds === "other kinds" ? "read" : "unreadable"}`,
      );
  }
  for (const kind of notes.flatMap((note) => note.forbidden ?? [])) states.add(`${kind} forbidden`);
  for (const kind of cuts.flatMap((cut) => kindsCutShort(tree, files, cut))) states.add(`${kind} unreadable`);
  const coverage: Coverage = {};
  for (const kind of KIND_NAMES) {
    const worst = WORST_FIRST.find((state) => states.has(`${kind} ${state}`));
    if (worst) coverage[kind] = worst;
  }
  return coverage;
}

/** An Insights archive is named after its time, in UTC, and its entries are stamped with it. */
function insightsTime(tree: string, files: FileReading[]): number | undefined {
  const [, day, hour, minute, second] =
    /insights-(\d{4}-\d\d-\d\d)-(\d\d)(\d\d)(\d\d)[^/]*$/.exec(tree) ?? [];
  const stamped = files.filter((file) => file.archives.at(-1) === tree).map((file) => file.modified ?? 0);
  return Date.parse(`${day}T${hour}:${minute}:${second}Z`) || stamped[0] || undefined;
}

function isoTime(time: number | undefined): string | null {
  return time && time < Date.UTC(9999, 0) ? new Date(time).toISOString() : null;
}

function treeRoot(tree: string, files: FileReading[], { trees, notes: allNotes, cuts }: Collector): Root {
  const layout = trees.layoutOf(tree) ?? "inspect";
  const notes = allNotes.filter((note) => isWithin(tree, note.folder));
  const [nearestTime] = notes
    .filter((note) => note.capturedAt)
    .sort((a, b) => b.folder.length - a.folder.length);
  const guestOf = /^hostedcluster-(.+)$/.exec(nameOf(tree))?.[1];
  nameDaemonsNodes(files.flatMap((file) => file.roots));
  const objects = new ObjectSet();
  for (const file of files) for (const root of file.roots) objects.addAll(root.objects);
  return {
    path: tree,
    layout,
    ...(guestOf && !files[0]?.archives.includes(tree) && { guestOf }),
    capturedAt: isoTime(layout === "insights" ? insightsTime(tree, files) : nearestTime?.capturedAt),
    coverage: coverageOf(tree, files, notes, cuts),
    revisions: CURRENT_REVISIONS,
    objects: objects.present(),
  };
}

function cutWarning({ path, cause, lastFile }: Cut): Warning {
  const stop = lastFile
    ? `Reading stopped at ${lastFile
        .slice(path.length + 1)
        .split("/")
        .slice(-3)
        .join("/")}`
    : "No file was read";
  const message = `The archive is truncated or damaged: ${joinAdvice(path) ?? cause}. ${stop}.`;
  return { path, message, truncated: true };
}

/** must-gather-clean leaves a watermark beside the tree. Its stand-ins show even where that was not passed on. */
function markObfuscated(root: Root, notes: Note[]): Root {
  const { HostedCluster = [], HostedControlPlane = [] } = root.objects;
  const obfuscated =
    notes.some((note) => note.obfuscated && isWithin(root.path, note.folder)) ||
    STAND_INS.test(JSON.stringify([HostedCluster, HostedControlPlane]));
  return obfuscated ? { ...root, obfuscated } : root;
}

/** The dump of a KubeVirt pool on a third cluster has a few of that cluster's namespaces, and nothing that names it. */
function isExternalInfra(tree: string, trees: Trees): boolean {
  const folder = folderOf(tree);
  return nameOf(folder) === "external-infra-clusters" && trees.layoutOf(folderOf(folder)) !== undefined;
}

const EXTERNAL_INFRA =
  "This folder was not used: it is from the cluster that runs a pool's virtual machines, which is neither the management cluster nor the guest. To check it, give it by itself.";

/** `oc get co etcd -o yaml` does not say that the other operators are well. */
function withoutExcerpts(loose: Root[]): Root[] {
  const names = loose.flatMap(
    ({ objects }) => objects.ClusterOperator?.map(({ metadata }) => metadata.name) ?? [],
  );
  if (names.length === 0 || !isExcerpt("ClusterOperator", names)) return loose;
  return loose.map((root) => {
    const { ClusterOperator: state, ...coverage } = root.coverage;
    return state === "read" ? { ...root, coverage } : root;
  });
}

function unusedKindsWarning({ path, unusedKinds = [] }: FileReading): Warning[] {
  const kinds = unusedKinds.slice(0, 8).join(", ") + (unusedKinds.length > 8 ? " and more" : "");
  return kinds
    ? [{ path, message: `These of its objects were not used, because no check reads them: ${kinds}.` }]
    : [];
}

export interface Assembled {
  roots: Root[];
  warnings: Warning[];
  /** The files that counted. */
  files: FileReading[];
}

export function assemble(collector: Collector): Assembled {
  const { trees, notes } = collector;
  const isWanted = (archives: string[]): boolean => !archives.some((archive) => trees.ownsArchive(archive));
  const files = collector.files
    .filter((file) => isWanted(file.archives) && !trees.isInsightsExtra(file.path))
    .filter((file) => treeOf(file, trees) !== undefined || isInput(file, trees))
    .sort((a, b) => (a.path < b.path ? -1 : Number(a.path > b.path)));

  const byTree = new Map<string, FileReading[]>();
  const loose: Root[] = [];
  const warnings = collector.cuts.filter((cut) => isWanted([...cut.archives, cut.path])).map(cutWarning);
  for (const file of files) {
    const tree = treeOf(file, trees);
    if (tree === undefined || file.holds !== "other kinds")
      for (const each of file.warnings) warnings.push(each);
    if (trees.around(file.path) === undefined) warnings.push(...unusedKindsWarning(file));
    if (tree === undefined) for (const root of file.roots) loose.push(root);
    else if (byTree.has(tree)) byTree.get(tree)?.push(file);
    else byTree.set(tree, [file]);
  }
  for (const tree of [...byTree.keys()].filter((each) => isExternalInfra(each, trees))) {
    byTree.delete(tree);
    warnings.push({ path: tree, message: EXTERNAL_INFRA });
  }
  const treeRoots = [...byTree].map(([tree, ofTree]) => treeRoot(tree, ofTree, collector));
  const roots = [
    ...treeRoots.filter((root) => Object.keys(root.coverage).length > 0),
    ...withoutExcerpts(loose),
  ];
  return { roots: roots.map((root) => markObfuscated(root, notes)), warnings, files };
}

import { type BuildFile, unpackBuilds } from "./build-file";
import bundledFile from "./data/builds.json" with { type: "json" };
import { fnv1a } from "./fnv";
import type { GoDialect } from "./go-json";
import { type Layout, LayoutPacker } from "./layout";

export { type BuildFile, buildFileSchema } from "./build-file";

/** A set of openshift/hypershift commits that hash alike. One source gives both the operators. */
export interface Build extends GoDialect {
  /** A name to show. Go by `tags` and `releases` for what ships it. */
  id: string;
  /** The day of the commit that the layout was read from. */
  date: string;
  /** The Go type ClusterConfiguration. */
  layout: Layout;
  /** Whether the text passes through the fix for OCPBUGS-50860 before it is hashed. */
  mapper: boolean;
  tags: string[];
  /** The other refs that it was added by, such as main or FETCH_HEAD. They move, so only the last build added has each. */
  branches?: string[];
  /** The OpenShift minors, such as 4.17, of which some z-stream may carry this build as its control plane operator. */
  releases: string[];
  /** The first 12 digits of each commit. */
  commits: string[];
}

export interface BuildTable {
  version: string;
  /** The bundled builds in the order of their layouts' history, then the added ones. */
  builds: Build[];
}

const bundled = unpackBuilds(bundledFile as BuildFile);

export const bundledBuilds: BuildTable = {
  version: bundled.reduce((newest, { date }) => (date > newest ? date : newest), ""),
  builds: bundled,
};

/** Whether two builds give the same hash for every configuration. */
export function hashAlike(a: Build, b: Build): boolean {
  const packer = new LayoutPacker();
  const traits = ({ layout, mapper, shortEscapes, omitzero }: Build): string =>
    [packer.pack(layout), mapper, shortEscapes, omitzero].join();
  return traits(a) === traits(b);
}

const union = (a: string[], b: string[]): string[] => [...new Set([...a, ...b])];

/**
 * A build with a known id extends that build. If it hashes differently it gets an id of its own, because Captures keep
 * hashes by id.
 */
export function withBuild(earlier: Build[], added: Build): Build[] {
  const stays = (branch: string): boolean => !added.branches?.includes(branch);
  const builds = earlier.map((build) =>
    build.branches ? { ...build, branches: build.branches.filter(stays) } : build,
  );
  const known = builds.find(({ id }) => id === added.id);
  if (!known) return [...builds, added];
  if (!hashAlike(known, added)) return withBuild(builds, { ...added, id: `${added.id}+added` });
  return builds.with(builds.indexOf(known), {
    ...known,
    date: added.date > known.date ? added.date : known.date,
    tags: union(known.tags, added.tags),
    ...(added.branches && { branches: union(known.branches ?? [], added.branches) }),
    releases: union(known.releases, added.releases),
    commits: union(known.commits, added.commits),
  });
}

function versionWith({ version }: BuildTable, files: BuildFile[]): string {
  return files.length === 0 ? version : `${version}+${fnv1a(JSON.stringify(files))}`;
}

export function addBuilds(table: BuildTable, files: BuildFile[]): BuildTable {
  if (files.length === 0) return table;
  return {
    version: versionWith(table, files),
    builds: files.flatMap(unpackBuilds).reduce(withBuild, table.builds),
  };
}

/** An earlier version of the table is the bundled builds and the first few files, unless one of those was removed. */
export function tableAtVersion(files: BuildFile[], version: string): BuildTable | undefined {
  const count = [0, ...files.map((_, index) => index + 1)].find(
    (each) => versionWith(bundledBuilds, files.slice(0, each)) === version,
  );
  return count === undefined ? undefined : addBuilds(bundledBuilds, files.slice(0, count));
}

const SHORTEST_COMMIT = 7;

/** The build of a tag (with or without its v), an added branch, a commit or a build id. */
export function findBuild(table: BuildTable, ref: string): Build | undefined {
  const named =
    table.builds.find(({ branches }) => branches?.includes(ref)) ??
    table.builds.findLast(({ id, tags }) => id === ref || tags.includes(ref) || tags.includes(`v${ref}`));
  if (named || !/^[0-9a-f]+$/i.test(ref) || ref.length < SHORTEST_COMMIT || ref.length > 40) return named;
  const prefix = ref.toLowerCase().slice(0, 12);
  const matches = (build: Build): string[] => build.commits.filter((commit) => commit.startsWith(prefix));
  // An ambiguous prefix names no build.
  if (new Set(table.builds.flatMap(matches)).size !== 1) return undefined;
  return table.builds.findLast((build) => matches(build).length > 0);
}

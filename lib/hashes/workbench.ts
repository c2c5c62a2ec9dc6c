// What the workbench makes of a pasted configuration. All of it runs in the browser.
import { CORE_SCHEMA, loadAll, mergeTag, YAMLException } from "js-yaml";
import { groupBy } from "@/lib/fleet/group-by";
import type { Build, BuildTable } from "@/lib/mcs-hash/builds";
import { hashConfiguration } from "@/lib/mcs-hash/hash";
import { type MessageHashes, parseMessage } from "./message";
import { predict, type Prediction } from "./recompute";

export const MAX_PASTE_LENGTH = 500_000;

export interface Paste {
  value: unknown;
  /** What the text was taken to be. */
  readAs: string;
}

type Mapping = Record<string, unknown>;

const isMapping = (value: unknown): value is Mapping =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const mappingOf = (value: unknown): Mapping => (isMapping(value) ? value : {});

/** A message or a prompt pasted above or below the manifest. Blanking it keeps the line numbers. */
const STRAY_LINE = /^(?:[^\s{].*waiting for update.*|\$ .*|```\w*)$/gm;

function pick(documents: unknown[]): Paste | { error: string } {
  const objects = documents
    .flatMap((each): unknown[] => [mappingOf(each).items ?? each].flat())
    .filter((each) => each !== null && each !== undefined);
  const ofKind = (kind: string): Mapping[] => objects.filter(isMapping).filter((each) => each.kind === kind);
  const holders = ofKind("HostedCluster").length > 0 ? ofKind("HostedCluster") : ofKind("HostedControlPlane");
  const [only, ...others] = holders.length > 0 ? holders : objects;
  if (others.length > 0)
    return { error: `This holds ${others.length + 1} objects. Paste one HostedCluster.` };
  if (!isMapping(only))
    return { error: "Expected a HostedCluster, or the contents of its spec.configuration." };
  if (holders.length > 0)
    return { value: mappingOf(only.spec).configuration, readAs: `a ${String(only.kind)}` };
  if ("kind" in only) return { error: "This object is neither a HostedCluster nor a HostedControlPlane." };
  const spec = mappingOf(only.spec ?? only);
  const isWrapped = "spec" in only || "configuration" in spec;
  return { value: isWrapped ? spec.configuration : only, readAs: "a spec.configuration" };
}

/** Null when the text holds no document. */
export function readPaste(text: string): Paste | { error: string } | null {
  if (text.length > MAX_PASTE_LENGTH)
    return { error: "This is over 500,000 characters. Paste one HostedCluster." };
  const manifest = text
    .replace(/^[ \u00a0]+/gm, (indent) => " ".repeat(indent.length))
    .replace(STRAY_LINE, "");
  if (manifest.trim() === "") return null;
  try {
    return pick(loadAll(manifest, { schema: CORE_SCHEMA.withTags(mergeTag), maxAliases: 20 }));
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    return { error: `Line ${(error.mark?.line ?? 0) + 1} is not valid YAML or JSON: ${error.reason}.` };
  }
}

export interface Comparison {
  operators: Build[];
  controlPlanes: Build[];
  /** A row for each operator, a column for each control plane. */
  rows: Prediction[][];
  /** The builds that give each hash when they read the configuration as it stands. */
  byHash: Map<string | null, Build[]>;
  /** Why some build cannot decode it. */
  problem: string | undefined;
  /** Top-level keys that no build knows, and that therefore change no hash. */
  ignored: string[];
}

export function compareBuilds(value: unknown, { builds }: BuildTable): Comparison {
  // A build that is in no tag and no release was added from a commit, and may become either operator.
  const isEither = ({ id, tags, releases }: Build): boolean =>
    id === "main" || tags.length + releases.length === 0;
  const operators = builds.filter((build) => build.tags.length > 0 || isEither(build));
  const controlPlanes = builds.filter((build) => build.releases.length > 0 || isEither(build));
  const results = new Map(builds.map((build) => [build, hashConfiguration(value, build)]));
  const sections = builds.flatMap(({ layout }) =>
    typeof layout === "object" && "struct" in layout ? layout.struct : [],
  );
  const configuration = { value, kind: "HostedCluster", source: "" } as const;
  return {
    operators,
    controlPlanes,
    rows: operators.map((operator) => predict(configuration, [operator], controlPlanes)),
    byHash: groupBy(builds, (build) => results.get(build)?.hash ?? null),
    problem: [...results.values()].find(({ error }) => error)?.error,
    ignored: Object.keys(mappingOf(value)).filter((key) => !sections.some(({ name }) => name === key)),
  };
}

export interface MessageReading extends MessageHashes {
  controlPlaneBuilds: Build[];
  operatorBuilds: Build[];
}

/** Which builds give the A and the B of a pasted "waiting for update A != B". */
export function readMessage(text: string, { byHash, rows }: Comparison): MessageReading | null {
  const hashes = parseMessage(text);
  if (!hashes) return null;
  // The control plane hashes the operator's copy, which may lack fields that the operator does not know.
  const throughOperator = rows
    .flat()
    .filter(
      (each) => each.operator.hash === hashes.operator && each.controlPlane.hash === hashes.controlPlane,
    )
    .map((each) => each.controlPlane.build);
  return {
    ...hashes,
    controlPlaneBuilds: [...new Set([...(byHash.get(hashes.controlPlane) ?? []), ...throughOperator])],
    operatorBuilds: byHash.get(hashes.operator) ?? [],
  };
}

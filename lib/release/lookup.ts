import type { Catalogue, ReleaseFact } from "./catalogue";
import { parseKernel, parseOsBuild } from "./node-info";

interface Keys {
  version: string;
  osBuild: string;
  osImageDigest: string;
  releaseDigest: string;
  /** Without architecture and variant. */
  kernel: string;
}

// A catalogue is plain data, so its index is kept beside it and built on first use.
const indexes = new WeakMap<Catalogue, Map<string, ReleaseFact[]>>();

function keysOf(fact: ReleaseFact): [keyof Keys, string | undefined][] {
  return [
    ["version", fact.version],
    ["osBuild", fact.osBuild],
    ["osImageDigest", fact.osImageDigest],
    ["kernel", fact.kernel && parseKernel(fact.kernel).release],
    ...(fact.releaseDigests ?? []).map((digest): [keyof Keys, string] => ["releaseDigest", digest]),
  ];
}

function buildIndex(catalogue: Catalogue): Map<string, ReleaseFact[]> {
  const index = new Map<string, ReleaseFact[]>();
  for (const fact of [...catalogue.added, ...catalogue.bundled]) {
    for (const [field, value] of keysOf(fact)) {
      if (value === undefined) continue;
      const facts = index.get(`${field} ${value}`);
      if (facts) facts.push(fact);
      else index.set(`${field} ${value}`, [fact]);
    }
  }
  indexes.set(catalogue, index);
  return index;
}

/** The facts that have this value in this field, added ones first. */
export function findFacts(catalogue: Catalogue, field: keyof Keys, value: string): readonly ReleaseFact[] {
  return (indexes.get(catalogue) ?? buildIndex(catalogue)).get(`${field} ${value}`) ?? [];
}

/** A release can carry two operating systems: its default one, and RHEL 10 beside it. */
export function isRhel10(os: Pick<ReleaseFact, "osBuild" | "osImageTag" | "kernel">): boolean {
  if (os.osBuild) return parseOsBuild(os.osBuild).rhelMajor === 10;
  return os.osImageTag?.endsWith("-coreos-10") ?? os.kernel?.includes(".el10") ?? false;
}

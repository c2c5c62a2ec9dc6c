import type { ReleaseFact } from "./catalogue";
import osBuilds from "./data/os-builds.json" with { type: "json" };
import osImages from "./data/os-images.json" with { type: "json" };
import osPackages from "./data/os-packages.json" with { type: "json" };

const commitOfMinor = new Map(Object.entries(osImages.commits));

function imageFacts(row: (typeof osImages.rows)[number]): ReleaseFact[] {
  const commit = commitOfMinor.get(row.version.split(".", 2).join("."));
  const source = `${osImages.repository}@${commit}:${osImages.file}`;
  return (["x86_64", "aarch64"] as const)
    .filter((architecture) => row[architecture] !== undefined)
    .map((architecture) => ({
      version: row.version,
      architecture,
      osImageTag: row.tag,
      osImageDigest: row[architecture],
      evidence: "build-pin",
      source,
    }));
}

function packageFact(row: (typeof osPackages.rows)[number]): ReleaseFact {
  return { ...row, architecture: osPackages.architecture, evidence: "rpm-list", source: osPackages.source };
}

export const bundledDate = osBuilds.date;

// A test holds these against the schema, so that starting up need not.
export const bundledFacts: ReleaseFact[] = [
  ...(osBuilds.rows as ReleaseFact[]),
  ...osPackages.rows.map(packageFact),
  ...osImages.rows.flatMap(imageFacts),
];

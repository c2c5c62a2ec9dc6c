// Compares what nodes run with what is known of their release, strongest evidence first.
import { canConfirm, type Catalogue, type ReleaseFact } from "@/lib/release/catalogue";
import { findFacts, isRhel10 } from "@/lib/release/lookup";
import { openshiftMinorOfKubelet, parseKernel, parseOsBuild, parseRuntime } from "@/lib/release/node-info";
import { compareVersions, digestOfImage, minorIndex, minorName, parseVersion } from "@/lib/release/version";
import type { NodeOs, OsField } from "../node-os";
import type { Cohort } from "./cohorts";
import { type Comparison, factEvidence, FIELD_NAMES, type Mismatch } from "./comparison";
import { namesOneImage, sharingOf } from "./os-images";

const CATALOGUED_FIELDS = ["build", "kernel", "runtime"] as const;
type CataloguedField = (typeof CATALOGUED_FIELDS)[number];

/** Before 4.12 each architecture had OS builds of its own. */
const FIRST_MINOR_WITH_COMMON_BUILDS = 12;

function minorsOf(os: NodeOs): [OsField, number | null][] {
  const runtime = parseRuntime(os.reported.containerRuntimeVersion ?? "");
  return [
    ["build", parseOsBuild(os.build ?? "").openshiftMinor],
    // The runtime can trail the kubelet, so it speaks only in its absence.
    os.kubelet
      ? ["kubelet", openshiftMinorOfKubelet(os.kubelet)]
      : ["runtime", runtime?.openshiftMinor ?? null],
  ];
}

function wrongMinor(os: NodeOs, release: string): Mismatch | undefined {
  const declared = minorIndex(release);
  if (declared === null) return undefined;
  // A prerelease starts out on the previous minor's OS and kubelet.
  const oldest = parseVersion(release)?.prerelease ? declared - 1 : declared;
  for (const [field, minor] of minorsOf(os)) {
    if (minor === null || (minor >= oldest && minor <= declared)) continue;
    return { result: "wrong", confirmed: true, runs: minorName(minor), field, expected: null, evidence: [] };
  }
  return undefined;
}

function valueIn(fact: ReleaseFact, field: CataloguedField): string | undefined {
  if (field === "kernel") return fact.kernel && parseKernel(fact.kernel).release;
  return field === "build" ? fact.osBuild : fact.runtime;
}

function describes(fact: ReleaseFact, os: NodeOs): boolean {
  if (isRhel10(fact) !== os.rhel10) return false;
  if ((minorIndex(fact.version) ?? 0) >= FIRST_MINOR_WITH_COMMON_BUILDS) return true;
  return (fact.architecture ?? "x86_64") === (os.architecture ?? "x86_64");
}

/** The newest release that is known to have this OS. */
function releaseWith(os: NodeOs, catalogue: Catalogue): ReleaseFact | undefined {
  const byBuild = os.build && namesOneImage(os.build) ? findFacts(catalogue, "osBuild", os.build) : [];
  const byPackages = findFacts(catalogue, "kernel", os.kernel ?? "").filter(
    (fact) => fact.runtime === os.runtime,
  );
  // Packages name a release only when no other release has the same.
  const isUnique = new Set(byPackages.map((fact) => fact.version)).size === 1;
  return [...byBuild, ...(byBuild.length === 0 && isUnique ? byPackages : [])].sort(
    (a, b) => Number(canConfirm(b)) - Number(canConfirm(a)) || compareVersions(b.version, a.version),
  )[0];
}

function againstFacts(os: NodeOs, facts: ReleaseFact[], catalogue: Catalogue): Comparison {
  const agreeing: [CataloguedField, ReleaseFact][] = [];
  for (const field of CATALOGUED_FIELDS) {
    const stating = facts.filter((fact) => valueIn(fact, field));
    const [first] = stating;
    if (!first || !os[field]) continue;
    const same = stating.find((fact) => valueIn(fact, field) === os[field]);
    if (!same) {
      const expected = valueIn(first, field) ?? "";
      const runs = releaseWith(os, catalogue)?.version ?? null;
      const evidence = [factEvidence(first, FIELD_NAMES[field], expected)];
      return { result: "wrong", confirmed: canConfirm(first), runs, field, expected, evidence };
    }
    agreeing.push([field, same]);
    // The build settles it. A kernel that differs on top of it is a hotfix or a real-time variant.
    if (field === "build" && namesOneImage(os.build ?? "")) break;
  }
  const [best] = agreeing;
  return best
    ? { result: "match", fields: agreeing.map(([field]) => field), fact: best[1] }
    : { result: "unknown" };
}

/** The catalogue may lack the release's own build, yet know that the nodes' build is another release's. */
function anotherReleasesBuild(os: NodeOs, release: string, catalogue: Catalogue): Mismatch | undefined {
  const owner = releaseWith(os, catalogue);
  if (!owner?.osBuild || owner.osBuild !== os.build || !namesOneImage(owner.osBuild)) return undefined;
  const sharing = sharingOf(release, owner.version, os, catalogue);
  if (owner.version === release || sharing.result === "shared") return undefined;
  return {
    result: "wrong",
    confirmed: sharing.result === "distinct" && canConfirm(owner),
    runs: owner.version,
    field: "build",
    expected: null,
    evidence: [
      factEvidence(owner, FIELD_NAMES.build, owner.osBuild),
      ...(sharing.result === "distinct" ? sharing.evidence : []),
    ],
  };
}

/** A digest that the catalogue lacks proves nothing, since multi-architecture payloads have their own. */
function anotherReleasesImage({ config, os, release }: Cohort, catalogue: Catalogue): Mismatch | undefined {
  const url = config?.spec?.osImageURL ?? "";
  const owners = findFacts(catalogue, "osImageDigest", digestOfImage(url) ?? "");
  const owner = owners.at(-1);
  if (!config || !owner || owners.some((fact) => fact.version === release)) return undefined;
  const sharing = sharingOf(release, owner.version, os, catalogue);
  if (sharing.result !== "distinct") return undefined;
  const label = `MachineConfig ${config.metadata.name} spec.osImageURL`;
  const evidence = [{ label, value: url, source: config.source }, ...sharing.evidence];
  return { result: "wrong", confirmed: true, runs: owner.version, field: "build", expected: null, evidence };
}

export function compareWithRelease(cohort: Cohort, catalogue: Catalogue): Comparison {
  const { os, release } = cohort;
  const minor = wrongMinor(os, release);
  if (minor) return { ...minor, runs: releaseWith(os, catalogue)?.version ?? minor.runs };

  const facts = findFacts(catalogue, "version", release).filter((fact) => describes(fact, os));
  const proven = againstFacts(os, facts.filter(canConfirm), catalogue);
  if (proven.result === "wrong" || (proven.result === "match" && proven.fields.includes("build")))
    return proven;

  const own = proven.result === "match" ? proven : againstFacts(os, facts, catalogue);
  const other = anotherReleasesImage(cohort, catalogue) ?? anotherReleasesBuild(os, release, catalogue);
  return other && (other.confirmed || own.result === "unknown") ? other : own;
}

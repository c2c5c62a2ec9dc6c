export interface Version {
  major: number;
  minor: number;
  /** Null for a bare minor such as `v3.10`. */
  patch: number | null;
  /** What follows the dash: `rc.4`, `0.nightly-2024-08-01-082745`. */
  prerelease: string | null;
}

// OpenShift 3 has versions of up to five numbers (v3.6.173.0.96). A `+commit` suffix carries no order.
const VERSION = /^v?(\d{1,4})\.(\d{1,4})(?:\.(\d{1,6})(?:\.\d+)*)?(?:-([0-9A-Za-z][\w.-]*))?(?:\+[\w.-]*)?$/;
const ARCHITECTURE_SUFFIX = /-(x86_64|amd64|aarch64|arm64|ppc64le|s390x|multi)$/;

/** OpenShift 5.0 and 4.23 are one release under two numbers. */
const FIRST_MINOR_OF_5 = 23;

/** Reads a release, kubelet or runtime version, with or without its leading `v`. */
export function parseVersion(text: string): Version | null {
  const match = VERSION.exec(text.trim());
  if (!match) return null;
  const [, major, minor, patch, prerelease] = match;
  return {
    major: Number(major),
    minor: Number(minor),
    patch: patch === undefined ? null : Number(patch),
    prerelease: prerelease ?? null,
  };
}

/** Orders any two strings: oldest version first, a prerelease before its release, unparsable text last. */
export function compareVersions(a: string, b: string): number {
  const left = parseVersion(a);
  const right = parseVersion(b);
  if (!left || !right) return Number(!left) - Number(!right) || compareNaturally(a, b);
  return (
    left.major - right.major ||
    left.minor - right.minor ||
    (left.patch ?? -1) - (right.patch ?? -1) ||
    Number(left.prerelease === null) - Number(right.prerelease === null) ||
    compareNaturally(left.prerelease ?? "", right.prerelease ?? "") ||
    compareNaturally(a, b)
  );
}

/** Compares runs of digits as numbers, so that rc.9 comes before rc.10. Only equal strings tie. */
export function compareNaturally(a: string, b: string): number {
  return compareText(padNumbers(a), padNumbers(b)) || compareText(a, b);
}

function padNumbers(text: string): string {
  return text.replace(/\d+/g, (digits) => digits.padStart(16, "0"));
}

function compareText(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}

/** The tag of an image reference. The colon of a registry's port is not a tag. */
export function tagOfImage(image: string): string | null {
  const [name = ""] = image.trim().split("@");
  return name.slice(name.lastIndexOf("/") + 1).split(":")[1] ?? null;
}

export function digestOfImage(image: string): string | null {
  return /(?:^|@)(sha256:[0-9a-f]{64})$/.exec(image.trim())?.[1] ?? null;
}

/** The release that an image's tag names. Null for a bare digest, and for a tag such as `latest` or `4.15`. */
export function versionOfImage(image: string): string | null {
  const version = tagOfImage(image)?.replace(ARCHITECTURE_SUFFIX, "").replace(/^v/, "");
  if (version === undefined) return null;
  return (parseVersion(version)?.patch ?? null) === null ? null : version;
}

/** Numbers the minors of OpenShift 4 and 5 in one sequence, so that they can be subtracted. */
export function minorIndex(version: string): number | null {
  const parsed = parseVersion(version);
  if (parsed?.major === 4) return parsed.minor;
  if (parsed?.major === 5) return FIRST_MINOR_OF_5 + parsed.minor;
  return null;
}

/** The inverse of `minorIndex`. 23 is named 5.0. */
export function minorName(index: number): string {
  return index < FIRST_MINOR_OF_5 ? `4.${index}` : `5.${index - FIRST_MINOR_OF_5}`;
}

/** "4.17" for "4.17.20". Text that is not a version stays as it is. */
export function minorOf(version: string): string {
  const parsed = parseVersion(version);
  return parsed ? `${parsed.major}.${parsed.minor}` : version;
}

import { minorIndex, parseVersion } from "./version";

export type OsFamily = "rhcos" | "scos" | "fcos" | "rhel" | "windows" | "other";

export interface OsImage {
  family: OsFamily;
  /** The CoreOS build id. Null on any other system. */
  build: string | null;
}

export interface OsBuild {
  /** As `minorIndex` counts. From 4.19 the id names RHEL alone, and this is null. */
  openshiftMinor: number | null;
  rhelMajor: number | null;
}

export interface Kernel {
  /** Without architecture and variant, which differ between healthy nodes: `5.14.0-427.59.1.el9_4`. */
  release: string;
  architecture: string | null;
  variant: "rt" | "64k" | "rt-64k" | null;
}

export interface Runtime {
  name: string;
  version: string;
  /** From the `rhaos4.15` in a package's release, as `minorIndex` counts. */
  openshiftMinor: number | null;
}

const FAMILIES: [RegExp, OsFamily][] = [
  [/^Red Hat (Enterprise Linux )?CoreOS/, "rhcos"],
  [/^CentOS Stream CoreOS/, "scos"],
  [/^Fedora CoreOS/, "fcos"],
  [/^(Red Hat Enterprise Linux|OpenShift Enterprise)/, "rhel"],
  [/^Windows/, "windows"],
];

/** Reads a node's `osImage`. */
export function parseOsImage(osImage: string): OsImage {
  return {
    family: FAMILIES.find(([pattern]) => pattern.test(osImage))?.[1] ?? "other",
    build: /CoreOS\s(\d+\.\d+\.\d[\d.-]*)/.exec(osImage)?.[1] ?? null,
  };
}

export function parseOsBuild(build: string): OsBuild {
  // The builds of 2019 padded the minor with a zero: 410.8.2019… is 4.1, while 410.84.2021… is 4.10.
  const classic = /^4(\d)0\.(8)\.2019/.exec(build) ?? /^4(\d\d?)\.(\d)\d?\.\d{8}/.exec(build);
  if (classic) return { openshiftMinor: Number(classic[1]), rhelMajor: Number(classic[2]) };
  const rhel = /^(\d\d?)\.\d\d?\.\d{8}-/.exec(build);
  return { openshiftMinor: null, rhelMajor: rhel ? Number(rhel[1]) : null };
}

/** Reads a node's `kernelVersion`, or that column of a table, where the architecture may follow in brackets. */
export function parseKernel(text: string): Kernel {
  const [kernel = ""] = text.trim().split(/\s/);
  const match = /^(.+)\.(x86_64|aarch64|ppc64le|s390x)(?:\+(rt-64k|rt|64k))?$/.exec(kernel);
  const release = match?.[1] ?? kernel;
  // Up to RHEL 9.2 the real-time kernel was a package with its own release: 305.28.1.rt7.100.el8_4.
  const realTime = /\.rt\d+\.\d+(?=\.)/;
  return {
    release: release.replace(realTime, ""),
    architecture: match?.[2] ?? null,
    variant: realTime.test(release) ? "rt" : ((match?.[3] as Kernel["variant"]) ?? null),
  };
}

/** Reads a node's `containerRuntimeVersion`. */
export function parseRuntime(text: string): Runtime | null {
  const [, name, version] = /^([\w-]+):\/\/(\S+)$/.exec(text.trim()) ?? [];
  if (!name || !version) return null;
  const packagedFor = /\.rhaos(\d+\.\d+)/.exec(version)?.[1];
  return { name, version, openshiftMinor: packagedFor ? minorIndex(packagedFor) : null };
}

/** The Kubernetes minor of a kubelet: 28 for `v1.28.12+396c881`. Its patch is unrelated to OpenShift's. */
export function kubeletMinor(kubelet: string): number | null {
  const version = parseVersion(kubelet);
  return version?.major === 1 ? version.minor : null;
}

/** The Kubernetes minor that an OpenShift release is built on. No release used 1.15. */
export function kubernetesMinorOf(release: string): number | null {
  const version = parseVersion(release);
  if (version?.major === 3) return version.minor;
  const index = minorIndex(release);
  if (index === null) return null;
  return index + (index < 3 ? 12 : 13);
}

/** The OpenShift 4 or 5 minor that ships a kubelet, as `minorIndex` counts. */
export function openshiftMinorOfKubelet(kubelet: string): number | null {
  const minor = kubeletMinor(kubelet);
  if (minor === null || minor < 13 || minor === 15) return null;
  return minor - (minor < 15 ? 12 : 13);
}

const KERNEL_NAMES = new Map([
  ["amd64", "x86_64"],
  ["arm64", "aarch64"],
]);

/** An architecture as the kernel spells it, given that or Go's name. */
export function kernelArchitecture(name: string): string {
  return KERNEL_NAMES.get(name) ?? name;
}

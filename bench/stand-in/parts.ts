// What constructed objects of every kind share.
import { hash } from "node:crypto";
import { apiKindOf, KINDS } from "@/lib/capture/kinds";
import { bundledCatalogue } from "@/lib/release/catalogue";
import { findFacts } from "@/lib/release/lookup";
import { minorIndex } from "@/lib/release/version";

export const CREATED = "2025-12-01T09:00:00Z";
export const CHANGED = "2025-12-08T14:30:00Z";

const MINUTE = 60_000;
const STARTED = Date.now();

/** The clock steps every half hour, so that pulls in between are alike, and what is moving never stalls. */
export function minutesAgo(minutes: number): string {
  const now = Date.now();
  return timeAt(now - ((now - STARTED) % (30 * MINUTE)) - minutes * MINUTE);
}

const timeAt = (milliseconds: number) => new Date(milliseconds).toISOString().replace(/\.\d+/, "");

export const minutesAfter = (time: string, minutes: number) => timeAt(Date.parse(time) + minutes * MINUTE);

export const hex = (seed: string, length: number) => hash("sha256", seed).slice(0, length);

export const uuid = (seed: string) => hex(seed, 30).replace(/(.{8})(.{4})(.{3})(.{3})/, "$1-$2-4$3-8$4-");

export function apiVersionOf(kind: string): string {
  const { group } = KINDS[kind].api;
  const isBeta = ["hypershift.openshift.io", "cluster.x-k8s.io", "machine.openshift.io"].includes(group);
  return group ? `${group}/${isBeta ? "v1beta1" : "v1"}` : "v1";
}

/** `cluster` keeps apart the uids of namesakes in different clusters. */
export function object(cluster: string, kind: string, metadata, body = {}) {
  const uid = uuid(`${cluster} ${kind} ${metadata.namespace} ${metadata.name}`);
  return {
    apiVersion: apiVersionOf(kind),
    kind: apiKindOf(kind),
    metadata: { uid, resourceVersion: "1", generation: 1, creationTimestamp: CREATED, ...metadata },
    ...body,
  };
}

export const ownedBy = ({ apiVersion, kind, metadata: { name, uid } }) => [
  { apiVersion, kind, name, uid, controller: true, blockOwnerDeletion: true },
];

export function condition(type: string, status = "True", reason = "AsExpected", message?: string) {
  return { type, status, reason, message, lastTransitionTime: CHANGED };
}

export const releaseImage = (version: string) => `quay.io/openshift-release-dev/ocp-release:${version}-multi`;

/** Every cluster was installed with the first, and took one a day up to its own. */
export const RELEASES = ["4.17.15", "4.17.20", "4.17.30", "4.18.14", "4.18.20", "4.19.10", "4.20.5"];

/** With `startedTime`, the update to `version` is still under way. */
export function versionStatus(version: string, startedTime?: string) {
  const history = RELEASES.slice(0, RELEASES.indexOf(version) + 1).map((each, day) => {
    const start = Date.parse(CREATED) + day * 1440 * MINUTE;
    const course =
      startedTime && each === version
        ? { state: "Partial", startedTime }
        : {
            state: "Completed",
            startedTime: timeAt(start),
            completionTime: timeAt(start + (35 + (parseInt(hex(each, 2), 16) % 40)) * MINUTE),
          };
    return { version: each, image: releaseImage(each), ...course };
  });
  // It is offered every later release of its own minor and the next.
  const availableUpdates = RELEASES.slice(RELEASES.indexOf(version) + 1)
    .filter((each) => minorIndex(each) - minorIndex(version) <= 1)
    .map((each) => ({ version: each }));
  return { desired: { version, image: releaseImage(version) }, availableUpdates, history: history.reverse() };
}

/** The kernel and CRI-O are the catalogue's. The OS build and the kubelet's patch number are constructed. */
export function nodeInfo(version: string) {
  const { kernel, runtime } = findFacts(bundledCatalogue, "version", version).find((fact) => fact.kernel);
  const [, minor, patch] = version.split(".").map(Number);
  const day = String((patch % 28) + 1).padStart(2, "0");
  const build = minor < 19 ? `4${minor}.94.2025${minor - 6}${day}0000-0` : `9.6.2025${minor - 9}${day}-0`;
  return {
    architecture: "amd64",
    operatingSystem: "linux",
    osImage: `Red Hat Enterprise Linux CoreOS ${build}`,
    kernelVersion: kernel,
    containerRuntimeVersion: `cri-o://${runtime}`,
    kubeletVersion: `v${runtime.split("-")[0]}`,
  };
}

export const times = <T>(count: number, make: (index: number) => T) =>
  Array.from({ length: count }, (_, index) => make(index));

import type { Coverage, CoverageState, Root } from "@/lib/capture/capture";
import { type Kept, KIND_NAMES, type Kind, type Objects } from "@/lib/capture/kinds";
import { eachObject, ObjectSet } from "@/lib/capture/object-set";
import { newestTime } from "@/lib/kube/conditions";
import type { Condition } from "@/lib/kube/types";
import type { Cluster } from "./cluster";

const BEST_FIRST: CoverageState[] = ["read", "unreadable", "forbidden", "absent"];

/** Kinds whose objects come and go in the ordinary life of a cluster. */
const SHORT_LIVED: Kind[] = ["Node", "Machine", "MachineSet", "ReplicaSet", "Pod"];

function listOf(kind: Kind, { metadata }: Kept): string {
  return `${kind}/${metadata.namespace}`;
}

/** When each list of short-lived objects was last collected whole. */
function lastListed(roots: Root[]): Map<string, number> {
  // `oc adm inspect` of a single pod or node takes no Deployments, and Insights takes only some pods.
  const whole = roots.filter(
    ({ layout, coverage }) => (layout === "inspect" || layout === "live") && coverage.Deployment === "read",
  );
  const times = new Map<string, number>();
  for (const { objects, coverage, capturedAt } of whole) {
    const lists = SHORT_LIVED.filter((kind) => coverage[kind] === "read").flatMap(
      (kind) => objects[kind]?.map((each) => listOf(kind, each)) ?? [],
    );
    for (const list of new Set(lists))
      times.set(list, Math.max(times.get(list) ?? 0, Date.parse(capturedAt ?? "") || 0));
  }
  return times;
}

/** Of two dumps of one cluster, a pod or node that only the earlier has is gone. */
export function mergeObjects(roots: Root[]): Objects {
  const listed = lastListed(roots.length > 1 ? roots : []);
  const merged = new ObjectSet();
  for (const { objects, capturedAt } of roots) {
    const time = capturedAt === null || listed.size === 0 ? Infinity : Date.parse(capturedAt);
    for (const [kind, object] of eachObject(objects)) {
      if (time === Infinity || time >= (listed.get(listOf(kind, object)) ?? 0)) merged.add(kind, object);
    }
  }
  return merged.all();
}

export function mergeCoverage(roots: Root[]): Coverage {
  const coverage: Coverage = {};
  for (const kind of KIND_NAMES) {
    const best = BEST_FIRST.find((state) => roots.some((root) => root.coverage[kind] === state));
    // Each tree holds a kind's whole list, but a loose file may hold any part of it.
    const lacksPart = roots.some((root) => root.layout === "loose" && root.coverage[kind] === "unreadable");
    if (best) coverage[kind] = lacksPart ? "unreadable" : best;
  }
  return coverage;
}

function timesIn(root: Root): (string | undefined)[] {
  return [...eachObject(root.objects)].flatMap(([, object]) => {
    const { status } = object as { status?: { conditions?: (Condition & { lastHeartbeatTime?: string })[] } };
    const conditions = status?.conditions ?? [];
    return [
      object.metadata.creationTimestamp,
      ...conditions.flatMap((each) => [each.lastHeartbeatTime, each.lastTransitionTime]),
    ];
  });
}

export type Provenance = Pick<Cluster, "capturedAt" | "capturedAtIsEstimate" | "obfuscated">;

export function provenanceOf(roots: Root[]): Provenance {
  const stated = newestTime(roots.map((root) => root.capturedAt));
  const capturedAt = stated ?? newestTime(roots.flatMap(timesIn));
  return {
    capturedAt,
    capturedAtIsEstimate: stated !== capturedAt,
    obfuscated: roots.some((root) => root.obfuscated),
  };
}

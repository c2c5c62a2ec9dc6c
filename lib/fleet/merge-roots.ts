import type { Coverage, CoverageState, Root } from "@/lib/capture/capture";
import { KIND_NAMES, type Objects } from "@/lib/capture/kinds";
import { eachObject, ObjectSet } from "@/lib/capture/object-set";
import type { Condition } from "@/lib/kube/types";
import type { Cluster } from "./cluster";

const BEST_FIRST: CoverageState[] = ["read", "unreadable", "forbidden", "absent"];

export function mergeObjects(roots: Root[]): Objects {
  return roots.reduce((set, root) => set.addAll(root.objects), new ObjectSet()).all();
}

export function mergeCoverage(roots: Root[]): Coverage {
  const coverage: Coverage = {};
  for (const kind of KIND_NAMES) {
    const best = BEST_FIRST.find((state) => roots.some((root) => root.coverage[kind] === state));
    if (best) coverage[kind] = best;
  }
  return coverage;
}

function newest(times: (string | null | undefined)[]): string | null {
  const latest = times.reduce((most, time) => Math.max(most, Date.parse(time ?? "") || 0), 0);
  return latest > 0 ? new Date(latest).toISOString() : null;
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

export function provenanceOf(
  roots: Root[],
): Pick<Cluster, "capturedAt" | "capturedAtIsEstimate" | "obfuscated"> {
  const stated = newest(roots.map((root) => root.capturedAt));
  const capturedAt = stated ?? newest(roots.flatMap(timesIn));
  return {
    capturedAt,
    capturedAtIsEstimate: stated !== capturedAt,
    obfuscated: roots.some((root) => root.obfuscated),
  };
}

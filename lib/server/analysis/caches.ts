import { LRUCache } from "lru-cache";
import type { PlanPart } from "@/lib/planning/plan/model";
import type { ViewPage } from "@/lib/report/views";
import type { PackedReport } from "@/lib/store/packing";

/** A `context` is the function that computes a missing value. Callers who ask meanwhile share its result. */
type Cache<Value extends object> = LRUCache<string, Value, () => Promise<Value>>;

/** Results that take seconds to compute. They are kept because a whole channel opens the same link. */
export interface Caches {
  /** What a fleet-wide screen draws from one snapshot's Captures, while its stored drawings are out of date. */
  views: Cache<ViewPage>;
  /** A frozen fleet's report, by today's rules. */
  frozenReports: Cache<PackedReport>;
  /** One snapshot's clusters, planned for one target. */
  plans: Cache<PlanPart>;
}

/** A plan reads every part of its fleet, so there must be room for the largest fleet, whatever its number of parts. */
const MOST_PLANNED_CLUSTERS = 15_000;

function cache<Value extends object>(
  maxSize: number,
  sizeCalculation: (value: Value) => number = () => 1,
): Cache<Value> {
  // A value that is evicted while it is being computed must still reach those who wait for it.
  return new LRUCache({
    maxSize,
    sizeCalculation,
    ignoreFetchAbort: true,
    fetchMethod: (_key, _stale, { context }) => context(),
  });
}

export function createCaches(): Caches {
  return {
    views: cache(40),
    frozenReports: cache(1),
    plans: cache(MOST_PLANNED_CLUSTERS, ({ clusters }) => clusters.length + 1),
  };
}

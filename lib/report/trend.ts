import type { Severity } from "@/lib/cluster/check";
import type { Ending } from "./changes";
import type { FleetOverview } from "./fleet";

const HOUR = 3_600_000;
const STEPS = 30;
const STEP_HOURS = [1, 6, 24];
const LONGEST_STEP_HOURS = 7 * 24;

export interface Span {
  severity: Severity;
  since: string;
  /** Null while they are open. */
  until: string | null;
  outcome?: Ending | null;
  /** For those that were out of sight from `until`: when their outcome became known. */
  settledAt?: string | null;
  /** Open in an old upload, in a fleet that is pulled. */
  old?: 0 | 1;
  count: number;
}

/**
 * Ends at `end`, with the shortest steps that reach back to the first finding. One of an old upload or a retired
 * cluster does not count for that, or months of pulls would be squeezed into a few bars.
 */
export function trendOf(spans: Span[], end: string | null): FleetOverview["trend"] {
  if (end === null) return { stepHours: 1, steps: [] };
  const last = Date.parse(end);
  const first = spans
    .filter(({ old, outcome }) => !old && outcome !== "retired")
    .reduce((earliest, { since }) => Math.min(earliest, Date.parse(since)), last);
  const stepHours =
    STEP_HOURS.find((hours) => last - first < (STEPS - 1) * hours * HOUR) ?? LONGEST_STEP_HOURS;
  const length = stepHours * HOUR;
  const origin = (Math.floor(last / length) - STEPS + 1) * length;
  const steps = Array.from({ length: STEPS }, (_, index) => ({
    start: new Date(origin + index * length).toISOString(),
    critical: 0,
    warning: 0,
    info: 0,
    notCollected: 0,
  }));
  const stepAt = (time: string): number => Math.floor((Date.parse(time) - origin) / length);
  const after = (time: string): number => Math.max(0, stepAt(time) + 1);
  for (const { severity, since, until, outcome, settledAt, count } of spans) {
    for (const step of steps.slice(Math.max(0, stepAt(since)), after(until ?? end))) step[severity] += count;
    if (until && (settledAt || outcome === "not-collected"))
      for (const step of steps.slice(after(until), after(settledAt ?? end))) step.notCollected += count;
  }
  return { stepHours, steps };
}

// Why a cluster is not in the fleet, and what was decided about it.

/** "merged": another key of the same cluster stands for it. */
export const DEPARTURE_REASONS = ["left", "retired", "merged"] as const;
export type DepartureReason = (typeof DEPARTURE_REASONS)[number];

export interface Departure {
  reason: DepartureReason;
  at: string;
}

/** What the fleet can be narrowed to. "former" lists the clusters that have a departure, in place of the fleet's. */
export const FLEET_STATES = ["stale", "unchecked", "old", "former"] as const;

/** After this, an upload is listed below every pulled cluster. */
export const OLD_AFTER_DAYS = 30;

/** How long the name of a cluster that left is kept. */
export const KEEP_LEFT_DAYS = 365;

// What one step in a cluster's history adds to the lasting record. New snapshots and replayed ones take the same step.
import type { Ending, Presence } from "@/lib/report/changes";
import { type FindingSummary, statusIn } from "@/lib/report/cluster-state";
import type { ClusterVersionsTable } from "@/lib/store/fleet/cluster-versions";
import type { Ended } from "@/lib/store/fleet/past-findings";
import type { Sighting } from "@/lib/store/fleet/sightings";
import { LATEST, type PastFindingsTable } from "@/lib/store/fleet/tables";

/** A finding that has not ended yet. */
export type Unended = Pick<Ended, "cluster_key" | "cluster_name" | "since" | "last_seen_in"> & {
  finding: FindingSummary;
};

/** A cluster's next sighting, or its retirement, which has no snapshot and no state. */
export type Step = Sighting & { absence?: "retired" };

export const isExplained = (row: PastFindingsTable): row is Ended => Boolean(row.finding);

export function findingOf(row: Ended): FindingSummary {
  return JSON.parse(row.finding) as FindingSummary;
}

function outcomeAt(finding: FindingSummary, { state, absence }: Step): Ending {
  if (!state) return absence ?? "left";
  return statusIn(state, finding) === "clear" ? "fixed" : "not-collected";
}

/** For a finding that `step` does not have. */
export function end({ finding, ...open }: Unended, step: Step, outcome = outcomeAt(finding, step)): Ended {
  return {
    ...open,
    scope: LATEST,
    finding_id: finding.id,
    severity: finding.severity,
    finding: JSON.stringify(finding),
    outcome,
    until: step.seenAt,
    ended_in: step.snapshotId,
    settled_at: null,
    settled_in: null,
  };
}

/** The new row of a finding that had gone out of sight, if `step`, which does not have it, says more. */
export function settle(row: Ended, step: Step): Ended | undefined {
  if (row.outcome === "fixed" || row.outcome === "withdrawn") return undefined;
  const outcome = outcomeAt(findingOf(row), step);
  if (outcome === row.outcome || step.seenAt < (row.settled_at ?? row.until)) return undefined;
  // Its cluster is back, but still does not show it.
  if (outcome === "not-collected") return { ...row, outcome, settled_at: null, settled_in: null };
  return { ...row, outcome, settled_at: step.seenAt, settled_in: step.snapshotId };
}

type Versions = Omit<ClusterVersionsTable, "name">;

/** Undefined if nothing changed, or the step has no time. A version that was not collected is carried over. */
export function versionsAfter(last: Versions | undefined, step: Step): Versions | undefined {
  const { key, seenAt, snapshotId, live, state, absence } = step;
  if (seenAt === "" || (!state && !last)) return undefined;
  const known = new Map(JSON.parse(last?.pools ?? "[]") as [string, string][]);
  const pools = (state?.pools ?? [])
    .map(({ name, version }) => [name, version ?? known.get(name)])
    .filter(([, version]) => version);
  const presence: Presence = state ? "present" : (absence ?? "left");
  const next = {
    presence,
    version: state?.version ?? last?.version ?? null,
    pools: JSON.stringify(pools.length > 0 ? pools.sort() : [...known]),
  };
  if (next.presence === last?.presence && next.version === last.version && next.pools === last.pools)
    return undefined;
  return { ...next, cluster_key: key, at: seenAt, snapshot_id: snapshotId, live: live ? 1 : 0 };
}

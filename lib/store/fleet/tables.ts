import type { Screen, Severity } from "@/lib/fleet/check";

/** The scope of the fleet as it is now. A frozen fleet has its snapshot's id for a scope. */
export const LATEST = "latest";

/** One cluster in one snapshot. */
export interface SightingsTable {
  snapshot_id: string;
  cluster_key: string;
  live: 0 | 1;
  /** The capture time, or "" for an input that has none, which sorts first. */
  seen_at: string;
  /** Among a cluster's pulls, and among its uploads, the greatest is the latest. */
  precedence: string;
  /** JSON: a SightedState. Null when a pull found that the cluster is gone, or added files gave it another key. */
  state: string | null;
}

/** Each cluster's latest state. A screen's urgency is null if it has nothing to say of the cluster. */
export interface FleetClustersTable extends Record<`${Screen}_urgency`, number | null> {
  scope: string;
  cluster_key: string;
  snapshot_id: string;
  name: string;
  /** The live source's name, or the uploaded file's. */
  source: string;
  live: 0 | 1;
  /** Of a frozen fleet. For the latest, the source's state says it. */
  stale: 0 | 1;
  /** An index into URGENCIES. */
  urgency: number;
  version: string | null;
  version_order: string | null;
  pool_order: string | null;
  seen_at: string;
  /** Of its oldest finding. */
  since: string | null;
  terms_id: string;
  /** JSON: what is shown, but neither filtered nor sorted by. */
  details: string;
}

export interface FleetFindingsTable {
  scope: string;
  cluster_key: string;
  finding_id: string;
  /** Within its cluster, the worst first. */
  position: number;
  check_id: string;
  severity: Severity;
  summary: string;
  /** The capture time from which it has been there without a break. */
  since: string | null;
}

/** Findings that have left the fleet, for the chart of findings over time. */
export interface PastFindingsTable {
  scope: string;
  finding_id: string;
  severity: Severity;
  since: string;
  until: string;
  /** The snapshots on either side of `until`. */
  last_seen_in: string;
  ended_in: string;
}

export interface SearchTermsTable {
  /** A digest of one cluster's terms, so that an unchanged pull and a frozen fleet add none. */
  terms_id: string;
  /** Bytes, which both databases order alike whatever their collation. */
  term: Uint8Array;
  field: string;
}

export interface FleetTables {
  sightings: SightingsTable;
  fleet_clusters: FleetClustersTable;
  fleet_findings: FleetFindingsTable;
  past_findings: PastFindingsTable;
  search_terms: SearchTermsTable;
  fleet_lock: { scope: string };
}

import type { Screen, Severity } from "@/lib/cluster/check";
import type { Ending } from "@/lib/report/changes";
import type { ClusterState } from "@/lib/report/cluster-state";
import type { NodeGroup } from "@/lib/report/nodes/groups";
import type { Piece } from "../packing";
import type { DepartureReason } from "@/lib/report/standing";
import type { ClusterVersionsTable, RecordGapsTable } from "./cluster-versions";

/** The scope of the fleet as it is now. A frozen fleet has its snapshot's id for a scope. */
export const LATEST = "latest";

/** The scope of the clusters that left it, were retired or were merged. */
export const FORMER = "former";

export interface SightedState extends ClusterState {
  /** The parts of the cluster that the snapshot has data on: "hosted clusters", "control plane", "nodes". */
  covers: string[];
  /** The input states its time, and was not cut short. */
  isWhole: boolean;
  /** The kinds that were forbidden or unreadable: "Node", or "management Machine" for a hosted cluster's other side. */
  failed?: string[];
  /** A hosted cluster has data from its own API server too. */
  hasGuest?: boolean;
}

/** A sighting: what one snapshot says of one cluster. It is a view, which sighting-runs.ts writes. */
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

export interface SightingMomentsTable extends Pick<SightingsTable, "snapshot_id" | "seen_at" | "precedence"> {
  series: string;
  position: number;
}

/** The cluster had this state at every moment of the series from the first position to the last. */
export interface SightingRunsTable extends Pick<SightingsTable, "cluster_key" | "live" | "state"> {
  series: string;
  first_position: number;
  last_position: number;
}

/** Each cluster's latest state. */
export interface FleetClustersTable {
  scope: string;
  cluster_key: string;
  snapshot_id: string;
  name: string;
  /** The live source's name, or the uploaded file's. */
  source: string;
  live: 0 | 1;
  /** Set only in a frozen fleet. For the latest one it is worked out from `sources` on each read. */
  stale: 0 | 1;
  /** An index into URGENCIES. */
  urgency: number;
  /** The control plane's. */
  version: string | null;
  version_order: string | null;
  pool_order: string | null;
  seen_at: string;
  /** The earliest `since` of its findings. */
  since: string | null;
  terms_id: string;
  /** JSON: what is shown, but neither filtered nor sorted by. */
  details: string;
  /** JSON: the release images that it names. A frozen fleet has none. */
  release_images: string;
  /** The versions of Skewscope, the catalogue and the builds that made its rows, or "" if it has no `screen_ranks` yet. */
  ranked_with: string;
  /** Why and when it went, in the scope FORMER. */
  departure?: DepartureReason | null;
  departed_at?: string | null;
  /** A digest of its nodes' names, unless any cluster could have those names. A frozen fleet has none. */
  node_set?: string | null;
  /** The kinds, pools and workloads that its snapshot holds, with spaces between. A frozen fleet has none. */
  reach?: string | null;
}

/**
 * Where a cluster stands on a fleet-wide screen. It has no row for a screen that has nothing to say of it.
 * Some of its columns are copied here, so that one index can filter and order a page with no join.
 */
export interface ScreenRanksTable extends Pick<
  FleetClustersTable,
  "scope" | "cluster_key" | "source" | "name" | "terms_id"
> {
  screen: Screen;
  /** The lowest comes first. Ties go by `source` and `name`. */
  rank: number;
  /** The digest of what the screen draws for it. Null in a row of the first release. */
  drawing: string | null;
}

export interface FleetFindingsTable {
  scope: string;
  cluster_key: string;
  finding_id: string;
  /** Within its cluster, the worst first. */
  position: number;
  check_id: string;
  cause_id: string;
  severity: Severity;
  summary: string;
  /** With how many are at fault, it tells when an acknowledged finding gets worse. An older release kept neither. */
  confidence?: "confirmed" | "suspected" | null;
  subjects?: number | null;
  /** Set only in a frozen fleet. For the latest one it is worked out on each read. */
  acknowledgement_id?: string | null;
  /** The capture time from which it has been there without a break. */
  since: string | null;
  /** 1: an earlier pull found it, and the latest lacks what it would take to tell. It still counts as open. */
  unchecked?: 0 | 1;
  /** Of an unchecked one: the pull that has its proof, and JSON that tells when it stops being carried. */
  last_seen_in?: string | null;
  carried?: string | null;
}

/** Findings that are no longer open. They outlive the snapshots that they are from. */
export interface PastFindingsTable {
  scope: string;
  finding_id: string;
  severity: Severity;
  since: string;
  until: string;
  /** The snapshots on either side of `until`. */
  last_seen_in: string;
  ended_in: string;
  /** Release 0.1.0 recorded none of what follows, and a frozen fleet has only what its chart needs. */
  outcome?: Ending | null;
  /** For one that was out of sight from `until`: when its outcome became known, and from which snapshot. */
  settled_at?: string | null;
  settled_in?: string | null;
  cluster_key?: string | null;
  cluster_name?: string | null;
  /** JSON: a FindingSummary. */
  finding?: string | null;
}

export interface SearchTermsTable {
  /** A digest of one cluster's terms and node groups, so that an unchanged pull and a frozen fleet add none. */
  terms_id: string;
  /** Bytes, which both databases order alike whatever their collation. */
  term: Uint8Array;
  field: string;
}

export interface NodeGroupsTable extends Omit<NodeGroup, "row" | "names"> {
  terms_id: string;
  position: number;
  matrix_row: string;
  reported_order: string | null;
  /** JSON. */
  names: string;
}

export interface FleetTables {
  sightings: SightingsTable;
  sighting_moments: SightingMomentsTable;
  sighting_runs: SightingRunsTable;
  drawings: Piece;
  fleet_clusters: FleetClustersTable;
  fleet_findings: FleetFindingsTable;
  screen_ranks: ScreenRanksTable;
  past_findings: PastFindingsTable;
  cluster_versions: ClusterVersionsTable;
  record_gaps: RecordGapsTable;
  search_terms: SearchTermsTable;
  node_groups: NodeGroupsTable;
  fleet_lock: { scope: string };
}

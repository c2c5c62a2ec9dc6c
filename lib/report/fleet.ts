// The fleet as its pages see it: each cluster's latest state, whichever snapshot that is from.
import { type Severity, SEVERITIES } from "@/lib/cluster/check";
import type { OperatorTags } from "@/lib/mcs-hash/tags";
import type { Support, SupportPhase } from "@/lib/release/support";
import type { Mark } from "./acknowledgements";
import type { FindingHeadline } from "./cluster-state";
import type { ReportCluster } from "./report";
import type { Departure, FLEET_STATES } from "./standing";

/** A cluster's worst finding, or else whether every check could tell. Problems first. */
export const URGENCIES = [...SEVERITIES, "unchecked", "clear"] as const;
export type Urgency = (typeof URGENCIES)[number];

export const FLEET_SORTS = ["findings", "name", "version", "pool", "since", "captured"] as const;

export const VERSION_HOLDERS = ["any", "pool"] as const;

export interface FleetFilters {
  /** Part of a cluster's name, or the start of an id, a namespace, a pool, a node or a hash. It may hold conditions on nodes. */
  q?: string;
  cluster?: string;
  /** Inclusive. "4.17" stands for all of its z-streams. */
  minVersion?: string;
  maxVersion?: string;
  /** Whose version must be in that range, if not the control plane's alone. */
  versionOf?: (typeof VERSION_HOLDERS)[number];
  /** Of the control plane's minor. */
  support?: SupportPhase;
  check?: string;
  /** A cause id. */
  cause?: string;
  severity?: Severity;
  minSeverity?: Severity;
  only?: (typeof FLEET_STATES)[number];
  kind?: "live" | "upload";
  source?: string;
}

export interface FleetQuery extends FleetFilters {
  sort: (typeof FLEET_SORTS)[number];
  order: "asc" | "desc";
  offset: number;
  limit: number;
}

export interface ClusterDetails
  extends
    OperatorTags,
    Pick<
      ReportCluster,
      "namespace" | "clusterId" | "infraId" | "role" | "capturedAt" | "capturedAtIsEstimate"
    > {
  /** The cluster's, where that is not its control plane's. */
  version?: string | null;
  operator: string | null;
  availabilityPolicy: string | null;
  oldestPool: string | null;
  nodes: number;
  /** How many of `nodes` are known only from a count. */
  uncollectedNodes?: number;
  /** How many checks could not tell. */
  unchecked: number;
}

export interface OpenFinding extends FindingHeadline {
  acknowledged?: Mark;
  /** The capture time from which it has been there without a break. */
  since: string | null;
  /** The latest pull lacks what it would take to tell. The snapshot `lastSeenIn` has its proof. */
  unchecked?: boolean;
  lastSeenIn?: string;
}

export interface FleetCluster
  extends Omit<ClusterDetails, "version">, Pick<ReportCluster, "key" | "name" | "version"> {
  /** A hosted control plane finishes an update before `version` does. */
  controlPlaneVersion: string | null;
  support: Support;
  snapshotId: string;
  source: string;
  live: boolean;
  /** Its source's last pull failed, is overdue, or is no longer configured. */
  stale: boolean;
  /** An upload that is older than OLD_AFTER_DAYS. */
  old?: boolean;
  /** Only of a cluster that is no longer in the fleet. The rest is then what was last known. */
  departure?: Departure;
  urgency: Urgency;
  /** The worst first. */
  findings: OpenFinding[];
  since: string | null;
}

export interface SearchHit extends FleetCluster {
  /** What matched, unless it was the name: "node", "ip-10-0-1-5". */
  match: { field: string; value: string } | null;
}

/** One cause, in all the clusters that have it. Its severity and summary are its worst finding's. */
export interface FleetCause extends Pick<OpenFinding, "check" | "severity" | "summary" | "since"> {
  causeId: string;
  clusters: number;
  /** In how many of them all its findings are acknowledged. */
  acknowledgedClusters: number;
  /** How many of them are old uploads. 0 unless the fleet is pulled. */
  oldClusters: number;
  /** That of the first example, if it is acknowledged in them all. */
  acknowledged?: Mark;
  /** A few of them, the worst first. */
  examples: { key: string; name: string; findingId: string }[];
}

export interface TrendStep extends Record<Severity, number> {
  start: string;
  /** Findings that were open before, and have not been seen fixed. */
  notCollected: number;
}

export interface FleetOverview {
  total: number;
  /** How many clusters have each urgency. */
  urgencies: Record<Urgency, number>;
  /** How many findings are acknowledged, and how many clusters have no other. `urgencies` counts them too. */
  acknowledged: { findings: number; clusters: number };
  /** How many clusters with a finding that is not acknowledged are old uploads. 0 unless the fleet is pulled. */
  oldWithFindings: number;
  /** The oldest first. */
  versions: { version: string; clusters: number; withFindings: number }[];
  checks: { check: string; clusters: number }[];
  /** The live ones. */
  sources: { name: string; clusters: number; stale: boolean }[];
  /** The newest capture time. */
  capturedAt: string | null;
  /** How many clusters are yet to be checked against new facts, or by a new Skewscope. Absent when none is. */
  outdated?: number;
  /** How many clusters have left the latest fleet, or were retired or merged. Absent when none has. */
  former?: number;
  /** Of the latest fleet. It changes with what the pages say, and not with a pull that finds nothing changed. */
  revision?: string;
  /** The findings that were open at some time in each step. */
  trend: { stepHours: number; steps: TrendStep[] };
}

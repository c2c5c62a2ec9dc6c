import type { Coverage, Warning } from "@/lib/capture/capture";
import type { Finding, Unknown } from "@/lib/cluster/check";
import type { Cluster, Pool } from "@/lib/cluster/cluster";
import type { OperatorTags } from "@/lib/mcs-hash/tags";
import type { Phase, UpdateState, UpdateSummary } from "@/lib/updates/summary";

/** Scripts read this shape: add to it, and never take away. */
export interface Report {
  schemaVersion: 1;
  analysedWith: { skewscope: string; catalogue: string; builds: string };
  clusters: ReportCluster[];
  /** The worst first. */
  findings: Finding[];
  unknowns: Unknown[];
  warnings: Warning[];
  /** Only from `check --acknowledged`. */
  unusedAcknowledgements?: UnusedAcknowledgement[];
}

export interface UnusedAcknowledgement {
  /** A finding's id, or a cause's. */
  id: string;
  why: "expired" | "unmatched" | "worse";
  message: string;
}

export interface ReportCluster extends Pick<
  Cluster,
  | "key"
  | "name"
  | "namespace"
  | "clusterId"
  | "infraId"
  | "role"
  | "version"
  | "capturedAt"
  | "capturedAtIsEstimate"
> {
  managementKey: string | null;
  pools: ReportPool[];
  nodes: ReportNode[];
  /** Null unless the control plane or a pool is on its way to a release. An older stored report lacks it. */
  update?: UpdateSummary | null;
  /** It also covers a pool that only rolls out a new configuration. Present when `update` is. */
  updateState?: UpdateState;
  /** How many more nodes its pools or Machines count than `nodes` lists. Left out when there are none. */
  uncollectedNodes?: number;
  /** The Deployments and StatefulSets in the input, as `namespace/name`. Left out for a pull, which has them all. */
  workloads?: string[];
  /** Of the cluster's own API server. */
  coverage: Coverage;
  /** Of a hosted cluster's management side. */
  controlPlaneCoverage?: Coverage;
  /** Of a hosted cluster whose management side was collected. */
  controlPlane?: ReportControlPlane;
  /** Only in a frozen fleet: no recent pull had read it. */
  stale?: boolean;
  /** Only in a frozen fleet that has pulled clusters: it is an old upload. */
  old?: boolean;
  /** The checks that applied, had all that they need, and found nothing. */
  passed: string[];
}

/** An older stored report lacks the optional fields. */
export interface ReportPool extends Pick<Pool, "kind" | "name" | "version"> {
  /** The release that its spec asks for. */
  requested?: string | null;
  /** How many nodes it has, collected or not. Null when nothing says. */
  nodeCount?: number | null;
  /** The hash of the configuration that a NodePool has rolled out. */
  config?: string;
}

export interface ReportControlPlane extends OperatorTags {
  /** Its own release, which is ahead of the cluster's during an update. An older stored report lacks it. */
  version?: string | null;
  namespace: string | null;
  availabilityPolicy: string | null;
  /** The HyperShift Operator's tag or commit. */
  operator: string | null;
  /** The MCS configuration hashes that each operator wrote, else those recomputed for it. */
  hashes: { operator: string[]; controlPlane: string[] };
}

/** The four versions are the strings that the node reported. */
export interface ReportNode {
  name: string;
  pool: string | null;
  kubelet: string | null;
  osImage: string | null;
  kernel: string | null;
  runtime: string | null;
  /** The release that it was last given. An older stored report lacks it. */
  release?: string | null;
  /** The rendered config that it is on, if it says. */
  config?: string;
  /** In the cluster's `update`, and present when that is. */
  phase?: Phase | null;
}

// Turns a report into what the fleet's tables hold. A worker does this, so that the serving thread only inserts.
import {
  type ClusterState,
  type ClusterWithState,
  oldestPoolVersion,
  statesOf,
} from "@/lib/report/cluster-state";
import type { ReleaseImage } from "@/lib/release/image";
import { type ClusterDetails, URGENCIES, type Urgency } from "@/lib/report/fleet";
import { groupsOf, type NodeGroup, type Operator, operatorsOf } from "@/lib/report/nodes/groups";
import type { Report, ReportCluster } from "@/lib/report/report";
import { type Terms, termsIdOf } from "@/lib/store/fleet/search-terms";
import type { FleetClustersTable, SightedState } from "@/lib/store/fleet/tables";
import { versionOrder } from "@/lib/store/fleet/version-order";
import { likenessOf } from "./likeness";
import { gapsOf } from "./unchecked";

export interface ClusterSummary extends Terms {
  key: string;
  capturedAt: string | null;
  /** The name of its management cluster, or its own. In a pull, that is the name of the source. */
  servedBy: string;
  /** Its HostedClusters were listed, so one that is not in the report is gone. */
  listsHosted: boolean;
  state: SightedState;
  columns: Pick<
    FleetClustersTable,
    | "release_images"
    | "name"
    | "urgency"
    | "version"
    | "version_order"
    | "pool_order"
    | "terms_id"
    | "details"
    | "node_set"
    | "reach"
  >;
}

/** Longer than any Kubernetes name. PostgreSQL refuses an index entry of more than about 2,700 bytes. */
export const MAX_TERM = 253;

function termsOf(cluster: ReportCluster, groups: NodeGroup[], operator?: Operator): Terms["terms"] {
  const { controlPlane } = cluster;
  const name = [...cluster.name.slice(0, MAX_TERM)];
  const tags = [operator?.operatorTag ?? [], operator?.operatorLike ?? []].flat();
  const fields: Record<string, (string | null | undefined)[]> = {
    build: groups.flatMap(({ kernel, rhcos, kubelet, runtime }) => [kernel, rhcos, kubelet, runtime]),
    operator: [operator?.operator, ...tags, ...tags.map((tag) => tag.replace(/^v/, ""))],
    version: [cluster.version, controlPlane?.version, ...cluster.pools.map((pool) => pool.version)],
    node: cluster.nodes.map((node) => node.name),
    pool: cluster.pools.map((pool) => pool.name),
    hash: Object.values(controlPlane?.hashes ?? {}).flat(),
    namespace: [cluster.namespace, controlPlane?.namespace],
    "infra id": [cluster.infraId],
    "cluster id": [cluster.clusterId],
    // A search matches the start of a term, so every ending of the name is one.
    name: [
      ...name.map((_, index) => name.slice(index).join("")),
      cluster.namespace && `${cluster.namespace}/${cluster.name}`,
    ],
  };
  return new Map(
    Object.entries(fields).flatMap(([field, values]) =>
      values.flatMap((value) => (value ? [[value.slice(0, MAX_TERM).toLowerCase(), field] as const] : [])),
    ),
  );
}

function urgencyOf({ findings, decided, undecided }: ClusterState): Urgency {
  return findings[0]?.severity ?? (undecided.length > 0 || decided.length === 0 ? "unchecked" : "clear");
}

function columnsOf(
  { cluster, state }: ClusterWithState,
  terms: Terms,
  operator?: Operator,
): Omit<ClusterSummary["columns"], "release_images"> {
  const { namespace, clusterId, infraId, role, capturedAt, capturedAtIsEstimate } = cluster;
  const version = cluster.controlPlane?.version ?? cluster.version;
  const details: ClusterDetails = {
    version: version === cluster.version ? undefined : cluster.version,
    namespace,
    clusterId,
    infraId,
    role,
    capturedAt,
    capturedAtIsEstimate,
    operator: state.operator,
    operatorTag: operator?.operatorTag,
    operatorLike: operator?.operatorLike,
    availabilityPolicy: cluster.controlPlane?.availabilityPolicy ?? null,
    oldestPool: oldestPoolVersion(state),
    nodes: cluster.nodes.length + (cluster.uncollectedNodes ?? 0),
    uncollectedNodes: cluster.uncollectedNodes,
    unchecked: state.undecided.length,
  };
  return {
    name: cluster.name.slice(0, MAX_TERM),
    urgency: URGENCIES.indexOf(urgencyOf(state)),
    version: version && version.slice(0, MAX_TERM),
    version_order: versionOrder(version),
    pool_order: versionOrder(details.oldestPool),
    terms_id: termsIdOf(terms),
    details: JSON.stringify(details),
    ...likenessOf(cluster),
  };
}

/** `images` are by cluster key. A report does not hold them. */
export function summariseClusters(report: Report, images?: Map<string, ReleaseImage[]>): ClusterSummary[] {
  const names = new Map(report.clusters.map(({ key, name }) => [key, name]));
  const operators = operatorsOf(report);
  const isCutShort = report.warnings.some(({ truncated }) => truncated);
  // A key that cannot be indexed comes from damaged input. That cluster is shown only in its own snapshot.
  const keyed = statesOf(report).filter(
    ({ cluster: { key } }) => key.length <= MAX_TERM && !key.includes("\0"),
  );
  return keyed.map(({ cluster, state: own }) => {
    const operator = operators.get(cluster.key);
    const state = { ...own, operator: operator?.operator ?? null };
    const covers = {
      "hosted clusters": cluster.role === "management",
      "control plane": cluster.controlPlaneCoverage !== undefined,
      nodes: cluster.nodes.length > 0,
    };
    const groups = groupsOf(cluster, operator);
    const terms = { groups, terms: termsOf(cluster, groups, operator) };
    return {
      key: cluster.key,
      capturedAt: cluster.capturedAt,
      servedBy: names.get(cluster.managementKey ?? "") ?? cluster.name,
      listsHosted: cluster.coverage.HostedCluster === "read" || cluster.coverage.HostedCluster === "absent",
      state: {
        ...state,
        covers: Object.entries(covers).flatMap(([part, has]) => (has ? [part] : [])),
        isWhole: !isCutShort && !cluster.capturedAtIsEstimate,
        ...gapsOf(cluster),
      },
      ...terms,
      columns: {
        ...columnsOf({ cluster, state }, terms, operator),
        release_images: JSON.stringify(images?.get(cluster.key) ?? []),
      },
    };
  });
}

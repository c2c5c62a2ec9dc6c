// Decides what a constructed fleet holds. Everything follows from a cluster's position, so nothing is stored.
import { bundledBuilds, findBuild } from "@/lib/mcs-hash/builds";
import { RELEASES } from "./parts";

export const ZONES = ["us-east-1a", "us-east-1b", "us-east-1c"];
export const WORKERS = 12;

const IMAGE_POLICY = { image: { registrySources: { blockedRegistries: ["registry.example.invalid"] } } };

/**
 * Six hosted clusters in fifty have a fault, from each row in turn. Each is named after the check that should
 * report it.
 */
const FAULTS = [
  [
    "node-os-mismatch",
    "pool-update-stuck",
    "mcs-hash-stale",
    "rollout-deadlock",
    "replicas-exceed-domains",
    "version-skew",
  ],
  [
    "cluster-update-stuck",
    "operator-unhealthy",
    "nodes-not-joining",
    "drain-blocked",
    "payload-hash-mismatch",
    "rollout-stalled",
  ],
] as const;

/** The second check that reports the same cluster. */
export const COMES_WITH = {
  "cluster-update-stuck": "rollout-stalled",
  "drain-blocked": "pool-update-stuck",
  "performance-profile-unmet": "numa-scheduler-degraded",
};

const MANAGEMENT_FAULTS = [undefined, "numa-multiple-pools", "performance-profile-unmet"] as const;

export interface Management {
  name: string;
  index: number;
  hostedClusters: number;
  operator: (typeof bundledBuilds.builds)[number];
  /** Its workers are on their way to a new rendered config. */
  isRollingConfig: boolean;
  fault?: (typeof MANAGEMENT_FAULTS)[number];
  /** How often its clock has moved on. Each time, every object gets a new resourceVersion and every Node a heartbeat. */
  ticks: number;
  /** How often one of its hosted clusters in a hundred has been given another release. */
  changes: number;
}

export interface Hosted {
  management: Management;
  index: number;
  name: string;
  /** Of the HostedCluster and its NodePools. */
  namespace: string;
  controlPlaneNamespace: string;
  version: string;
  /** Its control plane is on its way to `version`. */
  isUpdating: boolean;
  configuration: object;
  highlyAvailable: boolean;
  /** `runs` is the release whose OS the nodes have, and `missing` how many more it waits for. */
  pools: {
    name: string;
    replicas: number;
    missing?: number;
    isDraining?: boolean;
    version: string;
    runs: string;
    target: string;
  }[];
  fault?: (typeof FAULTS)[number][number] | "mcs-hash-mismatch";
}

/** One in five runs the operator build that has OCPBUGS-50860. */
export function planManagement(index: number, hostedClusters: number): Management {
  return {
    name: `mgmt-${String(index + 1).padStart(2, "0")}`,
    index,
    hostedClusters,
    operator: findBuild(bundledBuilds, index % 5 === 0 ? "v0.1.54" : "v0.1.71"),
    isRollingConfig: index % 25 === 3,
    fault: MANAGEMENT_FAULTS[index % 25],
    ticks: 0,
    changes: 0,
  };
}

function faultOf(management: Management, index: number): Hosted["fault"] {
  const row = Math.floor(index / 50) + Math.floor(management.index / 2);
  const fault = FAULTS[row % FAULTS.length][index % 50];
  if (management.operator.mapper) return fault;
  // This operator predates 4.20, so no pool of its clusters can be four minors behind.
  return fault === "version-skew" || (!fault && index % 8 === 0) ? "mcs-hash-mismatch" : fault;
}

/** Each change goes to the next cluster, from the first that is neither faulty nor updating. */
function changesOf({ changes }: Management, index: number): number {
  return Math.ceil((changes - ((index + 92) % 100)) / 100);
}

export function planHosted(management: Management, index: number): Hosted {
  const fault = faultOf(management, index);
  const name = `tenant-${String(management.index * management.hostedClusters + index + 1).padStart(4, "0")}`;
  const namespace = `ocm-${management.name}-${index + 1}`;
  const releases = RELEASES.slice(1, management.operator.mapper ? undefined : 5);
  const turn = index + management.index + changesOf(management, index);
  const version = fault === "version-skew" ? "4.20.5" : releases[turn % releases.length];
  const hasImagePolicy = management.operator.mapper
    ? index % 8 === 0 && fault !== "mcs-hash-stale"
    : fault === "mcs-hash-mismatch";

  const isUpdating = fault === "cluster-update-stuck" || index % 50 === 7;
  const settled = isUpdating ? RELEASES[RELEASES.indexOf(version) - 1] : version;
  const isStuck = fault === "pool-update-stuck" || fault === "drain-blocked";
  const lags = index % 3 === 0 || fault === "node-os-mismatch" || isStuck;
  const lagging = fault === "version-skew" ? "4.16.3" : lags ? "4.17.15" : settled;
  return {
    management,
    index,
    name,
    namespace,
    controlPlaneNamespace: `${namespace}-${name}`,
    version,
    isUpdating,
    configuration: hasImagePolicy ? IMAGE_POLICY : {},
    highlyAvailable: fault === "replicas-exceed-domains" || (fault !== "rollout-deadlock" && index % 4 !== 3),
    pools: [
      {
        name: `${name}-workers`,
        replicas: 7,
        missing: fault === "nodes-not-joining" ? 2 : 0,
        version: settled,
        runs: settled,
        target: settled,
      },
      {
        name: `${name}-infra`,
        replicas: 3,
        isDraining: fault === "drain-blocked",
        version: lagging,
        runs: fault === "node-os-mismatch" ? version : lagging,
        target: isStuck ? version : lagging,
      },
    ],
    fault,
  };
}

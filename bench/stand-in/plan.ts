// Decides what a constructed fleet holds. Everything follows from a cluster's position, so nothing is stored.
import { bundledBuilds, findBuild } from "@/lib/mcs-hash/builds";

export const ZONES = ["us-east-1a", "us-east-1b", "us-east-1c"];
export const WORKERS = 12;

const RELEASES = ["4.17.20", "4.17.30", "4.18.14", "4.18.20", "4.19.10", "4.20.5"];
const IMAGE_POLICY = { image: { registrySources: { blockedRegistries: ["registry.example.invalid"] } } };

/** Each is given to one hosted cluster in fifty, and is named after the check that should report it. */
const FAULTS = [
  "node-os-mismatch",
  "pool-update-stuck",
  "mcs-hash-stale",
  "rollout-deadlock",
  "replicas-exceed-domains",
  "version-skew",
] as const;

export interface Management {
  name: string;
  index: number;
  hostedClusters: number;
  operator: (typeof bundledBuilds.builds)[number];
  fault?: "numa-multiple-pools";
}

export interface Hosted {
  management: Management;
  index: number;
  name: string;
  /** Of the HostedCluster and its NodePools. */
  namespace: string;
  controlPlaneNamespace: string;
  version: string;
  configuration: object;
  highlyAvailable: boolean;
  /** `runs` is the release whose OS the nodes have. */
  pools: { name: string; replicas: number; version: string; runs: string; target: string }[];
  fault?: (typeof FAULTS)[number] | "mcs-hash-mismatch";
}

/** One in five runs the operator build that has OCPBUGS-50860. */
export function planManagement(index: number, hostedClusters: number): Management {
  return {
    name: `mgmt-${String(index + 1).padStart(2, "0")}`,
    index,
    hostedClusters,
    operator: findBuild(bundledBuilds, index % 5 === 0 ? "v0.1.54" : "v0.1.71"),
    fault: index % 25 === 1 ? "numa-multiple-pools" : undefined,
  };
}

function faultOf(management: Management, index: number): Hosted["fault"] {
  const fault = FAULTS[index % 50];
  if (management.operator.mapper) return fault;
  // This operator predates 4.20, so no pool of its clusters can be four minors behind.
  return fault === "version-skew" || (!fault && index % 8 === 0) ? "mcs-hash-mismatch" : fault;
}

export function planHosted(management: Management, index: number): Hosted {
  const fault = faultOf(management, index);
  const name = `tenant-${String(management.index * management.hostedClusters + index + 1).padStart(4, "0")}`;
  const namespace = `ocm-${management.name}-${index + 1}`;
  const releases = management.operator.mapper ? RELEASES : RELEASES.slice(0, 4);
  const version =
    fault === "version-skew" ? "4.20.5" : releases[(index + management.index) % releases.length];
  const hasImagePolicy = management.operator.mapper
    ? index % 8 === 0 && fault !== "mcs-hash-stale"
    : fault === "mcs-hash-mismatch";

  const lags = index % 3 === 0 || fault === "node-os-mismatch" || fault === "pool-update-stuck";
  const lagging = fault === "version-skew" ? "4.16.3" : lags ? "4.17.15" : version;
  return {
    management,
    index,
    name,
    namespace,
    controlPlaneNamespace: `${namespace}-${name}`,
    version,
    configuration: hasImagePolicy ? IMAGE_POLICY : {},
    highlyAvailable: fault === "replicas-exceed-domains" || (fault !== "rollout-deadlock" && index % 4 !== 3),
    pools: [
      { name: `${name}-workers`, replicas: 7, version, runs: version, target: version },
      {
        name: `${name}-infra`,
        replicas: 3,
        version: lagging,
        runs: fault === "node-os-mismatch" ? version : lagging,
        target: fault === "pool-update-stuck" ? version : lagging,
      },
    ],
    fault,
  };
}

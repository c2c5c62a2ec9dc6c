// Constructed reports, for the tests of what is kept and compared once the checks have run.
import { rankClusters } from "@/lib/history/screen-ranks";
import { saveReport } from "@/lib/history/snapshots";
import { summariseClusters } from "@/lib/history/summaries";
import { packReport } from "@/lib/store/packing";
import { createSnapshot } from "@/lib/store/snapshots";

export const day = (number) => new Date(Date.UTC(2025, 2, number)).toISOString();

export const SKEW = "version-skew";
export const HASH = "mcs-hash-mismatch";

/** `fails` maps a check to its severity, and `unknown` lists checks. Whichever of SKEW and HASH is in neither passes. */
export function cluster(name, overrides: any = {}) {
  const { fails = {}, unknown = [] } = overrides;
  return {
    key: `id-${name}`,
    name,
    namespace: null,
    clusterId: `id-${name}`,
    infraId: null,
    role: "standalone",
    version: "4.17.20",
    capturedAtIsEstimate: false,
    managementKey: null,
    pools: [],
    nodes: [],
    coverage: { HostedCluster: "absent" },
    passed: [SKEW, HASH].filter((check) => !fails[check] && !unknown.includes(check)),
    fails,
    unknown,
    ...overrides,
  };
}

export const management = (name, overrides = {}) =>
  cluster(name, { role: "management", coverage: { HostedCluster: "read" }, ...overrides });

export const hosted = (name, host, overrides = {}) =>
  cluster(name, {
    role: "hosted",
    managementKey: `id-${host}`,
    coverage: {},
    controlPlaneCoverage: {},
    ...overrides,
  });

export function reportOf(capturedAt, clusters, warnings = []): any {
  return {
    schemaVersion: 1,
    analysedWith: { skewscope: "test", catalogue: "test", builds: "test" },
    clusters: clusters.map((each) => ({ capturedAt, ...each })),
    findings: clusters.flatMap(({ key, fails, subjects = [] }) =>
      Object.entries(fails).map(([check, severity]) => ({
        id: `${check}@${key}`,
        cluster: key,
        summary: `${check} fired`,
        check,
        severity,
        subjects,
      })),
    ),
    unknowns: clusters.flatMap(({ key, unknown }) => unknown.map((check) => ({ check, cluster: key }))),
    warnings,
  };
}

export const drawnOn = (screen) => ({ [screen]: { item: {} } });

/** Stores a report as a snapshot of that kind, and gives its id. */
export async function arrive(db, kind, report) {
  const source = report.clusters[0].name;
  const capture = {
    digest: `${source} ${report.clusters[0].capturedAt}`,
    body: Buffer.from(source),
    rootTimes: [],
  };
  const id = await createSnapshot(db, { kind, source, captures: [capture] });
  await saveReport(db, id, {
    ...packReport(report),
    clusters: summariseClusters(report),
    ranking: rankClusters(report, () => drawnOn("versions")),
  });
  return id;
}

import {
  type Check,
  type Fault,
  type Finding,
  findingId,
  type Outcome,
  qualifiedName,
  SEVERITIES,
  type Unknown,
  unknown,
} from "@/lib/cluster/check";
import type { Cluster, ClusterSet } from "@/lib/cluster/cluster";
import { unseenNodes } from "@/lib/cluster/headcount";
import { heldToNeeds } from "@/lib/cluster/needs";
import { progressOf } from "@/lib/updates/progress";
import { withCauses } from "./causes";
import { CHECKS } from "./checks";
import { contained, type OnFailure, rethrow } from "./contain";
import { describeControlPlane } from "./control-plane";
import { causeIdFor } from "./groups";
import type { Knowledge } from "./knowledge";
import { describeNodes, describePools } from "./members";
import type { Report, ReportCluster } from "./report";
import { VERSION } from "./version";

export function analysedWith({ catalogue, builds }: Knowledge): Report["analysedWith"] {
  return { skewscope: VERSION, catalogue: catalogue.version, builds: builds.version };
}

export function isSameAnalysis(a: Report["analysedWith"], b: Report["analysedWith"]): boolean {
  return a.skewscope === b.skewscope && a.catalogue === b.catalogue && a.builds === b.builds;
}

function findingOf(check: string, cluster: string, { cause, trait, ...fault }: Fault): Finding {
  const id = findingId(check, cluster, cause);
  const unproven = fault.confidence === "suspected" && fault.severity === "critical";
  const causeId = causeIdFor(check, trait ?? fault.bug);
  return { id, check, cluster, causeId, ...fault, severity: unproven ? "warning" : fault.severity };
}

function workloadsOf({ objects, controlPlane }: Cluster): string[] {
  return [objects, controlPlane?.objects ?? []]
    .flat()
    .flatMap(({ Deployment, StatefulSet }) => [...Deployment, ...StatefulSet])
    .map(({ metadata }) => qualifiedName(metadata))
    .sort();
}

function describeCluster(
  cluster: Cluster,
  knowledge: Knowledge,
  passed: string[],
  onFailure: OnFailure,
): ReportCluster {
  const {
    key,
    name,
    namespace,
    clusterId,
    infraId,
    role,
    version,
    capturedAt,
    capturedAtIsEstimate,
    coverage,
  } = cluster;
  const progress = contained("update", cluster, onFailure, () => progressOf(cluster, knowledge.catalogue));
  return {
    key,
    name,
    namespace,
    clusterId,
    infraId,
    role,
    version,
    capturedAt,
    capturedAtIsEstimate,
    managementKey: cluster.management?.key ?? null,
    pools: describePools(cluster, knowledge.catalogue),
    nodes: describeNodes(cluster, progress?.phases),
    update: progress?.update ?? null,
    updateState: progress?.state ?? "unknown",
    uncollectedNodes: unseenNodes(cluster) || undefined,
    workloads: cluster.pulled ? undefined : workloadsOf(cluster),
    coverage,
    controlPlaneCoverage: cluster.controlPlane?.coverage,
    controlPlane: contained("control plane", cluster, onFailure, () =>
      describeControlPlane(cluster, knowledge),
    ),
    passed,
  };
}

export function worstFirst(findings: Finding[], checks: Check<Knowledge>[] = CHECKS): Finding[] {
  const order = checks.map((check) => check.id);
  return findings.toSorted(
    (a, b) =>
      SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
      a.confidence.localeCompare(b.confidence) ||
      order.indexOf(a.check) - order.indexOf(b.check),
  );
}

const CHECK_FAILED = unknown({
  missing:
    "This check failed on this cluster's data. That is a bug in Skewscope, and its log has the cause. This command shows it too.",
  howToCollect: "skewscope check INPUT",
  on: "anywhere",
});

interface Options {
  checks?: Check<Knowledge>[];
  /** Told of a check that threw, which then "cannot tell". Without it the error is thrown, so that a test fails. */
  onFailure?: OnFailure;
}

export function analyse(joined: ClusterSet, knowledge: Knowledge, options: Options = {}): Report {
  const { checks = CHECKS, onFailure = rethrow } = options;
  const findings: Finding[] = [];
  const unknowns: Unknown[] = [];
  const clusters = joined.clusters.map((cluster) => {
    const passed: string[] = [];
    const found: Finding[] = [];
    for (const check of checks) {
      const run = (): Outcome[] => heldToNeeds(check.run(cluster, knowledge), cluster, check.needs(cluster));
      const outcomes = contained(check.id, cluster, onFailure, run) ?? [CHECK_FAILED];
      for (const outcome of outcomes) {
        if (outcome.result === "fail") found.push(findingOf(check.id, cluster.key, outcome.fault));
        if (outcome.result === "unknown")
          unknowns.push({ check: check.id, cluster: cluster.key, ...outcome.gap });
      }
      if (outcomes.length > 0 && outcomes.every(({ result }) => result === "pass")) passed.push(check.id);
    }
    findings.push(...(contained("causes", cluster, onFailure, () => withCauses(found, cluster)) ?? found));
    return describeCluster(cluster, knowledge, passed, onFailure);
  });

  return {
    schemaVersion: 1,
    analysedWith: analysedWith(knowledge),
    clusters,
    findings: worstFirst(findings, checks),
    unknowns,
    warnings: joined.warnings,
  };
}

import { SEVERITIES, type Severity } from "@/lib/cluster/check";
import { type ClusterState, type FindingHeadline, statesOf, statusIn } from "./cluster-state";
import { type Change, changesBetween } from "./compare-clusters";
import type { Report } from "./report";

/**
 * "not-collected" is a finding that the later snapshot could not look for. It may well be there still.
 * "withdrawn" went when the release facts or the rules changed, which only the server's record can tell.
 */
export const OUTCOMES = ["new", "fixed", "not-collected", "withdrawn", "unchanged"] as const;
export type Outcome = (typeof OUTCOMES)[number];

export interface ComparedFinding extends FindingHeadline {
  outcome: Outcome;
  /** Of a new one: the earlier snapshot could not look for it, so it may be older. */
  mayBeOlder?: boolean;
  /** Of an unchanged one whose severity moved. */
  was?: Severity;
}

export interface InCluster {
  cluster: string;
  clusterName: string;
}

export interface Comparison {
  findings: (ComparedFinding & InCluster)[];
  changes: (Change & InCluster)[];
  /** How many clusters are in both. */
  inCommon: number;
}

export function compareFindings(
  before: ClusterState | undefined,
  after: ClusterState | undefined,
): ComparedFinding[] {
  const open = (after?.findings ?? []).map((finding): ComparedFinding => {
    const { pools, workloads, confidence, atFault, isPartial, ...summary } = finding;
    const earlier = before?.findings.find(({ id }) => id === finding.id);
    if (!earlier) return { ...summary, outcome: "new", mayBeOlder: !before?.decided.includes(finding.check) };
    return {
      ...summary,
      outcome: "unchanged",
      was: earlier.severity === finding.severity ? undefined : earlier.severity,
    };
  });
  const ended = (before?.findings ?? []).flatMap((finding): ComparedFinding[] => {
    const { pools, workloads, confidence, atFault, isPartial, ...summary } = finding;
    const status = after ? statusIn(after, finding) : "not-collected";
    return status === "open" ? [] : [{ ...summary, outcome: status === "clear" ? "fixed" : status }];
  });
  return [...open, ...ended];
}

export function byOutcome(a: ComparedFinding, b: ComparedFinding): number {
  const rank = ({ outcome, severity }: ComparedFinding): number =>
    OUTCOMES.indexOf(outcome) * SEVERITIES.length + SEVERITIES.indexOf(severity);
  return rank(a) - rank(b);
}

/** Clusters are matched by key. With `only`, the others are left out. */
export function compareReports(earlier: Report, later: Report, only?: string): Comparison {
  const byKey = (report: Report): Map<string, ReturnType<typeof statesOf>[number]> =>
    new Map(statesOf(report).map((each) => [each.cluster.key, each]));
  const [befores, afters] = [byKey(earlier), byKey(later)];
  const keys = [...new Set([...afters.keys(), ...befores.keys()])].filter((key) => !only || key === only);
  const compared = keys.map((key) => {
    const [before, after] = [befores.get(key), afters.get(key)];
    const where = { cluster: key, clusterName: (after ?? before)?.cluster.name ?? key };
    return {
      findings: compareFindings(before?.state, after?.state).map((finding) => ({ ...finding, ...where })),
      changes: changesBetween(before?.cluster, after?.cluster).map((change) => ({ ...change, ...where })),
    };
  });
  return {
    findings: compared.flatMap((each) => each.findings).sort(byOutcome),
    changes: compared.flatMap((each) => each.changes),
    inCommon: keys.filter((key) => befores.has(key) && afters.has(key)).length,
  };
}

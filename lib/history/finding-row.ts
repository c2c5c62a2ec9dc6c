import type { FindingSummary } from "@/lib/report/cluster-state";
import { causeIdOf } from "@/lib/report/groups";
import { type FleetFindingsTable, LATEST } from "@/lib/store/fleet/tables";

export function findingRow(
  key: string,
  finding: FindingSummary,
  position: number,
  since: string | null,
): FleetFindingsTable {
  const { id, check, severity, summary } = finding;
  return {
    scope: LATEST,
    cluster_key: key,
    finding_id: id,
    position,
    check_id: check,
    cause_id: causeIdOf(finding),
    confidence: finding.confidence,
    subjects: finding.atFault,
    severity,
    summary,
    since,
    unchecked: 0,
  };
}

// What a row says, for drawing it and for sizing its columns.
import { splitAcknowledged } from "@/lib/report/acknowledgements";
import type { FleetCluster, OpenFinding } from "@/lib/report/fleet";

const POLICIES = new Map<string | null, string>([
  ["HighlyAvailable", "HA"],
  ["SingleReplica", "single"],
]);

const PHASES = {
  full: "full to",
  maintenance: "maint. to",
  extended: "EUS to",
  ended: "ended",
  unknown: "unknown",
};

export const policyLabel = ({ availabilityPolicy }: FleetCluster): string | null =>
  POLICIES.get(availabilityPolicy) ?? availabilityPolicy;

export const supportLabel = ({ support }: FleetCluster): string =>
  `${PHASES[support.phase]} ${support.until ?? ""}`;

export function foremostFirst(findings: OpenFinding[]): OpenFinding[] {
  const { open, acknowledged } = splitAcknowledged(findings);
  return [...open, ...acknowledged];
}

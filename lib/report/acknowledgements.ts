// A finding that someone knows of, and has put aside for a time.
import { type Acknowledged, type Finding, SEVERITIES } from "@/lib/cluster/check";
import { groupBy } from "@/lib/cluster/group-by";
import { utc } from "@/lib/cluster/wording";
import { causeIdOf } from "./groups";

/** How bad a finding is. A part that is not known is not compared. */
export interface Extent {
  severity?: Finding["severity"] | null;
  confidence?: Finding["confidence"] | null;
  /** How many are at fault. Their names do not count, since pods and nodes are replaced. */
  subjects?: number | null;
}

/** In which way a finding is worse than it was, if it is. */
export function howWorse(was: Extent, now: Extent): string | undefined {
  if (was.severity && now.severity && SEVERITIES.indexOf(now.severity) < SEVERITIES.indexOf(was.severity))
    return `it went from ${was.severity} to ${now.severity}`;
  if (was.confidence === "suspected" && now.confidence === "confirmed")
    return "it went from suspected to confirmed";
  if (typeof was.subjects === "number" && (now.subjects ?? 0) > was.subjects)
    return `it went from ${was.subjects} at fault to ${now.subjects}`;
  return undefined;
}

/** It holds text from a user. */
export function describeAcknowledged({ by, until, reason, ticket }: Acknowledged): string {
  return `Acknowledged${by ? ` by ${by}` : ""} until ${utc(until)}: ${reason}${ticket ? ` (${ticket})` : ""}`;
}

export function splitAcknowledged<T extends Pick<Finding, "acknowledged">>(
  findings: T[],
): { open: T[]; acknowledged: (T & { acknowledged: Acknowledged })[] } {
  return {
    open: findings.filter((finding) => !finding.acknowledged),
    acknowledged: findings.filter((finding): finding is T & { acknowledged: Acknowledged } =>
      Boolean(finding.acknowledged),
    ),
  };
}

/** One row for a cause that is put aside in the same words in several clusters. `finding` is the first of them. */
export function groupAcknowledged(
  findings: Finding[],
): { finding: Finding; acknowledged: Acknowledged; clusters: string[] }[] {
  const groups = groupBy(splitAcknowledged(findings).acknowledged, (finding) =>
    JSON.stringify([causeIdOf(finding), finding.severity, finding.acknowledged]),
  );
  return [...groups.values()].flatMap((alike) => {
    const clusters = [...new Set(alike.map(({ cluster }) => cluster))];
    const shown = clusters.length > 1 ? [alike[0]] : alike;
    return shown.map((finding) => ({ finding, acknowledged: finding.acknowledged, clusters }));
  });
}

/** What the server shows on a finding. */
export interface Mark extends Acknowledged {
  /** The acknowledgement's. */
  id: string;
  by: string;
}

/** One that the server keeps. */
export interface Acknowledgement extends Mark {
  createdAt: string;
  /** The cause id of its findings. */
  cause: string;
  /** The one finding that it is for. Absent if it is for a cause. */
  finding?: string;
  /** "ended": each of its findings got worse, or has a later acknowledgement. */
  state: "active" | "expired" | "withdrawn" | "ended";
  withdrawnBy?: string;
  withdrawnAt?: string;
  /** How many findings it was made for. */
  findings: number;
  /** How many of them it holds now: open, and no worse. */
  held: number;
  /** How many of them came back by getting worse. */
  worse: number;
  /** The first few of its clusters that the fleet still has. */
  clusters: { key: string; name: string }[];
  clusterCount: number;
}

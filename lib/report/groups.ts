// One cause in many clusters.
import { digestOf } from "@/lib/capture/digest";
import type { Finding } from "@/lib/cluster/check";
import { groupBy } from "@/lib/cluster/group-by";

type Caused = Pick<Finding, "check" | "causeId">;

const MAX_TRAIT = 120;

/** A trait may quote a cluster, and the id is indexed, shown and put in links: so it is short, plain ASCII. */
export function causeIdFor(check: string, trait: string | undefined): string {
  if (!trait) return check;
  const plain = trait.replace(/[^ -~]/g, "?").slice(0, MAX_TRAIT);
  return `${check}/${plain}${plain === trait ? "" : ` ${digestOf(trait).slice(0, 8)}`}`;
}

/** Of a finding in an older stored report, only the check is known. */
export function causeIdOf({ check, causeId }: Caused): string {
  return causeId ?? check;
}

/** By cause id, in the order of each cause's first finding. */
export function groupByCause<T extends Caused>(findings: T[]): Map<string, [T, ...T[]]> {
  return groupBy(findings, causeIdOf);
}

/** "An operator is unhealthy: ingress degraded". */
export function describeCause(causeId: string, titleOf: (check: string) => string): string {
  const [check = "", ...trait] = causeId.split("/");
  return trait.length > 0 ? `${titleOf(check)}: ${trait.join("/")}` : titleOf(check);
}

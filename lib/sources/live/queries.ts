// What is asked of the API server. A test holds deploy/rbac to exactly these.
import type { Root } from "@/lib/capture/capture";
import { KINDS, type Kind } from "@/lib/capture/kinds";
import type { Query } from "@/lib/capture/kinds/definition";

/** These decide what else is asked for, so they are read first. Namespaces precede Pods as it is. */
export const READ_FIRST: Kind[] = ["Infrastructure", "HostedCluster", "NUMAResourcesOperator"];

type Gathered = Pick<Root, "objects" | "coverage">;

export function hasFailed({ coverage }: Gathered, kind: Kind): boolean {
  return coverage[kind] === "unreadable" || coverage[kind] === "forbidden";
}

/** No query means that the kind is not collected. What a failed list might have called for is asked for too. */
export function queriesFor(kind: Kind, gathered: Gathered, tokenSecrets: boolean): Query[] {
  const soFar = gathered.objects;
  const mayHave = (each: Kind): boolean => soFar[each] !== undefined || hasFailed(gathered, each);
  const isGuest =
    soFar.Infrastructure?.[0]?.status?.controlPlaneTopology === "External" ||
    (hasFailed(gathered, "Infrastructure") && !soFar.HostedCluster);
  const namespaces = isGuest ? (soFar.Namespace ?? []).map(({ metadata }) => metadata.name) : [];
  const facts = {
    isGuest,
    upgradeNamespaces: namespaces.filter((name) => name.endsWith("-upgrade")),
    hostsClusters: mayHave("HostedCluster"),
    hasNumaOperator: mayHave("NUMAResourcesOperator"),
    tokenSecrets,
  };
  return KINDS[kind].queries?.(facts) ?? [{}];
}

// What is asked of the API server. Every list spans the cluster, so that no request is made per hosted cluster.
// deploy/rbac grants exactly these.
import type { Kind, Objects } from "@/lib/capture/kinds";
import { LABEL } from "@/lib/kube/well-known";

export interface Query {
  namespace?: string;
  fieldSelector?: string;
  labelSelector?: string;
  /** Objects per page, where they are too large for the usual 500. */
  limit?: number;
}

/** These decide what else is asked for, so they are read first. */
export const READ_FIRST: Kind[] = ["Infrastructure", "HostedCluster", "NUMAResourcesOperator"];

function configMapQueries({ Infrastructure, NUMAResourcesOperator }: Partial<Objects>): Query[] {
  const byName = ["machine-config-server", "supported-versions"].map((name) => ({
    fieldSelector: `metadata.name=${name}`,
  }));
  const isGuest = Infrastructure?.[0]?.status?.controlPlaneTopology === "External";
  const kubeletConfigs = { namespace: "openshift-config-managed", labelSelector: LABEL.kubeletConfig };
  return isGuest && NUMAResourcesOperator ? [...byName, kubeletConfigs] : byName;
}

/** No query means that the kind is not collected. */
export function queriesFor(kind: Kind, soFar: Partial<Objects>, tokenSecrets: boolean): Query[] {
  switch (kind) {
    case "ConfigMap":
      return configMapQueries(soFar);
    case "Secret":
      // Token Secrets have no label, so their type is all that the server can select on.
      return tokenSecrets && soFar.HostedCluster ? [{ fieldSelector: "type=Opaque", limit: 100 }] : [];
    case "Pod":
      return [{ fieldSelector: "status.phase!=Succeeded,status.phase!=Failed" }];
    case "MachineConfig":
      return [{ limit: 20 }];
    default:
      return [{}];
  }
}

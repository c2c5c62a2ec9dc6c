// A constructed fleet: no object here came from a real cluster. Each hosted cluster has 10 nodes and 40 Deployments.
import { KIND_NAMES, kindOf, KINDS } from "@/lib/capture/kinds";
import { hostedObjects } from "./hosted";
import { managementObjects } from "./management";
import { minutesAfter } from "./parts";
import { type Management, planHosted } from "./plan";
import { WORKLOADS } from "./workloads";

export { planHosted, planManagement } from "./plan";

export const SERVED_KINDS = KIND_NAMES.filter((kind) => KINDS[kind].api);

const HOSTED_KINDS = [
  "Namespace",
  "HostedCluster",
  "HostedControlPlane",
  "ConfigMap",
  "NodePool",
  "MachineDeployment",
  "MachineSet",
  "Machine",
];

function afterTicks(object, ticks: number) {
  const beat = (each) => ({ ...each, lastHeartbeatTime: minutesAfter(each.lastHeartbeatTime, ticks) });
  const status =
    object.kind === "Node"
      ? { ...object.status, conditions: object.status.conditions.map(beat) }
      : object.status;
  return { ...object, status, metadata: { ...object.metadata, resourceVersion: String(1 + ticks) } };
}

/** Part 0 is the management cluster's own objects, and part n those of its nth hosted cluster. */
function plannedObjects(cluster: Management, kind: string, part: number): any[] {
  const isOfKind = (each) => kindOf(each.apiVersion, each.kind) === kind;
  if (part === 0) return managementObjects(cluster).filter(isOfKind);
  const hosted = planHosted(cluster, part - 1);
  return (
    WORKLOADS[kind]?.(hosted) ?? (HOSTED_KINDS.includes(kind) ? hostedObjects(hosted).filter(isOfKind) : [])
  );
}

export function objectsOfPart(cluster: Management, kind: string, part: number): any[] {
  const objects = plannedObjects(cluster, kind, part);
  return cluster.ticks === 0 ? objects : objects.map((each) => afterTicks(each, cluster.ticks));
}

/** Every object of one management cluster, made as it is asked for. */
export function* objectsOf(cluster: Management): Generator<any> {
  for (const kind of SERVED_KINDS)
    for (let part = 0; part <= cluster.hostedClusters; part++) yield* objectsOfPart(cluster, kind, part);
}

import type { z } from "zod";
import type { Labels } from "@/lib/kube/types";
import { LABEL } from "@/lib/kube/well-known";
import * as clusterApi from "./cluster-api";
import * as core from "./core";
import * as hypershift from "./hypershift";
import * as numa from "./numa";
import * as openshift from "./openshift";
import * as text from "./text";
import * as workloads from "./workloads";

export interface KindDefinition<Schema extends z.ZodType = z.ZodType> {
  schema: Schema;
  /** Where the API serves it. Absent for facts read from text. */
  api?: { group: string; plural: string };
  /** Which objects are kept, when not all are. */
  keeps?: (metadata: { name: string; labels?: Labels }) => boolean;
}

function served<Schema extends z.ZodType>(
  resource: string,
  schema: Schema,
  keeps?: KindDefinition["keeps"],
): KindDefinition<Schema> {
  const [plural = "", ...group] = resource.split(".");
  return { schema, api: { group: group.join("."), plural }, keeps };
}

function fromText<Schema extends z.ZodType>(schema: Schema): KindDefinition<Schema> {
  return { schema };
}

/** The one table of what a Capture keeps. */
export const KINDS = {
  Node: served("nodes", core.Node),
  Namespace: served("namespaces", core.Namespace),
  ConfigMap: served(
    "configmaps",
    core.ConfigMap,
    ({ name, labels }) =>
      name === "machine-config-server" ||
      name === "supported-versions" ||
      labels?.[LABEL.kubeletConfig] !== undefined,
  ),
  Secret: served("secrets", core.Secret, ({ name }) => /^token-.+-[0-9a-f]{8}$/.test(name)),
  Pod: served("pods", workloads.Pod),
  Deployment: served("deployments.apps", workloads.Deployment),
  ReplicaSet: served("replicasets.apps", workloads.ReplicaSet),
  StatefulSet: served("statefulsets.apps", workloads.StatefulSet),

  ClusterVersion: served("clusterversions.config.openshift.io", openshift.ClusterVersion),
  ClusterOperator: served(
    "clusteroperators.config.openshift.io",
    openshift.ClusterOperator,
    ({ name }) => name === "kube-apiserver" || name === "machine-config",
  ),
  Infrastructure: served("infrastructures.config.openshift.io", openshift.Infrastructure),
  MachineConfigPool: served(
    "machineconfigpools.machineconfiguration.openshift.io",
    openshift.MachineConfigPool,
  ),
  MachineConfig: served(
    "machineconfigs.machineconfiguration.openshift.io",
    openshift.MachineConfig,
    ({ name }) => name.startsWith("rendered-"),
  ),
  KubeletConfig: served("kubeletconfigs.machineconfiguration.openshift.io", openshift.KubeletConfig),

  HostedCluster: served("hostedclusters.hypershift.openshift.io", hypershift.HostedCluster),
  HostedControlPlane: served("hostedcontrolplanes.hypershift.openshift.io", hypershift.HostedControlPlane),
  NodePool: served("nodepools.hypershift.openshift.io", hypershift.NodePool),
  Machine: served("machines.cluster.x-k8s.io", clusterApi.Machine),
  MachineSet: served("machinesets.cluster.x-k8s.io", clusterApi.MachineSet),
  MachineDeployment: served("machinedeployments.cluster.x-k8s.io", clusterApi.MachineDeployment),

  NUMAResourcesOperator: served(
    "numaresourcesoperators.nodetopology.openshift.io",
    numa.NUMAResourcesOperator,
  ),
  NUMAResourcesScheduler: served(
    "numaresourcesschedulers.nodetopology.openshift.io",
    numa.NUMAResourcesScheduler,
  ),
  NodeResourceTopology: served("noderesourcetopologies.topology.node.k8s.io", numa.NodeResourceTopology),
  PerformanceProfile: served("performanceprofiles.performance.openshift.io", numa.PerformanceProfile),

  HostPackages: fromText(text.HostPackages),
  OcVersion: fromText(text.OcVersion),
  Inventory: fromText(text.Inventory),
  OperatorStartup: fromText(text.OperatorStartup),
};

export type Kind = keyof typeof KINDS;

/** An object as a Capture keeps it: `Kept<"NodePool">`. */
export type Kept<K extends Kind = Kind> = z.output<(typeof KINDS)[K]["schema"]>;

export type Objects = { [K in Kind]: Kept<K>[] };

export const KIND_NAMES = Object.keys(KINDS) as Kind[];

/** Goes by group as well as kind, since Node, Machine and NodePool each exist in two groups. */
export function kindOf(apiVersion: string, kind: string): Kind | undefined {
  if (!Object.hasOwn(KINDS, kind)) return undefined;
  const group = apiVersion.includes("/") ? apiVersion.slice(0, apiVersion.indexOf("/")) : "";
  return KINDS[kind as Kind].api?.group === group ? (kind as Kind) : undefined;
}

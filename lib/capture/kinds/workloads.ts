import { z } from "zod";
import {
  conditions,
  count,
  flag,
  intOrString,
  kubeObject,
  labels,
  labelSelector,
  listOf,
  message,
  name,
  optional,
  reason,
  requirements,
  scalarText,
  struct,
  text,
  texts,
} from "./fields";

export const KEPT_ENV = ["MIRRORED_RELEASE_IMAGE", "ENABLE_CPO_OVERRIDES"];

const env = optional(
  z.array(z.object({ name, value: z.unknown().optional() })).transform((variables) => {
    const kept = variables.filter((variable) => KEPT_ENV.includes(variable.name));
    return kept.length > 0
      ? kept.map((each) => ({ name: each.name, value: scalarText(each.value) }))
      : undefined;
  }),
);

const requiredPodTerms = struct({
  requiredDuringSchedulingIgnoredDuringExecution: listOf({
    topologyKey: name,
    labelSelector,
    namespaces: texts,
    namespaceSelector: labelSelector,
    matchLabelKeys: texts,
    mismatchLabelKeys: texts,
  }),
});

const podSpec = struct({
  nodeName: text,
  nodeSelector: labels,
  tolerations: listOf({ key: text, operator: text, value: text, effect: text }),
  affinity: struct({
    nodeAffinity: struct({
      requiredDuringSchedulingIgnoredDuringExecution: struct({
        nodeSelectorTerms: listOf({ matchExpressions: requirements, matchFields: requirements }),
      }),
    }),
    podAntiAffinity: requiredPodTerms,
  }),
  containers: listOf({ name, image: text, env }),
});

const template = struct({ metadata: struct({ labels }), spec: podSpec });
const replicated = { replicas: count, selector: labelSelector, template };
const replicaCounts = {
  observedGeneration: count,
  replicas: count,
  updatedReplicas: count,
  availableReplicas: count,
};

/** OpenShift 3 runs its masters here, and theirs are the only pods whose images a check reads. */
export const MASTER_NAMESPACE = "kube-system";

/** Of a pod's conditions, only those that tell of trouble are kept: why it is not placed, and that it is not ready. */
const troubles = conditions.transform((all) => {
  const kept = all?.filter(
    ({ type, status, message }) =>
      (type === "PodScheduled" && message) || (type === "Ready" && status !== "True"),
  );
  return kept?.length ? kept : undefined;
});

const containerStatus = {
  name,
  state: struct({ waiting: struct({ reason, message }) }),
  lastState: struct({ terminated: struct({ reason, exitCode: count }) }),
};

function onlyWaiting<T extends { state?: { waiting?: object } }>(all: T[] | undefined): T[] | undefined {
  const waiting = all?.filter(({ state }) => state?.waiting);
  return waiting?.length ? waiting : undefined;
}

export const Pod = kubeObject({
  spec: podSpec,
  status: struct({
    phase: text,
    conditions: troubles.optional(),
    containerStatuses: listOf({ ...containerStatus, imageID: text }),
    initContainerStatuses: listOf(containerStatus).transform(onlyWaiting).optional(),
  }),
}).transform((pod) => {
  const { metadata, spec, status } = pod;
  if (metadata.namespace !== MASTER_NAMESPACE) {
    if (spec?.containers) spec.containers = undefined;
    if (status?.containerStatuses) status.containerStatuses = onlyWaiting(status.containerStatuses);
  }
  return pod;
});

export const PodDisruptionBudget = kubeObject({
  spec: struct({
    selector: labelSelector,
    minAvailable: intOrString,
    maxUnavailable: intOrString,
    unhealthyPodEvictionPolicy: text,
  }),
  status: struct({
    observedGeneration: count,
    currentHealthy: count,
    desiredHealthy: count,
    disruptionsAllowed: count,
    expectedPods: count,
    conditions,
  }),
});

export const Deployment = kubeObject({
  spec: struct({
    ...replicated,
    paused: flag,
    strategy: struct({
      type: text,
      rollingUpdate: struct({ maxSurge: intOrString, maxUnavailable: intOrString }),
    }),
  }),
  status: struct({ ...replicaCounts, conditions }),
});

// No check reads its pod spec, and a cluster keeps up to ten old ones for each Deployment.
export const ReplicaSet = kubeObject({
  spec: struct({ ...replicated, template: struct({ metadata: struct({ labels }) }) }),
  status: struct(replicaCounts),
});

export const StatefulSet = kubeObject({ spec: struct(replicated), status: struct(replicaCounts) });

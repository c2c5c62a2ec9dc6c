import { nodeInfo } from "./core";
import { conditions, count, kubeObject, message, reason, struct, text } from "./fields";

const machineSpec = struct({ version: text, clusterName: text, bootstrap: struct({ dataSecretName: text }) });

/** Of a Machine's many conditions, only those that tell of a missing instance or of its drain. */
const telling = conditions.transform((all) => {
  const kept = all?.filter(
    ({ type, status }) =>
      type === "DrainingSucceeded" ||
      (type === "Deleting" && status === "True") ||
      (type === "InfrastructureReady" && status !== "True"),
  );
  return kept?.length ? kept : undefined;
});

const failure = { failureReason: reason, failureMessage: message };

export const Machine = kubeObject({
  spec: machineSpec,
  status: struct({
    phase: text,
    nodeRef: struct({ name: text, uid: text }),
    nodeInfo,
    ...failure,
    // Where v1beta2 has them.
    deprecated: struct({ v1beta1: struct(failure) })
      .transform((old) => (old?.v1beta1?.failureReason || old?.v1beta1?.failureMessage ? old : undefined))
      .optional(),
    deletion: struct({ nodeDrainStartTime: text }),
    conditions: telling.optional(),
  }),
});

export const MachineSet = kubeObject({
  spec: struct({ replicas: count, template: struct({ spec: machineSpec }) }),
  status: struct({
    observedGeneration: count,
    replicas: count,
    availableReplicas: count,
    updatedReplicas: count,
  }),
});

export const MachineDeployment = MachineSet;

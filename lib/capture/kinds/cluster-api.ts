import { nodeInfo } from "./core";
import { count, kubeObject, struct, text } from "./fields";

const machineSpec = struct({ version: text, clusterName: text, bootstrap: struct({ dataSecretName: text }) });

export const Machine = kubeObject({
  spec: machineSpec,
  status: struct({ phase: text, nodeRef: struct({ name: text, uid: text }), nodeInfo }),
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

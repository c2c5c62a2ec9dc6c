// A standalone cluster's Machines, which share their kinds' names with Cluster API's.
import { conditions, count, kubeObject, message, reason, struct, text } from "./fields";

export const Machine = kubeObject({
  spec: struct({ providerID: text }),
  status: struct({
    phase: text,
    errorReason: reason,
    errorMessage: message,
    nodeRef: struct({ name: text }),
    providerStatus: struct({ conditions }),
    conditions,
  }),
});

export const MachineSet = kubeObject({
  spec: struct({ replicas: count }),
  status: struct({ replicas: count, readyReplicas: count, errorReason: reason, errorMessage: message }),
});

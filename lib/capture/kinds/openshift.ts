import {
  conditions,
  count,
  flag,
  intOrString,
  kubeObject,
  labelSelector,
  listOf,
  name,
  nameRef,
  struct,
  text,
  url,
} from "./fields";

const release = { version: text, image: text };

export const versionStatus = {
  desired: struct(release),
  history: listOf({ ...release, state: text }),
};

export const ClusterVersion = kubeObject({
  spec: struct({ clusterID: text }),
  status: struct({ ...versionStatus, conditions }),
});

export const ClusterOperator = kubeObject({
  status: struct({ versions: listOf({ name, version: text }), conditions }),
});

export const Infrastructure = kubeObject({
  status: struct({ infrastructureName: text, apiServerURL: url, controlPlaneTopology: text }),
});

export const MachineConfigPool = kubeObject({
  spec: struct({
    nodeSelector: labelSelector,
    paused: flag,
    maxUnavailable: intOrString,
    configuration: nameRef,
    osImageStream: nameRef,
  }),
  status: struct({
    configuration: nameRef,
    machineCount: count,
    readyMachineCount: count,
    updatedMachineCount: count,
    degradedMachineCount: count,
    conditions,
  }),
});

export const MachineConfig = kubeObject({ spec: struct({ osImageURL: text }) });

export const KubeletConfig = kubeObject({
  spec: struct({
    machineConfigPoolSelector: labelSelector,
    kubeletConfig: struct({ topologyManagerPolicy: text, topologyManagerScope: text }),
  }),
});

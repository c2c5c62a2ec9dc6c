// Constructed objects of the NUMA Resources Operator.
import { machineConfigPool, merge, node, object } from "./builders";

export const operator = (nodeGroups, overrides = {}, name = "numaresourcesoperator") =>
  object("NUMAResourcesOperator", name, merge({ spec: { nodeGroups } }, overrides));

export const bySelector = (matchLabels) => ({ machineConfigPoolSelector: { matchLabels } });

export const inState = (type, reason = type, message = "") => ({
  status: { conditions: [{ type, status: "True", reason, message }] },
});

/** Labelled `pool=<name>`, besides the labels given. */
export const pool = (name, labels = {}, overrides = {}) =>
  machineConfigPool(name, merge({ metadata: { labels: { pool: name, ...labels } } }, overrides));

export const nodeWithRoles = (name, ...roles) =>
  node(name, Object.fromEntries(roles.map((role) => [`node-role.kubernetes.io/${role}`, ""])));

export const guestNode = (name, poolName) => node(name, { "hypershift.openshift.io/nodePool": poolName });

export const topology = (name, policy = "single-numa-node", overrides = {}) =>
  object("NodeResourceTopology", name, {
    attributes: [{ name: "topologyManagerPolicy", value: policy }],
    ...overrides,
  });

export const kubeletConfig = (poolName, topologyManagerPolicy) =>
  object("KubeletConfig", `for-${poolName}`, {
    spec: {
      machineConfigPoolSelector: { matchLabels: { pool: poolName } },
      kubeletConfig: { topologyManagerPolicy },
    },
  });

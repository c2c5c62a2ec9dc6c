// Constructed hosted clusters with the objects that hold their configuration hashes.
import { bundledBuilds, findBuild } from "@/lib/mcs-hash/builds";
import { hashConfiguration } from "@/lib/mcs-hash/hash";
import { hostedCluster, merge, minutesAgo, nodePool, object } from "./builders";

export const REGISTRIES = { image: { registrySources: { blockedRegistries: ["bad.example.com"] } } };
export const OIDC_UID = {
  authentication: {
    oidcProviders: [{ claimMappings: { username: { claim: "email" }, uid: { claim: "sub" } } }],
  },
};
export const UNKNOWN_COMMIT = "f".repeat(40);

const buildOf = (ref) => findBuild(bundledBuilds, ref)!;

export const hashOf = (configuration, ref) => hashConfiguration(configuration, buildOf(ref)).hash!;
export const commitOf = (ref) => buildOf(ref).commits[0].padEnd(40, "0");

/** The ConfigMap in which the HyperShift Operator reports its commit. */
export const operatorAt = (commit) =>
  object("ConfigMap", "hypershift/supported-versions", { data: { "server-version": commit } });

export const operatorDeployment = (image, overrides = {}) =>
  object(
    "Deployment",
    "hypershift/operator",
    merge({ spec: { template: { spec: { containers: [{ name: "operator", image }] } } } }, overrides),
  );

export const configured = (configuration, version = "4.17.15", overrides = {}, name = "demo") =>
  hostedCluster(name, version, merge({ metadata: { generation: 3 }, spec: { configuration } }, overrides));

export const mcsConfigMap = (hash, name = "demo") =>
  object("ConfigMap", `clusters-${name}/machine-config-server`, { data: { "configuration-hash": hash } });

export const tokenSecret = (hash, suffix = "0000000a", overrides = {}) =>
  object(
    "Secret",
    `clusters-demo/token-workers-${suffix}`,
    merge({ data: { "hc-configuration-hash": btoa(hash) } }, overrides),
  );

export const workers = (overrides = {}) => nodePool("demo", "workers", "4.17.15", overrides);

export const failingWorkers = (controlPlane, operator, minutes) =>
  workers({
    status: {
      conditions: [
        {
          type: "ValidGeneratedPayload",
          status: "",
          reason: "InvalidConfig",
          message: `Failed to generate payload: error getting ignition payload: machine-config-server configmap is out of date, waiting for update ${controlPlane} != ${operator}`,
          lastTransitionTime: minutesAgo(minutes),
        },
      ],
    },
  });

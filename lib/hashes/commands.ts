// The commands that confirm a diagnosis, or collect what it lacks.
import type { Command, Gap } from "@/lib/fleet/check";
import type { Cluster } from "@/lib/fleet/cluster";
import { shell } from "@/lib/kube/shell";
import { CONTROL_PLANE, OPERATOR, shortRef } from "./describe";
import type { Diagnosis } from "./diagnose";
import { isIdentified } from "./identify";

const namespaceOf = (cluster: Cluster): string =>
  cluster.controlPlane?.namespace ?? "CONTROL_PLANE_NAMESPACE";

export function confirmingCommands(cluster: Cluster): Command[] {
  const namespace = namespaceOf(cluster);
  const tokens = `go-template={{range .items}}{{$name := .metadata.name}}{{with .data}}{{with index . "hc-configuration-hash"}}{{$name}} {{base64decode .}}{{"\\n"}}{{end}}{{end}}{{end}}`;
  return [
    shell`oc get configmap machine-config-server -n ${namespace} -o ${"jsonpath={.data.configuration-hash}"}`,
    shell`oc get secrets -n ${namespace} -o ${tokens}`,
    shell`oc get configmap supported-versions -n hypershift -o ${"jsonpath={.data.server-version}"}`,
  ].map((text) => ({ on: "management", text }));
}

export function configMapGap(cluster: Cluster, missing: string): Gap {
  const howToCollect = shell`oc get configmap machine-config-server -n ${namespaceOf(cluster)} -o yaml`;
  return { missing, howToCollect, on: "management" };
}

export const hostedClusterGap: Gap = {
  missing: "The HostedCluster's spec.configuration was not collected.",
  howToCollect: "oc get hostedclusters,hostedcontrolplanes,nodepools -A -o yaml",
  on: "management",
};

function unknownBuildGap(missing: string, ref: string): Gap {
  return { missing, howToCollect: shell`skewscope builds add ./hypershift ${ref}`, on: "anywhere" };
}

/** What keeps a diagnosis from telling. */
export function gapOf(cluster: Cluster, { declared, operator, controlPlane, predictions }: Diagnosis): Gap {
  if (!declared) return hostedClusterGap;
  if (operator.basis === "none" && operator.ref) {
    return unknownBuildGap(
      `The ${OPERATOR} runs ${shortRef(operator.ref)}, which is not a known build.`,
      operator.ref,
    );
  }
  if (!isIdentified(operator)) {
    return {
      missing: `Nothing collected says for sure which build the ${OPERATOR} runs.`,
      howToCollect: "oc get configmap/supported-versions deployment/operator -n hypershift -o yaml",
      on: "management",
    };
  }
  if (predictions.some(({ agrees }) => agrees === null)) {
    return { ...hostedClusterGap, missing: "The spec.configuration that was collected is not valid." };
  }
  if (controlPlane.observed.length === 0) {
    const why =
      isIdentified(controlPlane) && !controlPlane.unknownCommit
        ? "its possible builds differ on this configuration"
        : "its build is not known";
    return configMapGap(cluster, `The ${CONTROL_PLANE}'s hash was not collected, and ${why}.`);
  }
  return {
    missing: `The ${CONTROL_PLANE}'s build is not known, and its hash could not be reproduced.`,
    howToCollect: shell`oc adm inspect ${`ns/${namespaceOf(cluster)}`}`,
    on: "management",
  };
}

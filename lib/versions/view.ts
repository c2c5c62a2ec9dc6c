import type { Cluster } from "@/lib/fleet/cluster";
import { groupBy } from "@/lib/fleet/group-by";
import { VERSION_CHECKS } from "./checks";
import { controlPlaneTarget } from "./declared";
import { judgePools, type VersionKnowledge } from "./judgement";
import { type Raised, raised } from "./matrix/cells";
import type { ClusterMatrix, MatrixRow } from "./matrix/model";
import { openShift3Rows } from "./matrix/openshift-3-rows";
import { looseRows, poolRow } from "./matrix/pool-rows";
import { isOpenShift3, masterPodsOf, masterVersionOf } from "./openshift-3/installation";
import { splitMasterPods } from "./openshift-3/majority";

function faultsOf(cluster: Cluster, knowledge: VersionKnowledge): Raised[] {
  return VERSION_CHECKS.flatMap((check) =>
    check
      .run(cluster, knowledge)
      .flatMap((outcome) => (outcome.result === "fail" ? raised(check, outcome.fault, cluster) : [])),
  );
}

function poolRows(faults: Raised[], cluster: Cluster, { catalogue }: VersionKnowledge): MatrixRow[] {
  // A pool's faults have its name for their cause. A master that matches a custom pool too stays in `master`.
  const byPool = groupBy(faults, ({ cause, finding }) =>
    finding.check === "node-pool-conflict" && finding.severity === "info" ? "master" : cause,
  );
  const rows = judgePools(cluster, catalogue).map((judged) =>
    poolRow(judged, byPool.get(judged.pool.name) ?? [], cluster),
  );
  return [...rows, ...looseRows(faults, cluster)];
}

/** A cluster's version matrix. It runs the checks themselves, so it cannot disagree with their findings. */
export function versionsView(cluster: Cluster, knowledge: VersionKnowledge): ClusterMatrix {
  const { key, name, namespace, role, capturedAt } = cluster;
  const identity = { key, name, namespace, role, capturedAt };
  const faults = faultsOf(cluster, knowledge);
  if (!isOpenShift3(cluster)) {
    const rows = poolRows(faults, cluster, knowledge);
    return { ...identity, controlPlane: cluster.version, target: controlPlaneTarget(cluster), rows };
  }
  const master = masterVersionOf(cluster, splitMasterPods(masterPodsOf(cluster)).usual);
  const controlPlane = master?.isObserved ? master.pin.text : null;
  return { ...identity, controlPlane, target: null, rows: openShift3Rows(faults, master, cluster) };
}

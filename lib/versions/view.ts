import { digestOf } from "@/lib/capture/digest";
import type { Cluster } from "@/lib/fleet/cluster";
import { groupBy } from "@/lib/fleet/group-by";
import { VERSION_CHECKS } from "./checks";
import { controlPlaneTarget } from "./declared";
import { judgePools, type VersionKnowledge } from "./judgement";
import { type Raised, raised } from "./matrix/cells";
import type { ClusterMatrix, RowState, UnnumberedRow } from "./matrix/model";
import { openShift3Rows } from "./matrix/openshift-3-rows";
import { looseRows, poolRow } from "./matrix/pool-rows";
import { isOpenShift3, masterPodsOf, masterVersionOf } from "./openshift-3/installation";
import { splitMasterPods } from "./openshift-3/majority";

function faultsOf(cluster: Cluster, knowledge: VersionKnowledge): Raised[] {
  return VERSION_CHECKS.flatMap((check) =>
    check
      .run(cluster, knowledge)
      .flatMap((outcome) => (outcome.result === "fail" ? raised(check.id, outcome.fault, cluster) : [])),
  );
}

function poolRows(faults: Raised[], cluster: Cluster, { catalogue }: VersionKnowledge): UnnumberedRow[] {
  // A pool's faults have its name for their cause. A master that matches a custom pool too stays in `master`.
  const byPool = groupBy(faults, ({ cause, check, isFault }) =>
    check === "node-pool-conflict" && !isFault ? "master" : cause,
  );
  const rows = judgePools(cluster, catalogue).map((judged) =>
    poolRow(judged, byPool.get(judged.pool.name) ?? [], cluster),
  );
  return [...rows, ...looseRows(faults, cluster)];
}

function unnumbered(
  cluster: Cluster,
  knowledge: VersionKnowledge,
): Omit<ClusterMatrix, "rows"> & { rows: UnnumberedRow[] } {
  const faults = faultsOf(cluster, knowledge);
  if (!isOpenShift3(cluster)) {
    return {
      controlPlane: cluster.version,
      target: controlPlaneTarget(cluster),
      rows: poolRows(faults, cluster, knowledge),
    };
  }
  const master = masterVersionOf(cluster, splitMasterPods(masterPodsOf(cluster)).usual);
  const controlPlane = master?.isObserved ? master.pin.text : null;
  return { controlPlane, target: null, rows: openShift3Rows(faults, master, cluster) };
}

/**
 * A cluster's version matrix, or only its rows in one state. Null when it has no such row.
 * It runs the checks themselves, so it cannot disagree with their findings.
 */
export function versionsView(
  cluster: Cluster,
  knowledge: VersionKnowledge,
  state?: RowState,
): ClusterMatrix | null {
  const matrix = unnumbered(cluster, knowledge);
  const rows = matrix.rows
    .filter((row) => !state || row.states.includes(state))
    .map((row) => ({ id: digestOf(`${cluster.key} ${row.name}`).slice(0, 8), ...row }));
  return rows.length > 0 ? { ...matrix, rows } : null;
}

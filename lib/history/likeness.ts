// What the fleet keeps of a cluster, to tell later whether an upload without an id is that cluster too.
import type { Coverage } from "@/lib/capture/capture";
import { digestOf } from "@/lib/capture/digest";
import type { ReportCluster } from "@/lib/report/report";
import type { FleetClustersTable } from "@/lib/store/fleet/tables";

const COMMON_WORDS = new Set(
  `app arbiter bootstrap cluster cnf com compute control controlplane cp crc ctlplane edge example gpu host
  hypershift infra internal invalid lab local localdomain localhost m master metalkube net node nodepool np ocp okd
  openshift org ostest plane pool redacted rhcos sno storage test vm w worker`.split(/\s+/),
);

/** Every lab has a master-0. A name tells clusters apart if it has a word of its own, such as a domain, or a serial number. */
function isDistinctive(name: string): boolean {
  const words = name.toLowerCase().match(/[a-z]+|\d+/g) ?? [];
  return words.some((word) => word.length > 1 && !COMMON_WORDS.has(word) && !/^(\d{2,3}|x+)$/.test(word));
}

function kindsRead(coverage: Coverage = {}): string[] {
  return Object.entries(coverage).flatMap(([kind, state]) =>
    state === "read" || state === "absent" ? kind : [],
  );
}

export function likenessOf(cluster: ReportCluster): Pick<FleetClustersTable, "node_set" | "reach"> {
  const { nodes, pools, workloads, coverage, controlPlaneCoverage } = cluster;
  const names = nodes.map(({ name }) => name).sort();
  // A pull has every object of a kind that it read, so it lists none.
  const objects = workloads ? [...pools.map(({ name }) => name), ...workloads] : [];
  const reach = [
    ...kindsRead(coverage),
    ...kindsRead(controlPlaneCoverage).map((kind) => `cp.${kind}`),
    ...(nodes.some(({ osImage }) => osImage) ? ["builds"] : []),
    ...objects.map((name) => `/${name}`),
  ];
  return {
    node_set: names.some(isDistinctive) ? digestOf(names.join(" ")).slice(0, 20) : null,
    reach: reach.join(" "),
  };
}

type Reader = Pick<FleetClustersTable, "reach" | "live">;

/** Whether `one` holds every kind, pool and workload that `other` does. */
export function readsAll(one: Reader, other: Reader): boolean {
  const read = new Set(one.reach?.split(" "));
  return (other.reach?.split(" ") ?? []).every(
    (part) => read.has(part) || (one.live === 1 && part.startsWith("/")),
  );
}

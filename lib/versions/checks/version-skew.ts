import { type Check, fail, type Fault, pass, subjectOf, unknown } from "@/lib/fleet/check";
import type { Cluster, ClusterNode, NodePool } from "@/lib/fleet/cluster";
import { groupBy } from "@/lib/fleet/group-by";
import { counted, listed } from "@/lib/fleet/wording";
import { conditionOf } from "@/lib/kube/conditions";
import { kubeletMinor } from "@/lib/release/node-info";
import { minorIndex, minorName, parseVersion } from "@/lib/release/version";
import { collectNodes, collectPools, gapOf, listNodes, showPool, withoutPoolsGap } from "../commands";
import { controlPlaneTarget } from "../declared";
import { judgePools, type JudgedPool, lacksPools, type VersionKnowledge } from "../judgement";
import { isOpenShift3 } from "../openshift-3/installation";
import {
  type ApiServer,
  apiServerOf,
  controlPlaneEvidence,
  kubeletSkew,
  newestControlPlaneRelease,
  NODE_POOL_SKEW,
} from "../skew";
import { conditionEvidence } from "../updates/update";

type Verdict = Pick<Fault, "severity" | "summary" | "remedy">;

function aheadOfControlPlane(pool: NodePool, version: string, cluster: Cluster): Verdict | undefined {
  const newest = newestControlPlaneRelease(cluster) ?? "";
  const minors = (minorIndex(version) ?? NaN) - (minorIndex(newest) ?? NaN);
  const patches = (parseVersion(version)?.patch ?? NaN) - (parseVersion(newest)?.patch ?? NaN);
  if (!(minors > 0 || (minors === 0 && patches > 0))) return undefined;
  // Operators before 4.21 accept a newer patch. Later ones say that they do not, in this condition.
  const isRefused = minors > 0 || conditionOf(pool.object, "SupportedVersionSkew")?.status === "False";
  return {
    severity: isRefused ? "critical" : "info",
    summary: `${pool.name} ${version === pool.version ? "is at" : "asks for"} ${version}, ahead of its control plane at ${newest}${isRefused ? "" : ", which operators from 4.21 on do not support"}.`,
    remedy: `Update the hosted cluster to ${version} or later first. A pool that has not moved yet can be set back instead.`,
  };
}

function behindControlPlane({ pool, requested, update }: JudgedPool, cluster: Cluster): Verdict | undefined {
  const controlPlane = minorIndex(cluster.version ?? "") ?? NaN;
  const lagOf = (version: string | null): number => controlPlane - (minorIndex(version ?? "") ?? NaN);
  const version = pool.version ?? requested;
  const lag = lagOf(version);
  if (!(lag >= NODE_POOL_SKEW)) return undefined;
  const where = `${pool.name} is at ${version}, ${lag} minors behind its control plane at ${cluster.version}`;
  if (update.phase === "rolling" && lagOf(requested) < lag && lagOf(requested) <= NODE_POOL_SKEW) {
    return {
      severity: "info",
      summary: `${where}, and is updating to ${requested}.`,
      remedy: "Let the update finish before you upgrade the control plane.",
    };
  }
  return lag === NODE_POOL_SKEW
    ? {
        severity: "info",
        summary: `${where}, which is the limit.`,
        remedy: "Update the pool before the control plane's next minor upgrade.",
      }
    : {
        severity: "critical",
        summary: `${where}; at most ${NODE_POOL_SKEW} are supported.`,
        remedy: `Update the pool to ${minorName(controlPlane - NODE_POOL_SKEW)} or later, and leave the control plane where it is until then.`,
      };
}

function refusedByOperator(pool: NodePool, cluster: Cluster): Verdict | undefined {
  // During an upgrade the operator still compares with the release that the control plane is leaving.
  if (conditionOf(pool.object, "SupportedVersionSkew")?.status !== "False" || controlPlaneTarget(cluster))
    return undefined;
  return {
    severity: "critical",
    summary: `The HyperShift operator reports the version of ${pool.name} as unsupported by its control plane.`,
    remedy: "Bring the pool into the range that the condition names.",
  };
}

function nodePoolFault(judged: JudgedPool, cluster: Cluster): Fault | undefined {
  const { pool, requested } = judged;
  if (pool.kind !== "NodePool" || pool.object.metadata.deletionTimestamp) return undefined;
  const verdict =
    aheadOfControlPlane(pool, requested ?? pool.version ?? "", cluster) ??
    behindControlPlane(judged, cluster) ??
    refusedByOperator(pool, cluster);
  if (!verdict) return undefined;
  const { source } = pool.object;
  const refusals = ["SupportedVersionSkew", "ValidReleaseImage"]
    .map((type) => conditionOf(pool.object, type))
    .filter((condition) => condition?.status === "False");
  return {
    ...verdict,
    cause: pool.name,
    confidence: "confirmed",
    subjects: [subjectOf("NodePool", pool.object)],
    evidence: [
      {
        label: `NodePool ${pool.name}`,
        value: `requested: ${requested ?? "unknown"}\nreported: ${pool.version ?? "nothing yet"}`,
        source,
      },
      ...(cluster.version ? [controlPlaneEvidence(cluster)] : []),
      ...refusals.flatMap((condition) => conditionEvidence(pool.name, condition, source)),
    ],
    commands: [showPool(pool, cluster)],
  };
}

/** Worst first. */
const STANDINGS = ["ahead", "behind", "behind-target", "at-limit"] as const;
type Standing = (typeof STANDINGS)[number];

function standingOf(kubelet: number, { oldest, newest }: ApiServer, cluster: Cluster): Standing | undefined {
  const slack = (apiServer: number): number =>
    kubeletSkew(cluster, apiServer, kubelet) - (apiServer - kubelet);
  if (newest !== null && kubelet > newest) return "ahead";
  if (slack(oldest) < 0) return "behind";
  if (newest !== null && slack(newest) < 0 && cluster.role !== "hosted") return "behind-target";
  return slack(oldest) === 0 ? "at-limit" : undefined;
}

function kubeletVerdict(
  standing: Standing,
  who: string,
  kubelet: number,
  api: ApiServer,
  cluster: Cluster,
): Verdict {
  const apiServer =
    standing === "ahead" || standing === "behind-target" ? (api.newest ?? api.oldest) : api.oldest;
  const lag = `${who} kubelet 1.${kubelet}, ${counted(apiServer - kubelet, "minor")} behind the API server${standing === "behind-target" ? "'s target" : " at"} 1.${apiServer}`;
  if (standing === "ahead") {
    const summary = `${who} kubelet 1.${kubelet}, which is newer than the API server at 1.${apiServer}.`;
    return {
      severity: "critical",
      summary,
      remedy: "Update the control plane, or replace these nodes with ones of its release.",
    };
  }
  if (standing === "at-limit") {
    return {
      severity: "info",
      summary: `${lag}, which is the limit for this release.`,
      remedy: "Plan to update these nodes before the control plane moves further.",
    };
  }
  return {
    severity: "critical",
    summary: `${lag}; this release supports ${kubeletSkew(cluster, apiServer, kubelet)}.`,
    remedy:
      "Update or replace these nodes, and leave the control plane where it is until then. If their pool is paused or stuck, start there.",
  };
}

function kubeletFault(
  cause: string,
  nodes: ClusterNode[],
  api: ApiServer,
  cluster: Cluster,
  isRolling: boolean,
): Fault | undefined {
  const byMinor = groupBy(nodes, ({ info }) => kubeletMinor(info.kubeletVersion ?? ""));
  const standings = [...byMinor].flatMap(([minor, members]) =>
    minor === null ? [] : { minor, members, standing: standingOf(minor, api, cluster) },
  );
  const standing = STANDINGS.find((each) => standings.some((group) => group.standing === each));
  // Every minor upgrade passes through the limit.
  if (!standing || (standing === "at-limit" && (isRolling || controlPlaneTarget(cluster)))) return undefined;

  const groups = standings.filter((group) => group.standing === standing).sort((a, b) => a.minor - b.minor);
  const odd = groups.flatMap((group) => group.members);
  const [{ minor, members } = { minor: 0, members: [] }] = groups;
  const pool = members[0]?.pool ? ` of ${members[0].pool}` : "";
  const who =
    members.length === 1 ? `${members[0]?.name} runs` : `${counted(members.length, "node")}${pool} run`;
  return {
    ...kubeletVerdict(standing, who, minor, api, cluster),
    cause,
    confidence: standing === "behind-target" ? "suspected" : "confirmed",
    subjects: odd.map(({ name }) => ({ kind: "Node", name })),
    evidence: [
      ...groups.map((group) => ({
        label: `Kubelet of ${listed(
          group.members.map((node) => node.name),
          1,
        )}`,
        value: group.members[0]?.info.kubeletVersion ?? "",
        source: group.members[0]?.source ?? "",
      })),
      api.evidence,
    ],
    commands: [listNodes(cluster), { ...listNodes(cluster), text: "oc version" }],
  };
}

const NO_POOL = "nodes in no pool";

function poolFault(judged: JudgedPool, api: ApiServer | undefined, cluster: Cluster): Fault | undefined {
  const { pool, update } = judged;
  const own = nodePoolFault(judged, cluster);
  const isRolling = update.phase === "rolling";
  if (own && (own.severity === "critical" || isRolling)) return own;
  const kubelets = api && kubeletFault(pool.name, pool.nodes, api, cluster, isRolling);
  return kubelets?.severity === "critical" ? kubelets : (own ?? kubelets);
}

export const versionSkew: Check<VersionKnowledge> = {
  id: "version-skew",
  title: "Versions are too far apart",
  rule: "Nothing may be newer than the control plane. A NodePool may trail it by 3 minors. A standalone cluster's kubelets may trail by 2 on an even 4.y and by 1 on an odd one. 5.0 counts as 4.23.",
  screen: "versions",
  run(cluster, { catalogue }) {
    if (isOpenShift3(cluster) || cluster.pools.length + cluster.nodes.length === 0) return [];
    const api = apiServerOf(cluster);
    const pools = judgePools(cluster, catalogue);
    const names = new Set(cluster.pools.map((pool) => pool.name));
    const loose = cluster.nodes.filter((node) => node.pool === null || !names.has(node.pool));
    const ofPools = pools.flatMap((judged) => poolFault(judged, api, cluster) ?? []);
    // In pasted tables no node has a pool, and a pool's finding already speaks for its nodes.
    const isSpokenFor = ofPools.length > 0 && loose.length === cluster.nodes.length;
    const isRolling = pools.some(({ update }) => update.phase === "rolling");
    const ofLoose = api && kubeletFault(NO_POOL, loose, api, cluster, isRolling);
    const isNews =
      ofLoose &&
      !(isSpokenFor && ofPools.some((fault) => fault.severity === "critical" || ofLoose.severity === "info"));
    const outcomes = [...ofPools, ...(isNews ? [ofLoose] : [])].map(fail);

    if (!api) {
      const gap = gapOf("The control plane's version was not collected.", collectPools(cluster));
      return [...outcomes, unknown(lacksPools(cluster) ? withoutPoolsGap(cluster) : gap)];
    }
    const hasVersions =
      cluster.nodes.some(({ info }) => info.kubeletVersion) ||
      cluster.pools.some((pool) => pool.kind === "NodePool");
    if (!hasVersions)
      return [unknown(gapOf("The kubelets' versions were not collected.", collectNodes(cluster)))];
    return outcomes.length > 0 ? outcomes : [pass];
  },
};

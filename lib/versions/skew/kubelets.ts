// Holds the kubelets against the API server.
import type { Fault } from "@/lib/cluster/check";
import type { Cluster, ClusterNode } from "@/lib/cluster/cluster";
import { listNodes } from "@/lib/cluster/commands";
import { groupBy } from "@/lib/cluster/group-by";
import { counted, listed } from "@/lib/cluster/wording";
import { kubeletMinor } from "@/lib/release/node-info";
import { controlPlaneTarget } from "../declared";
import type { Verdict } from "./node-pools";
import { type ApiServer, kubeletSkew } from "./policy";

/** Worst first. */
const STANDINGS = ["ahead", "behind", "behind-target", "at-limit"] as const;
type Standing = (typeof STANDINGS)[number];

function standingOf(kubelet: number, { oldest, newest }: ApiServer, cluster: Cluster): Standing | undefined {
  const slack = (apiServer: number): number =>
    kubeletSkew(cluster, apiServer, kubelet) - (apiServer - kubelet);
  if (newest !== null && kubelet > newest) return "ahead";
  if (slack(oldest) < 0) return "behind";
  if (newest !== null && slack(newest) < 0 && cluster.role !== "hosted") return "behind-target";
  // What holds back the next minor is that minor's own limit, which on a standalone cluster differs from this one's.
  return slack(oldest + 1) < 0 ? "at-limit" : undefined;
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
  if (standing === "at-limit" && cluster.role !== "hosted") {
    return {
      severity: "info",
      summary: `${lag}. That is supported, but blocks the next minor update, whose release allows ${kubeletSkew(cluster, apiServer + 1, kubelet)}.`,
      remedy:
        "Update these nodes before the next minor update. If their pool is paused, unpause it. Patch updates can go ahead.",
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

export function kubeletFault(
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
    trait: `kubelets ${standing.replace("-", " ")}`,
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

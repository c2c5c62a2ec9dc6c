// Predicts which hosted clusters would stop igniting nodes under another build of either operator.
import type { Cluster, Fleet } from "@/lib/fleet/cluster";
import { groupBy } from "@/lib/fleet/group-by";
import { listed } from "@/lib/fleet/wording";
import { type Build, type BuildTable, findBuild } from "@/lib/mcs-hash/builds";
import { hashConfiguration } from "@/lib/mcs-hash/hash";
import { compareNaturally, minorIndex } from "@/lib/release/version";
import type { Side } from "./cross-check";
import { CONTROL_PLANE, fieldsAtFault, OPERATOR, shortRef } from "./describe";
import { diagnose, type Diagnosis, isIdentified, whyUnused } from "./diagnose";
import { buildsOfRelease, pinnedImage } from "./identify";
import { nodePoolsOf } from "./observe";
import { predict, type Prediction } from "./recompute";

export const PREFLIGHT_VERDICTS = ["breaks", "unknown", "safe"] as const;
export type PreflightVerdict = (typeof PREFLIGHT_VERDICTS)[number];

export const PREFLIGHT_SCOPE =
  "This is a prediction from upstream's code, not a report of an outage. “Safe” means only that both operators would " +
  "compute the same MCS configuration hash for the configuration as it was captured. It predicts ignition failures, " +
  "not node replacement, and says nothing else about the update.";

/** What would change. Whichever is left out stays as it runs now. */
export interface PreflightTarget {
  /** A HyperShift Operator tag or commit. */
  operator?: string;
  /** A control plane release, or the commit of its operator. */
  release?: string;
}

export interface PredictedSide {
  build: string;
  /** Null when the configuration was masked or obfuscated. The texts are compared then. */
  hash: string | null;
  text: string | null;
}

interface Judgement {
  verdict: PreflightVerdict;
  /** The same words for every cluster with this cause. */
  cause: string;
  fields: string[];
  operator: PredictedSide | null;
  controlPlane: PredictedSide | null;
}

export interface PreflightCluster extends Judgement {
  key: string;
  name: string;
  namespace: string | null;
  release: string | null;
  capturedAt: string | null;
  /** The operators disagree today, before any change. */
  mismatchedNow: boolean;
  pools: { name: string; nodes: number }[];
  nodes: number;
}

export interface PreflightGroup extends Pick<Judgement, "verdict" | "cause" | "fields"> {
  /** Cluster keys. */
  clusters: string[];
  pools: number;
  nodes: number;
}

export interface Preflight {
  schemaVersion: 1;
  target: PreflightTarget;
  /** The builds that each target may be: none if it is not known, and null if it was not asked for. */
  targetBuilds: Record<keyof PreflightTarget, Pick<Build, "id" | "date">[] | null>;
  analysedWith: { builds: string };
  scope: string;
  /** The worst first, then the largest. */
  groups: PreflightGroup[];
  clusters: PreflightCluster[];
  /** Part of the input could not be read, and may have held more hosted clusters. */
  incomplete: boolean;
}

interface Candidates {
  builds: Build[];
  /** Why agreeing with `builds` would not be enough to call it safe. */
  doubt?: string;
}

function wanted(ref: string, builds: Build[]): Candidates {
  return builds.length > 0 ? { builds } : { builds, doubt: `${shortRef(ref)} is not a known build` };
}

function running(name: string, side: Side, { verdict, settled }: Diagnosis): Candidates {
  const isFailing = settled || verdict.state === "unexplained";
  const isContradicted = isFailing && !side.reproduced && side.basis !== "reported";
  const isSure = isIdentified(side) && !isContradicted;
  return { builds: side.builds, ...(!isSure && { doubt: `The running ${name} is not a known build` }) };
}

function sidesOf(prediction: Prediction | undefined): Pick<Judgement, "operator" | "controlPlane"> {
  const side = ({ build, hash, text }: Prediction["operator"]): PredictedSide => ({
    build: build.id,
    hash,
    text,
  });
  if (!prediction) return { operator: null, controlPlane: null };
  return { operator: side(prediction.operator), controlPlane: side(prediction.controlPlane) };
}

function outcome(
  verdict: PreflightVerdict,
  cause: string,
  prediction?: Prediction,
  fields: string[] = [],
): Judgement {
  return { verdict, cause, fields, ...sidesOf(prediction) };
}

function judge({ declared }: Diagnosis, operator: Candidates, controlPlane: Candidates): Judgement {
  const doubt = operator.doubt ?? controlPlane.doubt;
  if (!declared) return outcome("unknown", "The HostedCluster's configuration was not collected");
  const predictions = predict(declared, operator.builds, controlPlane.builds);
  const undecoded = predictions.find(({ agrees }) => agrees === null);
  if (undecoded) {
    const { build } = undecoded.operator.text === null ? undecoded.operator : undecoded.controlPlane;
    return outcome("unknown", `Not a valid configuration: ${hashConfiguration(declared.value, build).error}`);
  }
  const differing = predictions.filter(({ agrees }) => !agrees);
  const worst = differing.at(-1);
  if (!worst) {
    return doubt
      ? outcome("unknown", doubt)
      : outcome("safe", "Both operators compute the same hash", predictions.at(-1));
  }
  const fields = fieldsAtFault(worst);
  return differing.length === predictions.length
    ? outcome("breaks", `The operators would hash ${listed(fields)} differently`, worst, fields)
    : outcome(
        "unknown",
        doubt ?? `Only some z-streams would hash ${listed(fields)} differently`,
        worst,
        fields,
      );
}

function resolve(
  { operator, release }: PreflightTarget,
  table: BuildTable,
): Partial<Record<keyof PreflightTarget, Candidates>> {
  const named = (ref: string): Build[] => [findBuild(table, ref) ?? []].flat();
  return {
    operator: operator ? wanted(operator, named(operator)) : undefined,
    release: release
      ? wanted(release, minorIndex(release) === null ? named(release) : buildsOfRelease(release, table))
      : undefined,
  };
}

function groupByCause(clusters: PreflightCluster[]): PreflightGroup[] {
  const groups = groupBy(clusters, ({ verdict, cause, fields }) => [verdict, cause, ...fields].join("\n"));
  return [...groups.values()]
    .flatMap((members) =>
      members.slice(0, 1).map(({ verdict, cause, fields }) => ({
        verdict,
        cause,
        fields,
        clusters: members.map(({ key }) => key),
        pools: members.reduce((sum, { pools }) => sum + pools.length, 0),
        nodes: members.reduce((sum, { nodes }) => sum + nodes, 0),
      })),
    )
    .sort((a, b) => byVerdict(a, b) || b.clusters.length - a.clusters.length);
}

function byVerdict(a: Pick<Judgement, "verdict">, b: Pick<Judgement, "verdict">): number {
  return PREFLIGHT_VERDICTS.indexOf(a.verdict) - PREFLIGHT_VERDICTS.indexOf(b.verdict);
}

function worstFirst(a: PreflightCluster, b: PreflightCluster): number {
  return byVerdict(a, b) || compareNaturally(a.name, b.name) || compareNaturally(a.key, b.key);
}

function isIncomplete({ clusters, warnings }: Fleet): boolean {
  const isUnread = (cluster: Cluster): boolean =>
    ["unreadable", "forbidden"].includes((cluster.controlPlane ?? cluster).coverage.HostedCluster ?? "");
  return warnings.some(({ truncated }) => truncated) || clusters.some(isUnread);
}

export function preflight(fleet: Fleet, target: PreflightTarget, table: BuildTable): Preflight {
  const targets = resolve(target, table);

  function judgeCluster(cluster: Cluster, diagnosis: Diagnosis): Judgement {
    // An annotation that pins the control plane operator's image outlasts a change of release.
    const moved = pinnedImage(cluster) ? undefined : targets.release;
    const { verdict } = diagnosis;
    const unused = moved
      ? whyUnused(cluster, target.release ?? null)
      : verdict.state === "unused" && verdict.why;
    if (unused && !targets.operator?.doubt) return outcome("safe", unused);
    const operator = targets.operator ?? running(OPERATOR, diagnosis.operator, diagnosis);
    return judge(diagnosis, operator, moved ?? running(CONTROL_PLANE, diagnosis.controlPlane, diagnosis));
  }

  function describeCluster(cluster: Cluster): PreflightCluster {
    const diagnosis = diagnose(cluster, table);
    const { key, name, namespace, capturedAt } = cluster;
    const pools = nodePoolsOf(cluster).map((pool) => ({
      name: pool.name,
      nodes: pool.nodes.length || (pool.object.status?.replicas ?? 0),
    }));
    return {
      key,
      name,
      namespace,
      ...judgeCluster(cluster, diagnosis),
      release: diagnosis.release ?? cluster.version,
      capturedAt,
      mismatchedNow: diagnosis.verdict.state === "mismatch",
      pools,
      nodes: pools.reduce((sum, { nodes }) => sum + nodes, 0),
    };
  }

  const clusters = fleet.clusters
    .filter(({ role }) => role === "hosted")
    .map(describeCluster)
    .sort(worstFirst);
  const named = (candidates?: Candidates): Pick<Build, "id" | "date">[] | null =>
    candidates?.builds.map(({ id, date }) => ({ id, date })) ?? null;
  return {
    schemaVersion: 1,
    target,
    targetBuilds: { operator: named(targets.operator), release: named(targets.release) },
    analysedWith: { builds: table.version },
    scope: PREFLIGHT_SCOPE,
    groups: groupByCause(clusters),
    clusters,
    incomplete: isIncomplete(fleet),
  };
}

/** One result from those of several inputs, each for the same target. */
export function mergePreflights(first: Preflight, others: Preflight[]): Preflight {
  const parts = [first, ...others];
  const clusters = parts.flatMap((part) => part.clusters).sort(worstFirst);
  return {
    ...first,
    groups: groupByCause(clusters),
    clusters,
    incomplete: parts.some((part) => part.incomplete),
  };
}

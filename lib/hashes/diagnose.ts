import type { Cluster } from "@/lib/fleet/cluster";
import { ANNOTATION } from "@/lib/kube/well-known";
import type { BuildTable } from "@/lib/mcs-hash/builds";
import { minorIndex } from "@/lib/release/version";
import { couldHaveWritten, crossCheck, type Side } from "./cross-check";
import { controlPlaneRelease, identifyControlPlane, identifyOperator, pinnedImage } from "./identify";
import { type Failure, observe, type Observed } from "./observe";
import { type Configuration, configurationsOf, predict, type Prediction } from "./recompute";

/** How long `A != B` may last after an edit before it stops looking like a race. */
export const GRACE_MINUTES = 10;

/** The hash came to 4.14 and 4.15 in a z-stream. Earlier control planes neither write nor check it. */
const predatesHash = (release: string | null): boolean => (minorIndex(release ?? "") ?? Infinity) < 14;
const hasZStreamsWithoutHash = (release: string | null): boolean =>
  (minorIndex(release ?? "") ?? Infinity) < 16;
const TOO_OLD = "Its control plane is older than the hash check";

export type Verdict =
  | { state: "unused"; why: string }
  | { state: "agree" }
  /** The builds hash this configuration differently. */
  | { state: "mismatch"; confirmed: boolean; prediction: Prediction }
  /** The builds agree, but these objects hold another hash. None do if only a condition is out of date. */
  | { state: "stale"; lagging: Observed[] }
  /** Two observed hashes differ, and the known builds do not say why. */
  | { state: "unexplained"; settled: boolean }
  | { state: "unknown" };

interface Facts {
  declared: Configuration | null;
  copied: Configuration | null;
  operator: Side;
  controlPlane: Side;
  release: string | null;
  failures: Failure[];
  /** One for each pair of builds that the operators may be. */
  predictions: Prediction[];
  edited: boolean;
  settled: boolean;
}

export interface Diagnosis extends Facts {
  verdict: Verdict;
}

/** Known by name, rather than guessed from an installer or from one hash. */
export function isIdentified({ basis }: Pick<Side, "basis">): boolean {
  return basis === "reported" || basis === "image" || basis === "release";
}

/** v0.1.23 to v0.1.31 write their hash only when they create a token Secret (OCPBUGS-33377). */
export function neverRefreshesToken({ builds }: Side): boolean {
  return builds.length > 0 && builds.every(({ id }) => id === "ho-0.1.23");
}

function isConfirmed(
  { operator, controlPlane, release, settled, edited }: Facts,
  prediction: Prediction,
): boolean {
  if (settled) return true;
  const mayPredateHash =
    controlPlane.basis === "release" && controlPlane.observed.length === 0 && hasZStreamsWithoutHash(release);
  // A control plane that seems not to know a field may only be behind the edit that set it.
  const mayBeBehind =
    edited &&
    controlPlane.basis === "hash" &&
    couldHaveWritten(prediction.operator.build, prediction.controlPlane);
  const isSure = (side: Side): boolean => isIdentified(side) || side.reproduced;
  return isSure(operator) && isSure(controlPlane) && !mayPredateHash && !mayBeBehind;
}

/** For operators that would agree on `expected`: whether what differs can be put down to one being behind. */
function judgeLag(facts: Facts, expected: (string | null)[]): Verdict | undefined {
  const { operator, controlPlane, failures, edited, settled } = facts;
  if (expected.includes(null)) return undefined;
  const isLagging = ({ hash }: Observed): boolean => !expected.includes(hash);
  const lagging = [...controlPlane.observed, ...operator.observed].filter(isLagging);
  if (lagging.length === 0) return failures.length > 0 ? { state: "stale", lagging } : undefined;

  const behind = [controlPlane, operator].filter((side) => side.observed.some(isLagging));
  const hasCause = (side: Side): boolean => edited || side.recognised || neverRefreshesToken(side);
  // With neither hash reproduced, nothing shows that the builds are what they seem.
  const hasAnchor = operator.reproduced || controlPlane.reproduced;
  const isExplained = behind.every(isIdentified) && (!settled || (hasAnchor && behind.every(hasCause)));
  return isExplained ? { state: "stale", lagging } : undefined;
}

function judge(facts: Facts): Verdict {
  const { operator, controlPlane, failures, predictions, settled } = facts;
  const [written] = controlPlane.observed;
  const differing = predictions.filter(({ agrees }) => agrees === false);
  const prediction = differing.find((each) => each.controlPlane.hash === written?.hash) ?? differing[0];
  const allAgree = predictions.length > 0 && predictions.every(({ agrees }) => agrees);

  if (prediction && differing.length === predictions.length) {
    return { state: "mismatch", confirmed: isConfirmed(facts, prediction), prediction };
  }
  const expected = predictions.map((each) => each.operator.hash);
  // Only some z-streams of the minor would disagree, and the ConfigMap holds what they would write.
  if (prediction && written && controlPlane.reproduced && !expected.includes(written.hash)) {
    return { state: "mismatch", confirmed: settled, prediction };
  }
  const behind = allAgree ? judgeLag(facts, expected) : undefined;
  if (behind) return behind;

  const seenToDiffer = written && operator.observed.some(({ hash }) => hash !== written.hash);
  if (failures.length > 0 || seenToDiffer) return { state: "unexplained", settled };
  if (written && operator.observed.length > 0) return { state: "agree" };
  if (!isIdentified(operator)) return { state: "unknown" };
  if (written && expected.includes(written.hash)) return { state: "agree" };
  const contradicted = written !== undefined && !expected.includes(null);
  return { state: allAgree && isIdentified(controlPlane) && !contradicted ? "agree" : "unknown" };
}

/** Why no ignition server checks the hash for a control plane of this release, if none does. */
export function whyUnused(cluster: Cluster, release: string | null): string | undefined {
  const holder = cluster.controlPlane?.hostedCluster ?? cluster.controlPlane?.hostedControlPlane;
  if (holder?.metadata.annotations?.[ANNOTATION.disableIgnitionServer] !== undefined) {
    return "Its ignition server is disabled";
  }
  return predatesHash(release) ? TOO_OLD : undefined;
}

function diagnoseOnce(cluster: Cluster, table: BuildTable): Diagnosis {
  const { declared, copied } = configurationsOf(cluster);
  const { failures, configMap, ...observed } = observe(cluster);
  const release = pinnedImage(cluster) ? null : (controlPlaneRelease(cluster)?.version ?? null);
  const circumstances = {
    edited: cluster.controlPlane?.hostedCluster?.metadata.generation !== 1,
    settled: (failures[0]?.minutes ?? 0) > GRACE_MINUTES,
    updating: minorIndex(release ?? "") !== minorIndex(cluster.version ?? ""),
  };
  const operator = crossCheck(
    identifyOperator(cluster, table),
    observed.operator,
    declared,
    circumstances,
    table,
  );
  const controlPlane = crossCheck(
    identifyControlPlane(cluster, table),
    observed.controlPlane ? [observed.controlPlane] : [],
    copied ?? declared,
    circumstances,
    table,
  );
  const predictions = declared ? predict(declared, operator.builds, controlPlane.builds) : [];
  const facts = {
    declared,
    copied,
    operator,
    controlPlane,
    release,
    failures,
    predictions,
    ...circumstances,
  };

  const writesNoHash = configMap && !observed.controlPlane && hasZStreamsWithoutHash(release);
  const why = whyUnused(cluster, release) ?? (writesNoHash && TOO_OLD);
  return { ...facts, verdict: why && failures.length === 0 ? { state: "unused", why } : judge(facts) };
}

// Two checks, the screen and preflight all start from the same diagnosis.
const diagnoses = new WeakMap<Cluster, { table: BuildTable; diagnosis: Diagnosis }>();

/** Whether a hosted cluster's two operators agree on its MCS configuration hash, and if not, why. */
export function diagnose(cluster: Cluster, table: BuildTable): Diagnosis {
  const known = diagnoses.get(cluster);
  if (known?.table === table) return known.diagnosis;
  const diagnosis = diagnoseOnce(cluster, table);
  diagnoses.set(cluster, { table, diagnosis });
  return diagnosis;
}

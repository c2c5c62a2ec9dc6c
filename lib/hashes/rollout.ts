// The NodePool rollout hash. It decides when nodes are replaced, and has no part in the MCS hash check.
import type { Kept } from "@/lib/capture/kinds";
import type { NodePool } from "@/lib/fleet/cluster";
import { groupBy } from "@/lib/fleet/group-by";
import { ANNOTATION } from "@/lib/kube/well-known";
import type { Build } from "@/lib/mcs-hash/builds";
import { fnv1a, fnv1aWithoutSuffix } from "@/lib/mcs-hash/fnv";
import { hashConfiguration } from "@/lib/mcs-hash/hash";
import { minorIndex, versionOfImage } from "@/lib/release/version";
import { globalConfig } from "./global-config";

export interface PoolRollout {
  name: string;
  inPlace: boolean;
  /** Moves only when a rollout completes. */
  current: string | null;
  target: string | null;
  /** Which hash today's version, proxy and image settings give with the current machine config, if either. */
  recomputed: "current" | "target" | null;
  machines: { hash: string | null; names: string[] }[];
  source: string;
}

const isInPlace = (pool: NodePool): boolean => pool.object.spec?.management?.upgradeType === "InPlace";

function suffixOf(spec: Kept<"Machine">["spec"]): string | null {
  return spec?.bootstrap?.dataSecretName?.match(/-([0-9a-f]{8})$/)?.[1] ?? null;
}

export function targetHash(pool: NodePool): string | null {
  if (!isInPlace(pool)) return suffixOf(pool.machineDeployment?.spec?.template?.spec);
  return pool.machineSets[0]?.metadata.annotations?.[ANNOTATION.nodePoolTargetConfigVersion] || null;
}

/** A Machine that is updated in place keeps the user data that it was born with, so only its Node knows. */
function machineHashes(pool: NodePool): PoolRollout["machines"] {
  const nodes = new Map(pool.nodes.map(({ machine, node }) => [machine, node]));
  const hashOf = (machine: Kept<"Machine">): string | null =>
    isInPlace(pool)
      ? (nodes.get(machine)?.metadata.annotations?.[ANNOTATION.currentConfig] ?? null)
      : suffixOf(machine.spec);
  return [...groupBy(pool.machines, hashOf)].map(([hash, machines]) => ({
    hash,
    names: machines.map(({ metadata }) => metadata.name),
  }));
}

export interface RolloutInputs {
  version: string;
  pullSecret: string;
  trustBundle: string;
  global: string;
  stream: string;
}

/**
 * The rollout hash, from the nodePoolCurrentConfig annotation. Both hashes start with the machine config, which a dump
 * lacks. Running FNV backwards over the rest of the one gives the state from which the other continues.
 */
export function rolloutHash(currentConfig: string, inputs: RolloutInputs): string {
  const { version, pullSecret, trustBundle, global, stream } = inputs;
  const afterMachineConfig = fnv1aWithoutSuffix(currentConfig, pullSecret + trustBundle + stream);
  return fnv1a(version + pullSecret + trustBundle + global + stream, afterMachineConfig);
}

/** The formula has changed between operator versions, within one build too, so each form is tried. */
function possibleHashes({ object }: NodePool, spec: Kept<"HostedCluster">["spec"], build: Build): string[] {
  const currentConfig = object.metadata.annotations?.[ANNOTATION.nodePoolCurrentConfig];
  const version = versionOfImage(object.spec?.release?.image ?? "") ?? object.status?.version;
  if (!currentConfig || !version || !spec || hashConfiguration(spec.configuration, build).error) return [];
  const withOrWithout = (name = ""): string[] => [...new Set(["", name])];
  const pullSecret = spec.pullSecret?.name ?? "";
  const tlsForms = (minorIndex(version) ?? 0) >= 23 ? [false, true] : [false];
  return tlsForms.flatMap((withTls) => {
    const global = globalConfig(spec, build, withTls);
    return withOrWithout(spec.additionalTrustBundle?.name).flatMap((trustBundle) =>
      withOrWithout(object.spec?.osImageStream?.name).map((stream) =>
        rolloutHash(currentConfig, { version, pullSecret, trustBundle, global, stream }),
      ),
    );
  });
}

export function rolloutOf(
  pool: NodePool,
  hostedCluster: Kept<"HostedCluster"> | undefined,
  operator: Build | undefined,
): PoolRollout {
  const current = pool.object.metadata.annotations?.[ANNOTATION.nodePoolCurrentConfigVersion] || null;
  const target = targetHash(pool);
  const possible = operator ? possibleHashes(pool, hostedCluster?.spec, operator) : [];
  const gives = (hash: string | null): boolean => hash !== null && possible.includes(hash);
  return {
    name: pool.name,
    inPlace: isInPlace(pool),
    current,
    target,
    recomputed: gives(current) ? "current" : gives(target) ? "target" : null,
    machines: machineHashes(pool),
    source: pool.object.source,
  };
}

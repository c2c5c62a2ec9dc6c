// Holds what a cluster says of an operator's build against the hashes that the operator wrote.
import type { Build, BuildTable } from "@/lib/mcs-hash/builds";
import { hashConfiguration } from "@/lib/mcs-hash/hash";
import { partAddedSince } from "./earlier-configurations";
import type { Identity } from "./identify";
import type { Observed } from "./observe";
import { type Configuration, type Recomputed, recompute } from "./recompute";

export interface Side extends Identity {
  /** The builds that it could be before its hashes narrowed them down. */
  named: Build[];
  observed: Observed[];
  /** Whether one of `builds` gives an observed hash for today's configuration. */
  reproduced: boolean;
  /** Whether any known build does. */
  recognised: boolean;
  /** The part of today's configuration without which one of `builds` gives the first observed hash. */
  lacks?: string;
}

export interface Circumstances {
  /** The configuration may have been edited, so an observed hash may be that of an earlier one. */
  edited: boolean;
  /** The hashes have differed for too long to be catching up. */
  settled: boolean;
  /** The operator itself is being replaced, so an observed hash may be its predecessor's. */
  updating: boolean;
}

/** An old build's text for today's configuration can be a new build's text for yesterday's. */
export function couldHaveWritten(build: Build, { text }: Recomputed): boolean {
  try {
    return hashConfiguration(JSON.parse(text ?? ""), build).text === text;
  } catch {
    // The mapper can leave a text that is not JSON.
    return false;
  }
}

export function crossCheck(
  identity: Identity,
  observed: Observed[],
  configuration: Configuration | null,
  { edited, settled, updating }: Circumstances,
  table: BuildTable,
): Side {
  const unconfirmed = { ...identity, named: identity.builds, observed, reproduced: false, recognised: false };
  const confirmed = { ...unconfirmed, reproduced: true, recognised: true };
  if (!configuration || !observed[0]) return unconfirmed;
  const under = (builds: Build[]): Recomputed[] => builds.map((build) => recompute(configuration, build));
  const reproducing = (builds: Build[]): Recomputed[] =>
    under(builds).filter(({ hash }) => observed.some((each) => each.hash === hash));
  // A build that was added after masking has no hash, but is as good as one that gives the same text.
  const standsIn = ({ hash, text }: Recomputed): boolean =>
    hash === null && reproducing(table.builds).some((each) => each.text === text);

  const own = [...reproducing(identity.builds), ...under(identity.builds).filter(standsIn)];
  const [match] = own;
  if (match) {
    const isPossible = (build: Build): boolean =>
      own.some((each) => each.build === build) || (edited && !settled && couldHaveWritten(build, match));
    return { ...confirmed, builds: identity.builds.filter(isPossible) };
  }

  const others = reproducing(table.builds);
  const [other] = others;
  if (!other) {
    const lacks = edited ? partAddedSince(observed[0].hash, configuration.value, identity.builds) : undefined;
    return { ...unconfirmed, lacks };
  }
  const isLeftOver =
    identity.basis === "reported" ||
    (updating && identity.basis === "release") ||
    (edited && identity.builds.some((build) => couldHaveWritten(build, other)));
  if (isLeftOver) return { ...unconfirmed, recognised: true };
  return { ...confirmed, basis: "hash", builds: others.map(({ build }) => build) };
}

import type { Build, BuildTable } from "./builds";
import { fnv1a } from "./fnv";
import { DecodeError, encodeAsGo } from "./go-json";

export type Hashed =
  { hash: string; text: string; error?: never } | { hash: null; text: null; error: string };

/**
 * Upstream's fix for OCPBUGS-50860 (RemoveEmptyJSONField in support/util/util.go). It edits the whole text, the
 * inside of strings included. Only the ASCII space counts as white space: Go has escaped the rest by now.
 */
export function applyMapper(text: string): string {
  // The look-behinds change no match. They keep a long run of spaces from taking quadratic time.
  return text
    .replace(/,?(?:(?<! ) +)?"imageStreamImportMode": *""/g, "")
    .replace(/(?:(?<! ) +)?, *\}/g, "}")
    .replace(/\{ *, */g, "{");
}

/** The MCS configuration-hash that a build computes for `spec.configuration`, and the exact text that it hashes. */
export function hashConfiguration(configuration: unknown, build: Build): Hashed {
  try {
    const json = encodeAsGo(configuration, { pointer: build.layout }, build);
    const text = build.mapper ? applyMapper(json) : json;
    return { hash: fnv1a(text), text };
  } catch (error) {
    if (error instanceof DecodeError) return { hash: null, text: null, error: error.message };
    throw error;
  }
}

/** The hash by build id, or null where the configuration does not decode. */
export function hashUnderEveryBuild(
  configuration: unknown,
  table: BuildTable,
): Record<string, string | null> {
  return Object.fromEntries(
    table.builds.map((build) => [build.id, hashConfiguration(configuration, build).hash]),
  );
}

/**
 * What a HyperShift Operator of this build writes into the HostedControlPlane: its own encoding, without the mapper.
 * Fields that it does not know are lost on the way. A configuration that does not decode is returned as it is.
 */
export function copyToControlPlane(configuration: unknown, operator: Build): unknown {
  const { text } = hashConfiguration(configuration, { ...operator, mapper: false });
  return text === null ? configuration : JSON.parse(text);
}

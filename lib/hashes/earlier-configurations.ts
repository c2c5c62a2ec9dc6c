// A stored hash says nothing of its input, but the commonest edit adds one setting, and that can be undone.
import type { Build } from "@/lib/mcs-hash/builds";
import { hashConfiguration } from "@/lib/mcs-hash/hash";

/** Each try hashes the whole configuration. */
const MAX_TRIES = 300;

interface Earlier {
  value: unknown;
  without: string;
}

function* withOnePartRemoved(value: unknown, path: string): Generator<Earlier> {
  if (typeof value !== "object" || value === null) return;
  const entries = Object.entries(value);
  const rebuilt = (parts: [string, unknown][]): unknown =>
    Array.isArray(value) ? parts.map(([, part]) => part) : Object.fromEntries(parts);
  for (const [index, [key, part]] of entries.entries()) {
    const without = Array.isArray(value) ? `${path}[${key}]` : `${path}.${key}`;
    yield { value: rebuilt(entries.toSpliced(index, 1)), without };
    for (const inner of withOnePartRemoved(part, without)) {
      yield { ...inner, value: rebuilt(entries.with(index, [key, inner.value])) };
    }
  }
}

function* earlierConfigurations(value: unknown): Generator<Earlier> {
  for (const empty of [undefined, {}]) yield { value: empty, without: "any setting" };
  yield* withOnePartRemoved(value, "spec.configuration");
}

/** The part that the configuration must have lacked for one of these builds to give this hash, if one is found. */
export function partAddedSince(hash: string, configuration: unknown, builds: Build[]): string | undefined {
  let tries = 0;
  for (const { value, without } of earlierConfigurations(configuration)) {
    if (builds.some((build) => hashConfiguration(value, build).hash === hash)) return without;
    if (++tries === MAX_TRIES) break;
  }
  return undefined;
}

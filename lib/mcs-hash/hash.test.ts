import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { bundledBuilds, findBuild } from "./builds";
import { fnv1a, fnv1aWithoutSuffix } from "./fnv";
import { formatDuration, parseDuration } from "./go-duration";
import { applyMapper, hashConfiguration, hashUnderEveryBuild } from "./hash";

const vectors = readFileSync(new URL("fixtures/vectors.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const main = findBuild(bundledBuilds, "main")!;

describe("results of upstream's Go code", () => {
  it.each(vectors)("$name", ({ configuration, results }) => {
    const hashes = hashUnderEveryBuild(configuration, bundledBuilds);
    for (const { builds, hash = null, bytes = null } of results) {
      for (const id of builds) {
        expect(hashConfiguration(configuration, findBuild(bundledBuilds, id)!).text, id).toBe(bytes);
        expect(hashes[id], id).toBe(hash);
      }
    }
  });
});

it.each([
  [{ proxy: { httpProxy: 5 } }, "proxy.httpProxy must be a string"],
  [
    { network: { clusterNetwork: [{}, { hostPrefix: -1 }] } },
    "network.clusterNetwork[1].hostPrefix must be a whole",
  ],
  [{ image: { externalRegistryHostnames: "a" } }, "image.externalRegistryHostnames must be a list"],
  [[], "The configuration must be an object"],
])("names the field that does not decode in %j", (configuration, message) => {
  expect(hashConfiguration(configuration, main).error).toContain(message);
});

it("maps any text as upstream's three patterns do", () => {
  const piece = fc.constantFrom(" ", ",", "{", "}", "a", '"imageStreamImportMode":', '""');
  const upstream = (text) =>
    text
      .replace(/,? *"imageStreamImportMode": *""/g, "")
      .replace(/ *, *\}/g, "}")
      .replace(/\{ *, */g, "{");
  fc.assert(
    fc.property(
      fc.string({ unit: piece, maxLength: 14, size: "max" }),
      (text) => applyMapper(text) === upstream(text),
    ),
    { seed: 1, numRuns: 5000 },
  );
});

it("runs FNV-1a backwards and onwards", () => {
  const text = fc.string({ unit: "grapheme" });
  fc.assert(
    fc.property(text, text, (prefix, suffix) => {
      expect(fnv1aWithoutSuffix(fnv1a(prefix + suffix), suffix)).toBe(fnv1a(prefix));
      expect(fnv1a(suffix, fnv1a(prefix))).toBe(fnv1a(prefix + suffix));
    }),
    { seed: 1 },
  );
});

it("reads back every duration that it prints", () => {
  const int64 = fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n });
  fc.assert(
    fc.property(int64, (value) => parseDuration(formatDuration(value)) === value),
    { seed: 1 },
  );
});

it.each(["", "-", "5", "s", ".s", "1h 5m", "1.2.3s", "9223372036854775808ns"])(
  "refuses the duration %j",
  (text) => {
    expect(parseDuration(text)).toBeNull();
  },
);

import { describe, expect, it } from "vitest";
import { addFacts, bundledCatalogue, canConfirm, catalogueFileSchema } from "./catalogue";

const fact = {
  version: "4.15.25",
  osBuild: "415.92.202401010000-0",
  evidence: "release-info",
  source: "a.txt",
};
const file = (...facts) => catalogueFileSchema.parse({ schemaVersion: 1, facts });

describe("the bundled catalogue", () => {
  it("obeys the schema of added files", () => {
    expect(file(...bundledCatalogue.bundled).facts).toEqual(bundledCatalogue.bundled);
  });

  it("can be sent to a worker", () => {
    expect(structuredClone(bundledCatalogue)).toEqual(bundledCatalogue);
  });

  it("names a commit for every OS image digest", () => {
    const sources = bundledCatalogue.bundled.filter((f) => f.osImageDigest).map((f) => f.source);
    expect(sources.length).toBeGreaterThan(0);
    expect(sources.filter((source) => !/@[0-9a-f]{12}:/.test(source))).toEqual([]);
  });

  it("takes no OS build from OCPBUGS-42881 itself", () => {
    expect(bundledCatalogue.bundled.filter((f) => f.osBuild === "415.92.202408100433-0")).toEqual([]);
  });
});

describe("addFacts", () => {
  const other = { ...fact, version: "4.15.26" };

  it("changes the version and leaves the original alone", () => {
    const extended = addFacts(bundledCatalogue, [file(fact)]);
    expect(extended.added).toEqual([fact]);
    expect(extended.version).not.toBe(bundledCatalogue.version);
    expect(addFacts(extended, [file(other)]).version).not.toBe(extended.version);
    expect(bundledCatalogue.added).toEqual([]);
  });

  it("ignores order and repeats", () => {
    const stepwise = addFacts(addFacts(bundledCatalogue, [file(other)]), [file(fact), file(other)]);
    expect(stepwise).toEqual(addFacts(bundledCatalogue, [file(fact, other)]));
  });

  it("keeps the version when nothing is added", () => {
    expect(addFacts(bundledCatalogue, []).version).toBe(bundledCatalogue.version);
  });
});

it.each([
  [{}, true],
  [{ source: null }, false],
  [{ evidence: "observed-on-nodes" }, false],
  [{ evidence: "written-notes" }, false],
])("a fact with %o can confirm: %s", (change, expected) => {
  expect(canConfirm({ ...fact, ...change })).toBe(expected);
});

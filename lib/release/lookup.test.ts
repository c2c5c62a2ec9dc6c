import { expect, it } from "vitest";
import { addFacts, bundledCatalogue } from "./catalogue";
import { findFacts, isRhel10 } from "./lookup";

it("finds both releases that share an OS image", () => {
  const [{ osImageDigest }] = findFacts(bundledCatalogue, "version", "4.15.6");
  const sharing = findFacts(bundledCatalogue, "osImageDigest", osImageDigest);
  expect(sharing.map((fact) => fact.version)).toEqual(["4.15.6", "4.15.9"]);
});

it("finds a kernel without its architecture", () => {
  const facts = findFacts(bundledCatalogue, "kernel", "5.14.0-427.24.1.el9_4");
  expect(facts.map((fact) => fact.version)).toEqual(["4.16.1", "4.16.2"]);
});

it("sees added facts only in the catalogue that has them", () => {
  const fact = {
    version: "4.15.90",
    osBuild: "415.92.203001010000-0",
    evidence: "release-info",
    source: "f",
  };
  expect(findFacts(bundledCatalogue, "osBuild", fact.osBuild)).toEqual([]);
  const extended = addFacts(bundledCatalogue, [{ schemaVersion: 1, facts: [fact] }]);
  expect(findFacts(extended, "osBuild", fact.osBuild)).toEqual([fact]);
});

it.each([
  [{ osBuild: "10.2.20261022-0" }, true],
  [{ osImageTag: "rhel-coreos-10" }, true],
  [{ kernel: "6.12.0-211.67.1.el10_2.x86_64" }, true],
  [{ osBuild: "410.84.202111112202-0" }, false],
  [{ osImageTag: "rhel-coreos" }, false],
  [{}, false],
])("%o is RHEL 10: %s", (os, expected) => expect(isRhel10(os)).toBe(expected));

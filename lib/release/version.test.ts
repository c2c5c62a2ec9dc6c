import fc from "fast-check";
import { describe, expect, it } from "vitest";
import seen from "./fixtures/releases.json";
import {
  compareVersions,
  digestOfImage,
  minorIndex,
  minorName,
  parseVersion,
  versionOfImage,
} from "./version";

describe("parseVersion", () => {
  it("reads every release seen in public without losing a part", () => {
    const rebuilt = seen.versions.map(parseVersion).map((v) => {
      return `${v.major}.${v.minor}.${v.patch}${v.prerelease ? `-${v.prerelease}` : ""}`;
    });
    expect(rebuilt).toEqual(seen.versions);
  });

  it.each([
    ["v1.22.0-rc.0+75ee307", { major: 1, minor: 22, patch: 0, prerelease: "rc.0" }],
    ["v3.10", { major: 3, minor: 10, patch: null, prerelease: null }],
    ["v3.6.173.0.96", { major: 3, minor: 6, patch: 173, prerelease: null }],
    ["v3.10.0+e3465d0-44", { major: 3, minor: 10, patch: 0, prerelease: null }],
    ["latest", null],
    ["4", null],
    ["", null],
  ])("%s", (text, expected) => expect(parseVersion(text)).toEqual(expected));
});

describe("compareVersions", () => {
  it("sorts as versions, with unparsable text last", () => {
    const sorted = [
      "4.9.9",
      "4.9.10",
      "4.10.0-ec.1",
      "4.10.0-rc.9",
      "4.10.0-rc.10",
      "4.10.0",
      "5.0.0",
      "",
      "x",
    ];
    expect(sorted.toReversed().sort(compareVersions)).toEqual(sorted);
  });

  it("is a total order", () => {
    const text = fc.oneof(fc.constantFrom(...seen.versions, "v4.15.25", "4.15", "4.015.25"), fc.string());
    const property = fc.property(text, text, text, (...three) => {
      const [a, b, c] = three.sort(compareVersions);
      expect(compareVersions(a, c)).toBeLessThanOrEqual(0);
      expect(Math.sign(compareVersions(a, b)) + Math.sign(compareVersions(b, a))).toBe(0);
      expect(compareVersions(a, b) === 0).toBe(a === b);
    });
    fc.assert(property, { seed: 1 });
  });
});

describe("release images", () => {
  it("finds a digest or a known release in every image seen in public", () => {
    const unread = seen.images.filter((image) =>
      image.includes("@")
        ? versionOfImage(image) !== null || digestOfImage(image) === null
        : !seen.versions.includes(versionOfImage(image)),
    );
    expect(unread).toEqual([]);
  });

  it.each([
    ["quay.io:443/ocp-release:4.9.17-x86_64", "4.9.17"],
    ["r/ocp-release:4.12.0-rc.4-multi", "4.12.0-rc.4"],
    ["r/ocp-release:4.12.0-0.nightly-multi-2022-09-08-131900", "4.12.0-0.nightly-multi-2022-09-08-131900"],
    [`r/ocp-release:4.15.25-multi@sha256:${"a".repeat(64)}`, "4.15.25"],
    ["mirror:5000/ocp-release", null],
    ["r/ocp-release:latest", null],
    ["r/ocp-release:4.15", null],
  ])("%s", (image, expected) => expect(versionOfImage(image)).toBe(expected));
});

it("counts 5.0 as 4.23", () => {
  expect(["4.22.3", "4.23.0", "5.0.0-rc.7", "5.1", "3.11.43", "x"].map(minorIndex)).toEqual([
    22,
    23,
    23,
    24,
    null,
    null,
  ]);
  expect([22, 23, 24].map(minorName)).toEqual(["4.22", "5.0", "5.1"]);
});

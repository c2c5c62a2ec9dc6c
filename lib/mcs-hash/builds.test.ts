import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { packBuilds, printBuildFile } from "./build-file";
import { addBuilds, buildFileSchema, bundledBuilds, findBuild } from "./builds";
import { hashUnderEveryBuild } from "./hash";

const main = findBuild(bundledBuilds, "main")!;
const next = {
  ...main,
  id: "v0.2.0",
  tags: ["v0.2.0"],
  releases: [],
  commits: ["0123456789ab"],
  mapper: false,
};

it("stores the bundled table as a valid build file, in the form that a refresh writes", () => {
  const text = readFileSync(new URL("data/builds.json", import.meta.url), "utf8");
  expect(buildFileSchema.safeParse(JSON.parse(text)).error).toBeUndefined();
  expect(printBuildFile(packBuilds(bundledBuilds.builds))).toBe(text);
});

it.each([
  ["v0.1.54", "ho-0.1.54"],
  ["0.1.75", "ocp-4.22"],
  ["388a08c1b26b1fc466fcf05e1a642809baa9cdb0", "ho-0.1.54"],
  ["388A08C", "ho-0.1.54"],
  ["388a", undefined],
  ["v0.9.999", undefined],
  ["constructor", undefined],
])("finds %s", (ref, id) => {
  expect(findBuild(bundledBuilds, ref)?.id).toBe(id);
});

it("adds a build, changes the version, and stays plain data", () => {
  const table = structuredClone(addBuilds(bundledBuilds, [packBuilds([next])]));
  expect(table.version).not.toBe(bundledBuilds.version);
  expect(findBuild(table, "0123456")?.id).toBe("v0.2.0");
  const hashes = hashUnderEveryBuild({ image: {} }, table);
  expect(hashes["v0.2.0"]).toBe(hashes["ho-0.1.54"]);
  expect(addBuilds(bundledBuilds, [])).toBe(bundledBuilds);
});

it("extends a known build, but never changes what its id hashes to", () => {
  const extended = addBuilds(bundledBuilds, [packBuilds([{ ...next, id: "main", mapper: true }])]);
  expect(findBuild(extended, "v0.2.0")?.id).toBe("main");
  const apart = addBuilds(bundledBuilds, [packBuilds([{ ...next, id: "main" }])]);
  expect(findBuild(apart, "v0.2.0")?.id).toBe("main+added");
  expect(findBuild(apart, "main")).toEqual(main);
});

it("takes a branch to be the last build added by it, even over a bundled id", () => {
  const files = [
    packBuilds([{ ...next, branches: ["main"] }]),
    packBuilds([{ ...main, id: "later", branches: ["main"] }]),
  ];
  expect(findBuild(addBuilds(bundledBuilds, files.slice(0, 1)), "main")?.id).toBe("v0.2.0");
  expect(findBuild(addBuilds(bundledBuilds, files), "main")?.id).toBe("later");
});

it("refuses a file whose structs loop or unfold without bound", () => {
  const file = { ...packBuilds([{ ...next, layout: { struct: [] } }]) };
  const doubling = Array.from({ length: 30 }, (_, n) => ["a", "b"].map((name) => [name, `#${n}`]));
  expect(buildFileSchema.safeParse(file).success).toBe(true);
  expect(buildFileSchema.safeParse({ ...file, structs: [[["self", "#0"]]] }).success).toBe(false);
  expect(buildFileSchema.safeParse({ ...file, structs: [[], ...doubling] }).success).toBe(false);
});

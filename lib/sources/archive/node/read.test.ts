import { randomBytes } from "node:crypto";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { inspectTree, names, under, yaml, zip } from "@/test/archives";
import { node } from "@/test/builders";
import { LIMITS } from "../limits";
import { readPaths, readStream } from "./read";

let folder;
beforeEach(() => void (folder = mkdtempSync(join(tmpdir(), "skewscope-read-"))));
afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(folder, { recursive: true });
});

function write(files) {
  return Object.entries(files).map(([path, content]: any) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
    return join(folder, path);
  });
}

test("names sources from the folder that holds every path, and no higher", async () => {
  const paths = write({
    "east/nodes.yaml": yaml(node("a")),
    "west/mg.zip": await zip(inspectTree([node("b")])),
  });
  const capture = await readPaths(paths);
  expect(capture.roots.map((root) => root.path)).toEqual(["west/mg.zip", "east/nodes.yaml"]);
  expect((await readPaths([paths[0], paths[0]])).name).toBe("nodes.yaml");
});

test("follows no link inside a folder, and names each", async () => {
  write({ ...under("mg", inspectTree([node("a")])), "outside.yaml": yaml(node("outside")) });
  symlinkSync(join(folder, "outside.yaml"), join(folder, "mg/link.yaml"));
  symlinkSync(folder, join(folder, "mg/loop"));
  symlinkSync(join(folder, "outside.yaml"), join(folder, "mg/cluster-scoped-resources/core/nodes/b.yaml"));
  const capture = await readPaths([join(folder, "mg")]);
  expect(names(capture, "Node")).toEqual(["a"]);
  expect(capture.roots[0].coverage.Node).toBe("unreadable");
  expect(capture.warnings.map(({ path }) => path)).toEqual([
    "mg/cluster-scoped-resources/core/nodes/b.yaml",
    "mg/link.yaml",
    "mg/loop",
  ]);
});

test("refuses a named path that cannot be read, even beside one that can", async () => {
  const [good, broken, notes] = write({
    "nodes.yaml": yaml(node("a")),
    "mg.tar.gz": "\0\0",
    "notes.txt": "text",
  });
  mkdirSync(join(folder, "empty"));
  await expect(readPaths([good, join(folder, "missing")])).rejects.toThrow("no such file or directory");
  await expect(readPaths([good, broken])).rejects.toThrow("mg.tar.gz: It is neither");
  await expect(readPaths([good, join(folder, "empty")])).rejects.toThrow("holds no file");
  expect((await readPaths([good, notes])).warnings).toMatchObject([{ path: "notes.txt" }]);
});

test("spools a streamed zip to a file that has no name, even while it arrives", async () => {
  vi.stubEnv("TMPDIR", folder);
  const packed = await zip({ ...inspectTree([node("a")]), "x.log": randomBytes(50_000) });
  const seen = [];
  let offset = 0;
  const body = new ReadableStream({
    pull(controller) {
      if (offset > 5000) seen.push(readdirSync(folder));
      if (offset >= packed.length) controller.close();
      else controller.enqueue(packed.subarray(offset, (offset += 1000)));
    },
  });
  expect(names(await readStream(body, "mg.zip"), "Node")).toEqual(["a"]);
  expect(new Set(seen.map(String))).toEqual(new Set([""]));
});

test("refuses a folder of too many entries while listing it, and counts its folders", async () => {
  write({ "mg/a/b/nodes.yaml": yaml(node("a")) });
  const limit = vi.spyOn(LIMITS, "entries", "get").mockReturnValue(2);
  await expect(readPaths([join(folder, "mg")])).rejects.toThrow("mg exceeds the limit of 2 entries");
  limit.mockRestore();
});

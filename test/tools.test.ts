import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { findTools } from "./tools";

let folder;

function program(name, script) {
  writeFileSync(path.join(folder, "bin", name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
}

beforeEach(() => {
  folder = mkdtempSync(path.join(tmpdir(), "skewscope-tools-"));
  mkdirSync(path.join(folder, "bin"));
  vi.stubEnv("PATH", path.join(folder, "bin"));
  vi.stubEnv("SKEWSCOPE_TEST_CACHE", path.join(folder, "cache"));
  vi.stubEnv("CI", "");
});

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
  rmSync(folder, { recursive: true });
});

test("prefers a program on PATH", async () => {
  program("etcd", "");
  expect(await findTools("some tests", { etcd: "etcd" })).toEqual({ etcd: path.join(folder, "bin", "etcd") });
});

test("callers that start at once share one whole installation", async () => {
  program("micromamba", 'PATH=/usr/bin:/bin; mkdir -p "$5/bin"; sleep 0.1; echo whole > "$5/bin/etcd"');
  const found = await Promise.all([1, 2, 3].map(() => findTools("some tests", { etcd: "etcd" })));
  expect(found.map(({ etcd }) => readFileSync(etcd, "utf8"))).toEqual(["whole\n", "whole\n", "whole\n"]);
  expect(readdirSync(path.join(folder, "cache", "tools"))).toHaveLength(2);
});

test("says what it skips, and why", async () => {
  program("micromamba", "echo no network >&2; exit 1");
  const write = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  expect(await findTools("the live tests", { etcd: "etcd" })).toBeUndefined();
  expect(write.mock.calls[0][0]).toMatch(/^SKIPPED the live tests: etcd [^]*no network/);
});

test("fails rather than skips under CI=true", async () => {
  vi.stubEnv("CI", "true");
  await expect(findTools("the live tests", { etcd: "etcd" })).rejects.toThrow(/live tests.*micromamba/);
  await expect(findTools("the rules", { promtool: null })).rejects.toThrow(/rules: promtool was not found/);
});

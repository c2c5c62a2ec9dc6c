import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { demoArchive } from "@/lib/demo/archive";
import { zip } from "@/test/archives";
import { clusterVersion } from "@/test/builders";
import { skewscope } from "@/test/server";

let demo;
beforeAll(async () => {
  demo = Buffer.from(await new Response(await demoArchive()).arrayBuffer());
});

test("a critical finding exits 1, with the verdict first and no colour in a pipe", () => {
  const { status, stdout, stderr } = skewscope(["check", "-"], { input: demo });
  expect([status, stderr]).toEqual([1, ""]);
  expect(stdout.split("\n")[0]).toBe("10 critical findings and 4 warnings in 7 of 10 clusters");
  expect(stdout).not.toContain("\u001b");
});

test("what could not be checked exits 0 and names a command", () => {
  const { status, stdout } = skewscope(["check", "-"], { input: JSON.stringify(clusterVersion("4.18.1")) });
  expect(status).toBe(0);
  expect(stdout).toMatch(/Could not be checked[^]*oc /);
});

test("Node.js takes the bytecode that the build saved", () => {
  const script =
    'import("./bin/check-script.js").then((m) => console.log(m.compileCheck().cachedDataRejected))';
  expect(execFileSync(process.execPath, ["-e", script], { encoding: "utf8", env: {} })).toBe("false\n");
});

test.each([
  ["is damaged", ".bytecode", (bytes) => bytes.fill(0, 400_000, 404_096), "nothing critical"],
  [
    "is another script's",
    "check.js",
    (bytes) => `${bytes}`.replaceAll("nothing critical", "NOTHING critical"),
    "NOTHING",
  ],
])("bytecode that %s is not used", (_, ending, change, expected) => {
  const copy = mkdtempSync(join(tmpdir(), "skewscope-"));
  onTestFinished(() => rmSync(copy, { recursive: true }));
  for (const each of ["bin", "dist", "package.json"]) cpSync(each, join(copy, each), { recursive: true });
  const file = join(
    copy,
    "dist",
    readdirSync("dist").find((name) => name.endsWith(ending)),
  );
  writeFileSync(file, change(readFileSync(file)));
  const help = execFileSync(process.execPath, [join(copy, "bin/skewscope.js"), "check", "--help"]);
  expect(`${help}`).toContain(expected);
});

test("the packages that read zip and xz are loaded when they are needed", async () => {
  const input = await zip({
    "version.json": JSON.stringify(clusterVersion("4.18.1")),
    "more.tar.xz": readFileSync("lib/sources/archive/unpack/fixtures/gnu-long-names.tar.xz"),
  });
  const { stdout, stderr } = skewscope(["check", "-", "--format", "json"], { input });
  expect(stderr).toBe("");
  expect(stdout).toContain("4.18.1");
  expect(stdout).toContain("more.tar.xz/quay-io-example-must-gather");
});

test("--format html is a whole page that refers to nothing else", () => {
  const { stdout } = skewscope(["check", "-", "--format", "html"], { input: demo });
  expect(stdout).toMatch(/^<!doctype html>[^]*imageStreamImportMode[^]*<\/html>$/);
  expect(stdout).not.toMatch(/<(script|link|img)\b|url\(/);
});

test.each([
  [["check"], "name an archive"],
  [["check", "no-such-file"], "no-such-file"],
  [["check", "-", "--format", "xml"], "xml"],
  [["check", "-", "--catalogue", "package.json"], "holds no release info"],
  [["chekc"], "check"],
])("%j exits 2 and says why", (args, reason) => {
  const { status, stdout, stderr } = skewscope(args, { input: "" });
  expect([status, stdout]).toEqual([2, ""]);
  expect(stderr).toContain(reason);
});

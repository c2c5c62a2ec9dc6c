import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { scratchDir, skewscope, startServer } from "@/test/server";

test("serve starts with each of its variables left empty", async () => {
  const names = skewscope(["serve", "--help"]).stdout.match(/SKEWSCOPE_\w+/g);
  expect(names).toContain("SKEWSCOPE_HOST");
  const server = await startServer({ env: Object.fromEntries(names.map((name) => [name, ""])) });
  onTestFinished(() => server.stop());
  expect(server.url).toMatch("http://127.0.0.1:");
});

test("a blank variable leaves the flag's default", () => {
  const home = scratchDir();
  onTestFinished(() => rmSync(home, { recursive: true }));
  const { stderr } = skewscope(["token", "list"], { env: { XDG_DATA_HOME: home, SKEWSCOPE_DATA_DIR: " " } });
  expect(stderr).toContain(join(home, "skewscope", "skewscope.db"));
});

test.each([
  ["--catalogue", "no-such-file"],
  ["--catalogue", "docs"],
  ["--builds", "docs"],
  ["--builds", "package.json"],
])("a bad %s %s is named, with its path", (flag, path) => {
  const { status, stderr } = skewscope(["check", "-", flag, path], { input: "" });
  expect([status, stderr]).toEqual([2, expect.stringMatching(`^error: ${flag} \\(SKEWSCOPE_.*${path}`)]);
});

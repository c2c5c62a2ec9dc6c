import { spawnSync } from "node:child_process";
import { existsSync, rmSync, statSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { clusterVersion } from "@/test/builders";
import { BIN, scratchDir } from "@/test/server";

const folder = scratchDir();
afterAll(() => rmSync(folder, { recursive: true }));

function shell(script) {
  return spawnSync("bash", ["-c", `skewscope() { "$0" "${BIN}" "$@"; }; ${script}`, process.execPath], {
    cwd: folder,
    input: JSON.stringify(clusterVersion("4.18.1")),
    encoding: "utf8",
  });
}

test("output of which the disk took only a part is a failure", () => {
  const { status, stderr } = shell("ulimit -f 1; skewscope check - --format html > report.html");
  expect(statSync(`${folder}/report.html`).size).toBe(1024);
  expect([status, stderr]).toEqual([2, "error: The output is incomplete: file too large.\n"]);
});

test.runIf(existsSync("/dev/full"))("so is any command's output on a full disk", () => {
  const { status, stderr } = shell("skewscope --help > /dev/full");
  expect([status, stderr]).toEqual([2, "error: The output is incomplete: no space left on device.\n"]);
});

test("a pipe that its reader has closed is none", () => {
  const { status, stderr } = shell("set -o pipefail; skewscope check - | true");
  expect([status, stderr]).toEqual([0, ""]);
});

import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { shell } from "./shell";

test("leaves ordinary names bare", () => {
  expect(shell`oc get node ${["a.example", "b"]} -n ${"clusters"}`).toBe(
    "oc get node a.example b -n clusters",
  );
});

test("a name cannot become a flag", () => {
  expect(shell`oc delete pod ${"--all"}`).toBe("oc delete pod ' --all'");
});

test("a control character does not reach the terminal", () => {
  expect(shell`oc get node ${"a\u001b[201~\n\u202eb"}`).toBe("oc get node 'a\ufffd[201~\ufffd\ufffdb'");
});

test("a real shell reads any value back as one word", () => {
  const words = fc.sample(fc.string({ unit: fc.constantFrom(..."ab '\"$`\\;&|*~!#=()") }), {
    seed: 1,
    numRuns: 300,
  });
  const printed = execFileSync("sh", ["-c", shell`printf '%s\\0' ${words}`], { encoding: "utf8" });
  expect(printed.split("\0").slice(0, -1)).toEqual(words);
});

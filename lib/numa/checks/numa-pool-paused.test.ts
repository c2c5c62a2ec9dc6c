import { expect, test } from "vitest";
import { runCheck } from "@/test/builders";
import { inState, operator, pool } from "@/test/numa";
import { numaPoolPaused } from "./numa-pool-paused";

const waiting = inState("Progressing", "MachineConfigPoolIsUpdating");
const pending = (name, paused) =>
  pool(
    name,
    {},
    { spec: { paused, configuration: { name: "new" } }, status: { configuration: { name: "old" } } },
  );
const run = (pools, state) => runCheck(numaPoolPaused, [...pools, operator([{ poolName: "cnf" }], state)]);

test("numaresources-operator b668e8740: the paused pool that the operator waits for is named", () => {
  expect(run([pending("cnf", true), pending("worker", true)], waiting).findings).toMatchObject([
    { severity: "warning", subjects: [{ name: "cnf" }] },
  ]);
});

test.each([
  ["the pool is updating", false, waiting],
  ["the operator has finished", true, inState("Available")],
  [
    "the operator skips paused pools",
    true,
    {
      status: {
        conditions: [...waiting.status.conditions, { type: "MachineConfigPoolPaused", status: "True" }],
      },
    },
  ],
])("passes when %s", (_, paused, state) => {
  expect(run([pending("cnf", paused)], state).clusters[0].passed).toEqual(["numa-pool-paused"]);
});

test("a waiting operator without pools is unknown", () => expect(run([], waiting).unknowns).toHaveLength(1));

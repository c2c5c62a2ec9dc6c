import { expect, test } from "vitest";
import { runCheck } from "@/test/builders";
import { nodeWithRoles, operator, pool } from "@/test/numa";
import { numaPoolsOverlap } from "./numa-pools-overlap";

const pools = [pool("worker"), pool("cnf-a"), pool("cnf-b")];
const nodes = [
  nodeWithRoles("w", "worker"),
  nodeWithRoles("a", "worker", "cnf-a"),
  nodeWithRoles("b", "worker", "cnf-b"),
];
const groups = (...names) => operator(names.map((poolName) => ({ poolName })));
const run = (...objects) => runCheck(numaPoolsOverlap, objects.flat());

test("numaresources-operator#3995: a custom pool's node keeps the worker label", () => {
  expect(run(pools, nodes, groups("worker", "cnf-a")).findings).toMatchObject([
    {
      severity: "warning",
      subjects: [{ name: "cnf-a" }, { name: "worker" }],
      summary: "The NUMA node groups of cnf-a and worker both put an exporter on a.",
    },
  ]);
});

test.each([[["cnf-a", "cnf-b"]], [["worker"]]])("groups for %j pass", (names) => {
  expect(run(pools, nodes, groups(...names)).clusters[0].passed).toEqual(["numa-pools-overlap"]);
});

test("a pool that selects by expression alone puts its exporter on every node", () => {
  const nodeSelector = {
    matchLabels: undefined,
    matchExpressions: [{ key: "node-role.kubernetes.io/cnf-b", operator: "Exists" }],
  };
  const report = run(
    pool("cnf-a"),
    pool("cnf-b", {}, { spec: { nodeSelector } }),
    nodes,
    groups("cnf-a", "cnf-b"),
  );
  expect(JSON.stringify(report.findings)).toContain("ignores matchExpressions, and selects every node");
});

test("without Nodes or without pools it is unknown", () => {
  for (const known of [pools, nodes]) {
    expect(run(known, groups("worker", "cnf-a"))).toMatchObject({ findings: [], unknowns: [{}] });
  }
});

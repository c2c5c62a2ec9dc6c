import { describe, expect, test } from "vitest";
import { hostedCluster, nodePool, runCheck } from "@/test/builders";
import { bySelector, guestNode, inState, operator, pool } from "@/test/numa";
import { numaGroupInvalid } from "./numa-group-invalid";

const pools = [pool("master"), pool("worker"), pool("cnf", { numa: "yes" })];
const cnf = { poolName: "cnf" };
const run = (...objects) => runCheck(numaGroupInvalid, objects.flat());
const annotations = (count) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`a${index}`, ""]));
const critical = (text) => [{ severity: "critical", summary: expect.stringContaining(text) }];

test.each([
  [[{}], "group 0 names no pool"],
  [[{ ...cnf, ...bySelector({ numa: "yes" }) }], "sets both"],
  [[{ poolName: "" }], "empty poolName"],
  [[cnf, cnf], "groups 0 and 1 have the same poolName"],
  [[{ ...cnf, annotations: annotations(9) }], "9 annotations"],
  [[bySelector({ numa: "yes" }), bySelector({ numa: "yes" })], "the same selector"],
  [
    [{ machineConfigPoolSelector: { matchExpressions: [{ key: "numa", operator: "In" }] } }],
    "invalid selector",
  ],
  [[cnf, { poolName: "cnff" }], "group 1 names the MachineConfigPool cnff, which does not exist"],
  [[bySelector({ "node-role.kubernetes.io/cnf": "" })], "matches no MachineConfigPool"],
  [[cnf, bySelector({ numa: "yes" })], "select the same pool, cnf"],
])("%j", (groups, text) => expect(run(pools, operator(groups)).findings).toMatchObject(critical(text)));

test("valid groups pass, with eight annotations or with several pools, which is another check's", () => {
  for (const groups of [
    [{ ...cnf, annotations: annotations(8) }, bySelector({ pool: "worker" })],
    [bySelector({})],
  ]) {
    expect(run(pools, operator(groups)).clusters[0].passed).toEqual(["numa-group-invalid"]);
  }
});

test("every fault is found, though the operator stops at the first", () => {
  expect(run(pools, operator([{}, { poolName: "typo" }])).findings).toHaveLength(2);
});

test("an object of another name is blamed, and not the one that the operator reads", () => {
  expect(run(pools, operator([cnf]), operator([{}], {}, "mine")).findings).toMatchObject([
    { severity: "critical", subjects: [{ name: "mine" }] },
  ]);
});

test("a custom image is a fault only where the operator refuses it", () => {
  const custom = (state) => operator([cnf], { spec: { imageSpec: "example.com/rte:1" }, ...state });
  expect(run(pools, custom(inState("Degraded", "CustomUserImage"))).findings).toMatchObject(
    critical("imageSpec"),
  );
  expect(run(pools, custom(inState("Available"))).findings).toEqual([]);
});

test("while reconciliation is paused it is a warning", () => {
  const metadata = { annotations: { "config.numa-operator.openshift.io/pause-reconciliation": "enabled" } };
  expect(run(pools, operator([{}], { metadata })).findings).toMatchObject([{ severity: "warning" }]);
});

describe("in a hosted cluster", () => {
  const management = [
    hostedCluster("acme", "4.18.1"),
    nodePool("acme", "cnf", "4.18.1"),
    nodePool("acme", "idle", "4.18.1"),
  ];
  const guest = guestNode("n1", "cnf");

  test("poolName names a NodePool, even one without nodes", () => {
    expect(run(management, guest, operator([cnf, { poolName: "idle" }])).findings).toEqual([]);
    expect(run(management, guest, operator([{ poolName: "cnff" }])).findings).toMatchObject(
      critical("NodePool cnff"),
    );
  });

  test("a selector is refused", () => {
    expect(run(guest, operator([bySelector({})])).findings).toMatchObject(critical("hosted cluster"));
  });

  test("without NodePools, a name that no node has is only suspected", () => {
    expect(run(guest, operator([cnf]))).toMatchObject({ findings: [], unknowns: [] });
    expect(run(guest, operator([{ poolName: "idle" }])).findings).toMatchObject([
      { confidence: "suspected" },
    ]);
  });
});

describe("missing input", () => {
  test("no pools is unknown, not 'matches nothing'", () => {
    expect(run(operator([cnf]))).toMatchObject({ findings: [], unknowns: [{ check: "numa-group-invalid" }] });
  });

  test("so is a pool that an Available operator uses but that was not collected", () => {
    const status = { ...inState("Available").status, machineconfigpools: [{ name: "cnf" }] };
    expect(run(pool("worker"), operator([cnf], { status }))).toMatchObject({ findings: [], unknowns: [{}] });
  });

  test("the operator's own refusal is passed on", () => {
    const state = inState("Degraded", "ValidationErrorUnderNodeGroups", "failed to find MachineConfigPool");
    const [finding] = run(operator([cnf], state)).findings;
    expect(finding.confidence).toBe("suspected");
    expect(finding.evidence.at(-1).value).toContain("failed to find");
  });
});

test("a pool that a partial list lacks is only suspected to be missing, unless the operator says so", () => {
  expect(run(pool("worker"), operator([cnf])).findings).toMatchObject([
    { confidence: "suspected", summary: expect.stringContaining("not among the collected pools") },
  ]);
  const refusing = operator([cnf], inState("Degraded", "ValidationErrorUnderNodeGroups", "failed to find"));
  expect(run(pool("worker"), refusing).findings).toMatchObject(critical("does not exist"));
});

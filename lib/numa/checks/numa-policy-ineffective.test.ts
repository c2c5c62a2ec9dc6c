import { expect, test } from "vitest";
import { object, runCheck } from "@/test/builders";
import { guestNode, inState, kubeletConfig, nodeWithRoles, operator, pool, topology } from "@/test/numa";
import { numaPolicyIneffective } from "./numa-policy-ineffective";

const SINGLE = "single-numa-node";
const group = operator([{ poolName: "cnf" }]);
const nodes = [nodeWithRoles("n1", "worker", "cnf"), nodeWithRoles("n2", "infra")];
const base = [pool("worker"), pool("infra"), pool("cnf"), ...nodes, group];
const run = (...objects) => runCheck(numaPolicyIneffective, objects.flat());
const passes = (...objects) => run(...objects).clusters[0].passed.length === 1;
const naming = (policy) => [
  { severity: "warning", subjects: [{ name: "cnf" }], summary: expect.stringContaining(`is ${policy},`) },
];

test("what the node reports outranks what is configured", () => {
  expect(run(base, topology("n1", "restricted"), kubeletConfig("cnf", SINGLE)).findings).toMatchObject(
    naming("restricted"),
  );
  expect(passes(base, topology("n1", SINGLE), kubeletConfig("cnf", "none"))).toBe(true);
});

test("the deprecated topologyPolicies field is read", () => {
  const old = (name) => topology("n1", "", { topologyPolicies: [name] });
  expect(run(base, old("BestEffortContainerLevel")).findings).toMatchObject(naming("best-effort"));
  expect(passes(base, old("SingleNUMANodePodLevel"))).toBe(true);
});

test("numaresources-operator 9b83a748d: a KubeletConfig for an unrelated pool is ignored", () => {
  expect(passes(base, kubeletConfig("cnf", SINGLE), kubeletConfig("infra", "none"))).toBe(true);
});

test("a custom pool inherits the workers' policy, and with none anywhere the default is suspected", () => {
  expect(passes(base, kubeletConfig("worker", SINGLE))).toBe(true);
  expect(run(base, kubeletConfig("infra", SINGLE)).findings).toMatchObject([{ confidence: "suspected" }]);
});

test("a PerformanceProfile defaults to best-effort", () => {
  const profile = object("PerformanceProfile", "p", {
    spec: { nodeSelector: { "node-role.kubernetes.io/cnf": "" } },
  });
  expect(run(base, profile).findings).toMatchObject(naming("best-effort"));
});

test("a pool that is rolling the right policy out is no fault", () => {
  const updating = pool("cnf", {}, inState("Updating"));
  expect(passes(updating, nodes, group, topology("n1", "none"), kubeletConfig("cnf", SINGLE))).toBe(true);
});

test("a hosted cluster's policy is in a ConfigMap", () => {
  const labels = {
    "hypershift.openshift.io/kubeletconfig-config": "true",
    "hypershift.openshift.io/nodePool": "cnf",
  };
  const config = object("ConfigMap", "openshift-config-managed/kubelet-cnf", {
    metadata: { labels },
    data: { config: "spec:\n  kubeletConfig:\n    topologyManagerPolicy: restricted\n" },
  });
  expect(run(guestNode("n1", "cnf"), group, config).findings).toMatchObject(naming("restricted"));
});

test("it is unknown when nothing shows the policy, or a node has published no topology", () => {
  expect(run(base).unknowns).toMatchObject([{ missing: expect.stringContaining("policy of cnf") }]);
  expect(run(base, topology("n2"), kubeletConfig("cnf", SINGLE)).unknowns).toMatchObject([
    { missing: expect.stringContaining("No NodeResourceTopology was found for n1") },
  ]);
});

import { expect, test } from "vitest";
import { blamesAntiAffinity, exclusionOf, termSelects } from "./scheduling";

const node = (spec = {}) => ({ metadata: { name: "n1", labels: { zone: "a", cores: "16" } }, spec });
const affinity = (...nodeSelectorTerms) => ({
  affinity: { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } } },
});
const expression = (key, operator, ...values) => ({ matchExpressions: [{ key, operator, values }] });
const tainted = (effect) => ({ taints: [{ key: "infra", value: "yes", effect }] });

test.each([
  [{}, {}, null],
  [{}, { nodeSelector: { zone: "b" } }, "nodeSelector"],
  [{}, affinity(expression("zone", "In", "b"), expression("cores", "Gt", "8")), null],
  [{}, affinity(expression("cores", "Lt", "8")), "node affinity"],
  [{}, affinity(expression("absent", "Lt", "8")), "node affinity"],
  [{}, affinity({}), "node affinity"],
  [{}, affinity({ matchFields: [{ key: "metadata.name", operator: "In", values: ["n1"] }] }), null],
  [{ unschedulable: true }, {}, "cordoned"],
  [{ unschedulable: true }, { tolerations: [{ operator: "Exists" }] }, null],
  [tainted("PreferNoSchedule"), {}, null],
  [tainted("NoExecute"), { tolerations: [{ key: "infra", value: "yes" }] }, null],
  [tainted("NoSchedule"), { tolerations: [{ key: "infra", value: "no" }] }, "taint infra"],
  [
    tainted("NoSchedule"),
    { tolerations: [{ key: "infra", operator: "Exists", effect: "NoExecute" }] },
    "taint infra",
  ],
])("node %j and pod %j: %j", (spec, pod, exclusion) => expect(exclusionOf(node(spec), pod)).toBe(exclusion));

const pod = (namespace, hash) => ({ metadata: { namespace, labels: { app: "web", hash } } });

test.each([
  [{}, pod("shop", "2"), true],
  [{}, pod("other", "1"), false],
  [{ labelSelector: undefined }, pod("shop", "1"), false],
  [{ namespaces: ["other"] }, pod("shop", "1"), false],
  [{ namespaceSelector: {} }, pod("other", "1"), true],
  [{ namespaceSelector: { matchLabels: { name: "third" } } }, pod("other", "1"), false],
  [{ matchLabelKeys: ["hash"] }, pod("shop", "2"), false],
  [{ matchLabelKeys: ["absent"] }, pod("shop", "2"), true],
  [{ mismatchLabelKeys: ["hash"] }, pod("shop", "1"), false],
  [{ mismatchLabelKeys: ["hash"] }, pod("shop", "2"), true],
])("term %j on %j: %j", (overrides, other, selects) => {
  const term = { topologyKey: "zone", labelSelector: { matchLabels: { app: "web" } }, ...overrides };
  expect(termSelects(term, pod("shop", "1"), other, (name) => ({ name }))).toBe(selects);
});

test.each([
  ["0/2 nodes are available: 2 node(s) didn't satisfy existing pods anti-affinity rules.", true],
  ["0/3 nodes are available: 3 MatchInterPodAffinity.", true],
  ["0/2 nodes are available: 2 node(s) didn't match Pod's node affinity/selector.", false],
  [
    "0/2 nodes are available: 2 Insufficient cpu. preemption: 2 node(s) didn't match pod anti-affinity rules.",
    false,
  ],
])("%s", (message, blames) => expect(blamesAntiAffinity(message)).toBe(blames));

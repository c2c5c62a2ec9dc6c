import { expect, test } from "vitest";
import { object, runCheck } from "@/test/builders";
import { antiAffinity, deployment, HOST, ZONE, zonedNode } from "@/test/workloads";
import { replicasExceedDomains } from "./replicas-exceed-domains";

const nodes = (...names) => names.map((name) => zonedNode(name));
const run = (...objects) => runCheck(replicasExceedDomains, objects.flat());
const statefulSet = (spec) =>
  object("StatefulSet", "shop/db", {
    spec: { replicas: 3, template: { metadata: { labels: { app: "db" } }, spec } },
  });

test("kubernetes#121388: seven replicas on three nodes", () => {
  const web = deployment("shop/web", {
    replicas: 7,
    podSpec: antiAffinity("web", HOST),
    pods: ["a1", "a2", "a3"],
  });
  const [finding] = run(nodes("a1", "a2", "a3"), web).findings;
  expect(finding.summary).toBe("web asks for 7 replicas, one per node, but has 3 usable nodes.");
  expect(finding.remedy).toContain("Make 4 more nodes usable");
});

test("a Deployment and a StatefulSet short of zones are one finding, which a third zone clears", () => {
  const workloads = [...deployment("shop/web", { replicas: 3 }), statefulSet(antiAffinity("db"))];
  expect(run(nodes("a1", "a2", "b1"), workloads).findings).toMatchObject([
    { severity: "warning", subjects: [{ kind: "Deployment" }, { kind: "StatefulSet" }] },
  ]);
  expect(run(nodes("a1", "b1", "c1"), workloads).clusters[0].passed).toEqual(["replicas-exceed-domains"]);
});

test("of two terms, the one with less room is named", () => {
  const podSpec = antiAffinity("web", HOST);
  const terms = podSpec.affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution;
  terms.push({ ...terms[0], topologyKey: ZONE });
  const [finding] = run(nodes("a1", "a2", "b1"), deployment("shop/web", { replicas: 3, podSpec })).findings;
  expect(finding.summary).toContain("2 usable zones");
});

test.each([
  ["only other revisions", { mismatchLabelKeys: ["pod-template-hash"] }],
  ["another app", { labelSelector: { matchLabels: { app: "db" } } }],
])("a term against %s does not limit the replicas", (_, more) => {
  const web = deployment("shop/web", { replicas: 3, podSpec: antiAffinity("web", ZONE, more) });
  expect(run(nodes("a1"), web).findings).toEqual([]);
});

test("without Nodes it is unknown, and without workloads it does not pass", () => {
  expect(run(deployment("shop/web", { replicas: 3 })).unknowns).toMatchObject([
    { howToCollect: "oc get nodes -o json > nodes.json" },
  ]);
  expect(run(nodes("a1")).clusters[0].passed).toEqual([]);
});

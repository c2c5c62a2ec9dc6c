import { expect, it } from "vitest";
import { clusterVersion, object, runCheck } from "@/test/builders";
import { inventory, masterPod, openShift3Node, verdicts } from "@/test/version-builders";
import { floatingImageTag } from "./floating-image-tag";
import { masterNodeMismatch } from "./master-node-mismatch";

const run = (...objects) => runCheck(floatingImageTag, objects);

it.each(["v3.10", "latest"])("names the api and controllers pods on %s, but not etcd", (tag) => {
  const etcd = object("Pod", "kube-system/master-etcd-m1", {
    spec: { containers: [{ name: "etcd", image: "registry.example/etcd:latest" }] },
  });
  expect(verdicts(run(masterPod("api", "m1", tag), masterPod("controllers", "m1", tag), etcd))).toEqual([
    "warning confirmed: master-api-m1 master-controllers-m1",
  ]);
});

it.each(["v3.10.0", "v3.10.0-0.14.0", `v3.10@sha256:${"a".repeat(64)}`])("passes %s", (tag) => {
  expect(run(masterPod("api", "m1", tag)).clusters[0].passed).toEqual(["floating-image-tag"]);
});

it("k8s-infra#58: pinned RPMs under a floating tag are a risk, not a proven mismatch", () => {
  const halfPinned = inventory({ openshift_pkg_version: "-3.10.0", openshift_image_tag: "v3.10" });
  const report = run(halfPinned);
  expect(verdicts(report)).toEqual(["warning confirmed: openshift_image_tag"]);
  expect(report.findings[0].remedy).toMatch(
    /openshift_release="3.10".*openshift_image_tag=v3.10.0.*openshift_pkg_version=-3.10.0.*affects only the node RPMs/,
  );
  expect(runCheck(masterNodeMismatch, [halfPinned]).findings).toEqual([]);
});

it.each([
  [
    { openshift_image_tag: "v3.11.43", openshift_pkg_version: "-3.11*" },
    ["warning confirmed: openshift_pkg_version"],
  ],
  [{ openshift_release: "3.11" }, ["warning confirmed: openshift_image_tag openshift_pkg_version"]],
  [{ openshift_image_tag: "v3.11.43", openshift_pkg_version: "-3.11.43" }, []],
  [{ openshift_release: "v3.9" }, []],
])("inventory %o", (variables, expected) => expect(verdicts(run(inventory(variables)))).toEqual(expected));

it.each([
  ["nodes alone", openShift3Node("n1")],
  ["templated variables", inventory({ openshift_image_tag: "v{{ version }}" })],
])("cannot tell from %s", (_, each) => {
  expect(run(each)).toMatchObject({
    findings: [],
    unknowns: [{ howToCollect: expect.stringContaining("kube-system") }],
  });
});

it("does not apply to OpenShift 4", () => {
  expect(run(clusterVersion("4.16.1"), masterPod("api", "m1", "latest"))).toMatchObject({
    findings: [],
    unknowns: [],
  });
});

it("the pods and the inventory that gave them their tag are one finding, with one id", () => {
  const cluster = [openShift3Node("m1"), masterPod("api", "m1", "v3.10")];
  const both = run(...cluster, inventory({ openshift_pkg_version: "-3.10.0", openshift_image_tag: "v3.10" }));
  expect(verdicts(both)).toEqual(["warning confirmed: master-api-m1 openshift_image_tag"]);
  expect(both.findings[0].id).toBe(run(...cluster).findings[0].id);
});

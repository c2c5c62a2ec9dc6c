import { describe, expect, it } from "vitest";
import { runCheck } from "@/test/builders";
import { inventory, masterPod, ocVersion, openShift3Node, rpms, verdicts } from "@/test/version-builders";
import { masterNodeMismatch } from "./master-node-mismatch";

const run = (...objects) => runCheck(masterNodeMismatch, objects.flat());

describe("masters against nodes", () => {
  const hosts = [rpms("n1", "3.10.0"), rpms("n2", "3.10.1"), rpms("n3", "3.10.0")];

  it.each([
    ["oc version", [ocVersion("v3.10.1", "v3.10.1")]],
    ["a pinned tag", [masterPod("api", "m1", "v3.10.1")]],
    ["oc version beside a floating tag", [masterPod("api", "m1", "v3.10"), ocVersion("v3.10.1", "v3.10.1")]],
  ])("confirms masters on 3.10.1 with nodes on 3.10.0 from %s", (_, masters) => {
    const report = run(masters, hosts);
    expect(verdicts(report)).toEqual(["critical confirmed: n1 n3"]);
    expect(report.findings[0].summary).toBe("The masters run 3.10.1, but 2 nodes run 3.10.0.");
    expect(report.findings[0].remedy).toContain("openshift_image_tag=v3.10.1");
  });

  it("passes once they agree, whatever the RPM's release or the build's commit", () => {
    expect(run(ocVersion("v3.9.0", "v3.10.0+e3465d0-44"), rpms("n1", "3.10.0")).clusters[0].passed).toEqual([
      "master-node-mismatch",
    ]);
  });

  it("sees another minor in a kubelet", () => {
    expect(
      verdicts(
        run(masterPod("api", "m1", "v3.11"), openShift3Node("n1"), openShift3Node("n2", "v1.11.0+d4cacc0")),
      ),
    ).toEqual(["critical confirmed: n1"]);
  });

  it("suspects the odd host when the masters' version is unknown", () => {
    expect(verdicts(run(hosts))).toEqual(["warning suspected: n2"]);
  });

  it("says that API objects cannot show a node's patch version", () => {
    expect(run(masterPod("api", "m1", "v3.10.1"), openShift3Node("n1"))).toMatchObject({
      findings: [],
      unknowns: [
        {
          missing: expect.stringContaining("cannot show a node's patch version"),
          howToCollect: expect.stringContaining("rpm -q"),
        },
      ],
    });
  });

  it("does not pass while a node's RPM is unknown", () => {
    const report = run(
      ocVersion("v3.10.1", "v3.10.1"),
      rpms("n1", "3.10.1"),
      openShift3Node("n1"),
      openShift3Node("n2"),
    );
    expect(report.unknowns).toMatchObject([{ missing: expect.stringContaining("n2") }]);
  });
});

describe("masters against each other", () => {
  const pods = (...builds) => builds.map(([tag, digit], index) => masterPod("api", `m${index}`, tag, digit));

  it.each([
    [
      "another digest under one tag",
      pods(["v3.10", "a"], ["v3.10", "a"], ["v3.10", "b"]),
      ["critical confirmed: master-api-m2"],
    ],
    [
      "another tag",
      pods(["v3.10.1", "b"], ["v3.10.0", "a"], ["v3.10.0", "a"]),
      ["critical confirmed: master-api-m0"],
    ],
    [
      "no majority",
      pods(["v3.10", "a"], ["v3.10", "b"]),
      ["critical confirmed: master-api-m0 master-api-m1"],
    ],
    ["one digest under two tags", pods(["v3.10", "a"], ["v3.10.1", "a"]), []],
    ["a pod that has pulled nothing yet", pods(["v3.10", "a"], ["v3.10", ""]), []],
  ])("%s", (_, objects, expected) => expect(verdicts(run(objects))).toEqual(expected));
});

describe("inventories", () => {
  it("finds two pins that differ", () => {
    expect(
      verdicts(run(inventory({ openshift_image_tag: "v3.10.1", openshift_pkg_version: "-3.10.0" }))),
    ).toEqual(["critical confirmed: openshift_image_tag openshift_pkg_version"]);
  });

  it("openshift-ansible#7790: cites an oc of another release than the inventory's", () => {
    const report = run(inventory({ openshift_image_tag: "v3.10.0-0.14.0" }), ocVersion("v3.6.173.0.96"));
    expect(report.findings).toMatchObject([{ confidence: "suspected" }]);
    expect(report.findings[0].evidence.map(({ value }) => value)).toEqual([
      "v3.10.0-0.14.0",
      "oc v3.6.173.0.96",
    ]);
  });

  it("does not blame a laptop's oc", () => {
    expect(verdicts(run(ocVersion("v3.6.173.0.96", "v3.10.1")))).toEqual([]);
  });
});

it("an inventory's pins and the RPMs that they installed are one finding, with one id", () => {
  const cluster = [
    openShift3Node("n1"),
    inventory({ openshift_image_tag: "v3.10.1", openshift_pkg_version: "-3.10.0" }),
  ];
  const observed = run(cluster, masterPod("api", "m1", "v3.10.1"), rpms("n1", "3.10.0"));
  expect(verdicts(observed)).toEqual(["critical confirmed: n1 openshift_image_tag openshift_pkg_version"]);
  expect(observed.findings[0].id).toBe(run(cluster).findings[0].id);
});

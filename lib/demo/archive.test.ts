import { expect, test } from "vitest";
import { buildFleet } from "@/lib/fleet/build-fleet";
import { analyse } from "@/lib/report/analyse";
import { bundledKnowledge } from "@/lib/report/knowledge";
import { readStream } from "@/lib/sources/archive/node/read";
import { demoArchive } from "./archive";

test("the demo shows the five bugs, confirmed, and nothing else", async () => {
  const report = analyse(buildFleet([await readStream(await demoArchive(), "demo.tar")]), bundledKnowledge);
  const nameOf = (key) => report.clusters.find((cluster) => cluster.key === key).name;
  expect(
    report.findings
      .map(({ check, cluster, severity }) => `${severity} ${check} in ${nameOf(cluster)}`)
      .sort(),
  ).toEqual([
    "critical master-node-mismatch in legacy.example",
    "critical mcs-hash-mismatch in payments",
    "critical node-os-mismatch in checkout",
    "critical numa-multiple-pools in edge-ran",
    "critical rollout-deadlock in sandbox",
  ]);
  expect(report.warnings).toEqual([]);
});

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { planHosted, planManagement } from "@/bench/stand-in/fleet";
import { times } from "@/bench/stand-in/parts";
import { startStandIn } from "@/bench/stand-in/start";
import { buildFleet } from "@/lib/fleet/build-fleet";
import { analyse } from "@/lib/report/analyse";
import { bundledKnowledge } from "@/lib/report/knowledge";
import { pull } from "@/lib/sources/live/pull";
import { kubeconfigTargets } from "@/lib/sources/live/targets";

test("the stand-in fleet, once pulled, has the faults that were planted and no others", async () => {
  const folder = mkdtempSync(path.join(tmpdir(), "skewscope-stand-in-"));
  const kubeconfig = path.join(folder, "kubeconfig");
  const standIn = await startStandIn({ kubeconfig, clusters: 2, hosted: 12 });
  onTestFinished(() => standIn.stop().then(() => rmSync(folder, { recursive: true })));

  const targets = await kubeconfigTargets([kubeconfig]);
  const captures = await Promise.all(targets.map((target) => pull(target, {}, (capture) => capture)));
  expect(captures[0].roots[0].objects.ReplicaSet).toHaveLength(12 * 40 * 2);
  const { clusters, findings } = analyse(buildFleet(captures), bundledKnowledge);
  expect(clusters.filter(({ role }) => role === "hosted").flatMap(({ nodes }) => nodes)).toHaveLength(240);

  const planted = times(2, (index) => planManagement(index, 12))
    .flatMap((management) => [management, ...times(12, (index) => planHosted(management, index))])
    .filter(({ fault }) => fault);
  const nameOf = (key) => clusters.find((cluster) => cluster.key === key).name;
  const found = findings
    .filter(({ severity }) => severity !== "info")
    .map(({ cluster, check }) => `${nameOf(cluster)} ${check}`);
  expect(new Set(found)).toEqual(new Set(planted.map(({ name, fault }) => `${name} ${fault}`)));
});

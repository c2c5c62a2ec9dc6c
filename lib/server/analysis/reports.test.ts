import { expect, test } from "vitest";
import { expireSnapshot, shareFleet } from "@/lib/history/snapshots";
import { renderHtml } from "@/lib/report/render-html";
import { renderSlack } from "@/lib/report/render-slack";
import { unpackReport } from "@/lib/store/packing";
import { loadReport } from "@/lib/store/snapshots";
import { arrive, cluster, day, HASH, reportOf, SKEW } from "@/test/fleet-builders";
import { onBothStores } from "@/test/stores";
import { TASKS } from "../workers/tasks";
import { createCaches } from "./caches";
import { currentAnalysedWith } from "./inputs";
import { analyseSnapshot, currentReport } from "./reports";

onBothStores((newStore) => {
  test("a frozen fleet's report keeps what is unchecked, and says what is stale or old", async () => {
    const { db } = await newStore();
    const services: any = {
      db,
      log: console,
      configuredFiles: { catalogue: [], builds: [] },
      analysts: { run: async (name, input) => TASKS[name](input) },
      analyses: new Map(),
      caches: createCaches(),
    };
    async function store(kind, on, one) {
      const report = { ...reportOf(day(on), [one]), analysedWith: await currentAnalysedWith(services) };
      for (const finding of report.findings)
        Object.assign(finding, { confidence: "confirmed", remedy: "", evidence: [], commands: [] });
      for (const gap of report.unknowns)
        Object.assign(gap, { missing: "Nodes", howToCollect: "oc get nodes" });
      return arrive(db, kind, report);
    }
    await store("upload", 1, cluster("ancient", { fails: { [HASH]: "critical" } }));
    const seen = await store("pull", 2, cluster("prod", { fails: { [SKEW]: "critical" } }));
    await store("pull", 3, cluster("prod", { unknown: [SKEW], coverage: { Node: "unreadable" } }));
    const id = await shareFleet(db);
    await analyseSnapshot(services, id);

    const report = unpackReport(await loadReport(db, id));
    const verdict = "2 critical findings in 2 of 2 clusters; 1 finding unchecked; 1 cluster stale";
    expect(renderSlack(report, "link").match(/^(Skewscope|•).*/gm)).toEqual([
      `Skewscope: ${verdict}`,
      `• [critical, unchecked] prod (stale): ${SKEW} fired`,
      `• [critical] ancient (old upload): ${HASH} fired`,
    ]);
    expect(renderHtml(report)).toContain(verdict);

    await store("pull", 4, cluster("prod"));
    expect(await expireSnapshot(db, new Date(Date.now() + 1000))).toBe(seen);
    expect(unpackReport((await currentReport(services, { id, kind: "shared" })).body)).toEqual(report);
  });
});

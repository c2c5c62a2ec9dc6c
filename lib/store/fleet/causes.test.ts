import { expect, test } from "vitest";
import { loadChanges } from "@/lib/history/changes";
import { loadOverview } from "@/lib/history/overview";
import { arrive, cluster, day, HASH, reportOf, SKEW } from "@/test/fleet-builders";
import { onBothStores } from "@/test/stores";
import { listCauseRows } from "./causes";

onBothStores((newStore) => {
  test("a cause is one row, with its clusters, the worst first", async () => {
    const { db } = await newStore();
    const names = ["a", "b", "c", "d", "e", "f", "g"];
    const report = reportOf(
      day(1),
      names.map((name) =>
        cluster(name, { fails: { [SKEW]: "info", [HASH]: name === "f" ? "critical" : "warning" } }),
      ),
    );
    for (const finding of report.findings.filter(({ check }) => check === HASH))
      finding.causeId = `${HASH}/${finding.cluster === "id-g" ? "proxy" : "image"}`;
    await arrive(db, "upload", report);
    const list = (query) => listCauseRows(db, "latest", { minClusters: 1, offset: 0, limit: 10, ...query });

    const { total, items } = await list({});
    expect(total).toBe(3);
    expect(items.map(({ causeId, severity, clusters }) => [causeId, severity, clusters])).toEqual([
      [`${HASH}/image`, "critical", 6],
      [`${HASH}/proxy`, "warning", 1],
      [SKEW, "info", 7],
    ]);
    expect(items[0].examples.map(({ name }) => name)).toEqual(["f", "a", "b", "c", "d"]);
    expect(await list({ minClusters: 2, offset: 1 })).toMatchObject({ total: 2, items: [{ causeId: SKEW }] });
    expect(await list({ q: "g", check: HASH })).toMatchObject({
      total: 1,
      items: [{ clusters: 1, since: day(1) }],
    });
  });

  test("beside pulled clusters, old uploads are counted apart and come last", async () => {
    const { db } = await newStore();
    const failing = (names, fails) => [...names].map((name) => cluster(name, { fails }));
    await arrive(db, "upload", reportOf(day(1), failing("ab", { [HASH]: "critical", [SKEW]: "critical" })));
    expect((await loadOverview(db, "latest")).oldWithFindings).toBe(0);
    await arrive(db, "pull", reportOf(day(20), failing("z", { [SKEW]: "warning" })));
    expect(await loadOverview(db, "latest")).toMatchObject({ oldWithFindings: 2, trend: { stepHours: 1 } });

    const causes = [
      { causeId: SKEW, severity: "warning", clusters: 3, oldClusters: 2 },
      { causeId: HASH, severity: "critical", clusters: 2, oldClusters: 2 },
    ];
    const { items } = await listCauseRows(db, "latest", { minClusters: 1, offset: 0, limit: 10 });
    expect(items).toMatchObject(causes);
    expect(items[0].examples.map(({ name }) => name)).toEqual(["z", "a", "b"]);
    const { findings } = await loadChanges(db, { from: day(21), to: new Date().toISOString() }, 10);
    expect(findings.ageing.causes.items).toMatchObject(causes);
  });
});

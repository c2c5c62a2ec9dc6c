import { expect, test } from "vitest";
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
});

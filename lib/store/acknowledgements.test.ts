import { afterEach, expect, test, vi } from "vitest";
import { findingsToAnnounce, forgetCleared } from "@/lib/history/announcements";
import { listClusters } from "@/lib/history/clusters";
import { loadOverview } from "@/lib/history/overview";
import { deleteSnapshot, shareFleet } from "@/lib/history/snapshots";
import { metrics } from "@/lib/server/host/metrics";
import { backupOf, restore } from "@/test/backups";
import { arrive, cluster, day, HASH, reportOf, SKEW } from "@/test/fleet-builders";
import { onBothStores } from "@/test/stores";
import { addAcknowledgement, listAcknowledgements, withdrawAcknowledgement } from "./acknowledgements";
import { claimAnnouncements, pulledClusters, settleAnnouncements } from "./announcements";

const HOUR = 3_600_000;
const inHours = (hours) => new Date(Date.now() + hours * HOUR);
const skewed = (name, more = {}) => cluster(name, { fails: { [SKEW]: "critical" }, ...more });
const acknowledge = (db, target) =>
  addAcknowledgement(db, { ...target, reason: "known", by: "sre", until: inHours(1).toISOString() });
const pass = (hours) => vi.useFakeTimers({ toFake: ["Date"], now: inHours(hours) });
afterEach(() => void vi.useRealTimers());

/** In the table's order, with a star for each acknowledged finding. */
async function table(db, scope = "latest") {
  const { items } = await listClusters(db, scope, { sort: "findings", order: "asc", offset: 0, limit: 50 });
  return items.map(
    ({ name, findings }) => name + "*".repeat(findings.filter((each) => each.acknowledged).length),
  );
}

/** Stores a pull, and gives what would be announced of it. */
async function pull(db, on, clusters, finding = {}) {
  const report = reportOf(day(on), clusters);
  report.findings = report.findings.map((each) => ({ ...each, confidence: "confirmed", ...finding }));
  const pulled = await pulledClusters(db, await arrive(db, "pull", report));
  await forgetCleared(db, pulled);
  const sent = await claimAnnouncements(db, await findingsToAnnounce(db, pulled), inHours(1));
  await settleAnnouncements(db, sent, true);
  return sent.map(({ clusterName, returned }) => [clusterName, returned].filter(Boolean).join(": "));
}

const scrape = async (db) => (await metrics({ db, settings: {} } as any, "http://localhost")).text();

onBothStores((newStore) => {
  test("a cause leaves the top and the alerts until it expires, but not in a cluster that gets it later", async () => {
    const { db } = await newStore();
    const mixed = cluster("b", { fails: { [SKEW]: "critical", [HASH]: "info" } });
    const fleet = [skewed("a"), mixed, cluster("c", { fails: { [HASH]: "warning" } })];
    expect(await pull(db, 1, [...fleet, cluster("0"), cluster("late")])).toEqual(["a", "b"]);
    const before = await shareFleet(db);
    await acknowledge(db, { cause: SKEW });
    const during = await shareFleet(db);

    expect(await table(db)).toEqual(["c", "b*", "a*", "0", "late"]);
    expect(await loadOverview(db, "latest")).toMatchObject({
      urgencies: { critical: 2, clear: 2 },
      acknowledged: { findings: 2, clusters: 1 },
    });
    const labels = `{check="${SKEW}",severity="critical",cluster="a",cluster_key="id-a",kind="live"} 1\n`;
    expect(await scrape(db)).toContain(`skewscope_open_findings${labels}`);
    expect(await scrape(db)).toContain(`skewscope_acknowledged_findings${labels}`);
    expect(await pull(db, 2, [...fleet, skewed("late")])).toEqual(["late"]);

    pass(2);
    expect(await table(db)).toEqual(["a", "b", "late", "c", "0"]);
    expect(await scrape(db)).not.toContain("skewscope_acknowledged_findings");
    expect(await pull(db, 3, fleet)).toEqual(["a: that expired", "b: that expired"]);
    expect(await pull(db, 4, fleet)).toEqual([]);
    expect(await table(db, before)).toEqual(["a", "b", "c", "0", "late"]);
    expect(await table(db, during)).toEqual(["c", "b*", "a*", "0", "late"]);
  });

  test("a finding that gets worse returns for good, and one that clears and comes back does not", async () => {
    const { db } = await newStore();
    const nodes = (...names) => ({ subjects: names.map((name) => ({ kind: "Node", name })) });
    const cases = [
      [{ severity: "warning" }, {}, ["0: it went from warning to critical"]],
      [nodes("x"), nodes("x", "y"), ["1: it went from 1 at fault to 2"]],
      [{ severity: "warning", confidence: "suspected" }, { severity: "warning" }, []],
    ] as const;
    for (const [index, [was, worse, announced]] of cases.entries()) {
      const one = [skewed(String(index))];
      await pull(db, 1, one, was);
      await acknowledge(db, { finding: `${SKEW}@id-${index}` });
      expect(await pull(db, 2, one, worse)).toEqual(announced);
      await pull(db, 3, one, was);
    }
    await pull(db, 1, [skewed("flap")], nodes("x"));
    await acknowledge(db, { finding: `${SKEW}@id-flap` });
    await pull(db, 2, [cluster("flap")]);
    expect(await pull(db, 3, [skewed("flap")], nodes("y"))).toEqual([]);
    expect(await table(db)).toEqual(["1", "0", "2", "flap*"]);
    const { items } = await listAcknowledgements(db, { state: "past", offset: 0, limit: 9 });
    expect(items).toMatchObject(Array(3).fill({ state: "ended", worse: 1, held: 0 }));
  });

  test("the newest one holds, can be withdrawn, and moves with a backup", async () => {
    const [{ db }, other] = [await newStore(), await newStore()];
    await pull(db, 1, [skewed("a"), skewed("b")]);
    expect(await acknowledge(db, { finding: "none" })).toBeUndefined();
    await acknowledge(db, { cause: SKEW });
    const own = await acknowledge(db, { finding: `${SKEW}@id-b` });
    const backup = await backupOf(db);
    await withdrawAcknowledgement(db, own, "lead");
    await restore(db, backup);
    expect(await table(db)).toEqual(["b", "a*"]);
    expect(await pull(db, 2, [skewed("a"), skewed("b")])).toEqual(["b: that was withdrawn"]);

    await pull(other.db, 2, [skewed("a")], { subjects: [{ kind: "Node", name: "x" }] });
    await restore(other.db, backup);
    expect(await table(other.db)).toEqual(["a", "b*"]);
  });

  test("a finding that a pull could not look for stays in the metrics, and is not announced again", async () => {
    const { db } = await newStore();
    const name = "a\u001b[2J\r\nb";
    const named = { key: "id-a", name };
    await pull(db, 1, [skewed("a", named)]);
    await pull(db, 2, [cluster("a", { ...named, unknown: [SKEW], coverage: { Node: "unreadable" } })]);
    const scraped = await scrape(db);
    for (const gauge of ["open", "unchecked"])
      expect(scraped).toContain(`_${gauge}_findings{check="${SKEW}",severity="critical",cluster="a [2J  b",`);
    expect(await pull(db, 3, [skewed("a", named)])).toEqual([]);
  });

  test("it goes with its cluster's last snapshot, once no frozen fleet shows it", async () => {
    const { db } = await newStore();
    const upload = (name) => arrive(db, "upload", reportOf(day(1), [skewed(name)]));
    const [a, b] = [await upload("a"), await upload("b")];
    await acknowledge(db, { cause: SKEW });
    const kept = async () => [
      (await db.selectFrom("acknowledgements").selectAll().execute()).length,
      (await db.selectFrom("acknowledged_findings").selectAll().execute()).map((row) => row.cluster_key),
    ];
    await deleteSnapshot(db, a);
    expect(await kept()).toEqual([1, ["id-b"]]);
    const frozen = await shareFleet(db);
    await deleteSnapshot(db, b);
    expect(await table(db, frozen)).toEqual(["b*"]);
    await deleteSnapshot(db, frozen);
    expect(await kept()).toEqual([0, []]);
  });
});

import { expect, test, vi } from "vitest";
import { countStates, ranksInState } from "@/lib/report/ranks";
import { clustersOnScreen, countRanks } from "@/lib/store/fleet/screen-ranks";
import { loadHistories } from "@/lib/store/fleet/sightings";
import { loadReport } from "@/lib/store/snapshots";
import {
  arrive,
  cluster,
  day,
  drawnOn,
  HASH,
  hosted,
  management,
  reportOf,
  SKEW,
} from "@/test/fleet-builders";
import { onBothStores } from "@/test/stores";
import { findCluster } from "./clusters";
import { rankClusters, updateRanks } from "./screen-ranks";
import { deleteSnapshot, shareFleet } from "./snapshots";
import { summariseClusters } from "./summaries";

const keysOn = async (db, screen, scope = "latest", filters = {}) =>
  (await clustersOnScreen(db, scope, { screen, offset: 0, limit: 9, ...filters })).items.map(
    ({ key }) => key,
  );

/** Stands for a release with a screen that this one lacks, on which "b" comes first. */
const laterRelease = () =>
  vi.fn(async (_, keys): Promise<any> => ({
    ranks: new Map(keys.map((key) => [key, [{ screen: "new", rank: key === "id-b" ? 0 : 3 }]])),
  }));

onBothStores((newStore) => {
  const upload = (db, on, ...clusters) => arrive(db, "upload", reportOf(day(on), clusters));

  test("a screen that came after the rows lists them, in the latest fleet and in a frozen one", async () => {
    const { db } = await newStore();
    await upload(db, 1, cluster("a"), cluster("b"));
    await upload(db, 1, cluster("c"));
    for (const scope of [await shareFleet(db), "latest"]) {
      const rank = laterRelease();
      await updateRanks(db, scope, "test test test", rank);
      expect(rank).not.toHaveBeenCalled();
      expect(await keysOn(db, "versions", scope)).toHaveLength(3);

      await updateRanks(db, scope, "later", rank);
      await updateRanks(db, scope, "later", rank);
      expect(rank).toHaveBeenCalledTimes(2);
      expect(await keysOn(db, "new", scope)).toEqual(["id-b", "id-a", "id-c"]);
      expect(await keysOn(db, "new", scope, { q: "c" })).toEqual(["id-c"]);
      expect(await keysOn(db, "versions", scope)).toEqual([]);
    }
  });

  test("a cluster is ranked again when it falls back to an earlier snapshot, and not while it stays", async () => {
    const { db } = await newStore();
    const guest = hosted("g", "m", { fails: { [HASH]: "critical" } });
    await arrive(db, "pull", reportOf(day(1), [management("m"), guest]));
    await arrive(db, "pull", reportOf(day(2), [cluster("g")]));
    const earlier = await upload(db, 1, cluster("a"));
    await deleteSnapshot(db, await upload(db, 2, cluster("a", { fails: { [HASH]: "critical" } })));
    const rank = laterRelease();
    expect(await keysOn(db, "hashes")).toEqual(["id-g"]);
    await updateRanks(db, "latest", "test test test", rank);
    expect(rank.mock.calls).toEqual([[earlier, ["id-a"]]]);
  });

  test("the Updates screen is sorted, counted and filtered by state, from the index alone", async () => {
    const { db } = await newStore();
    const states = { a: "settled", b: "running", c: "stopped", d: "running" };
    const report = reportOf(
      day(1),
      Object.keys(states).map((name) => cluster(name)),
    );
    for (const each of report.clusters) each.updateState = states[each.name];
    await arrive(db, "upload", report);
    await updateRanks(db, "latest", "later", async () => rankClusters(report, () => drawnOn("updates")));
    expect(await keysOn(db, "updates")).toEqual(["id-c", "id-b", "id-d", "id-a"]);
    expect(await keysOn(db, "updates", "latest", { ranks: ranksInState("updates", "running") })).toEqual([
      "id-b",
      "id-d",
    ]);
    const counts = countStates("updates", await countRanks(db, "latest", { screen: "updates" }));
    expect(counts).toEqual({ stopped: 1, running: 2, paused: 0, unknown: 0, settled: 1 });
  });

  const reanalysed = (report) => async () => ({
    ...rankClusters(report, () => ({})),
    clusters: summariseClusters(report),
  });
  const shown = async (db, scope = "latest") => {
    const { urgency, findings } = (await findCluster(db, scope, "id-a"))!;
    return [urgency, ...findings.map(({ check, since }) => `${check} since ${since}`)];
  };

  test("new rules renew the latest table, and leave history, the report and a frozen table alone", async () => {
    const { db } = await newStore();
    const first = cluster("a", { fails: { [SKEW]: "warning" } });
    await upload(db, 2, first);
    const id = await upload(db, 3, first);
    const frozen = await shareFleet(db);
    const stored = async () => [
      await loadHistories(db, ["id-a"]),
      await loadReport(db, id),
      await shown(db, frozen),
    ];
    const before = await stored();

    const later = reportOf(day(3), [cluster("a", { fails: { [HASH]: "critical", [SKEW]: "warning" } })]);
    for (const scope of ["latest", frozen]) await updateRanks(db, scope, "later", reanalysed(later));
    expect(await shown(db)).toEqual(["critical", `${HASH} since ${day(3)}`, `${SKEW} since ${day(2)}`]);
    expect(await stored()).toEqual(before);

    // An older upload dates a finding anew, and does not bring back the first report.
    await upload(db, 1, first);
    expect(await shown(db)).toEqual(["critical", `${HASH} since ${day(3)}`, `${SKEW} since ${day(1)}`]);
    expect(await updateRanks(db, "latest", "later", reanalysed(later))).toBe(false);
    expect(await db.selectFrom("past_findings").selectAll().execute()).toEqual([]);
  });

  test("a finding that new rules withdraw is not counted as fixed", async () => {
    const { db } = await newStore();
    await upload(db, 1, cluster("a", { fails: { [SKEW]: "warning" } }));
    await updateRanks(db, "latest", "later", reanalysed(reportOf(day(1), [cluster("a")])));
    expect(await shown(db)).toEqual(["clear"]);
    await upload(db, 2, cluster("a"));
    expect(await db.selectFrom("past_findings").selectAll().execute()).toMatchObject([
      { outcome: "withdrawn" },
    ]);
  });

  test("a later analysis of a snapshot that was replaced meanwhile is dropped", async () => {
    const { db } = await newStore();
    await upload(db, 1, cluster("a"));
    await updateRanks(db, "latest", "later", async () => {
      await upload(db, 2, cluster("a", { fails: { [SKEW]: "warning" } }));
      return reanalysed(reportOf(day(1), [cluster("a")]))();
    });
    expect(await shown(db)).toEqual(["warning", `${SKEW} since ${day(2)}`]);
  });

  test("ranks that arrive after their snapshot was replaced are dropped", async () => {
    const { db } = await newStore();
    await upload(db, 1, cluster("a"));
    await updateRanks(db, "latest", "later", async (part, keys) => {
      await upload(db, 2, cluster("a"));
      return laterRelease()(part, keys);
    });
    expect([await keysOn(db, "new"), await keysOn(db, "versions")]).toEqual([[], ["id-a"]]);
  });
});

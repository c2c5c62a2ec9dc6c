import fc from "fast-check";
import { sql } from "kysely";
import { expect, test } from "vitest";
import { changeFleet } from "@/lib/store/fleet/lock";
import { annotateSnapshot } from "@/lib/store/snapshots";
import { arrive, cluster, day, HASH, hosted, management, reportOf, SKEW } from "@/test/fleet-builders";
import { onBothStores } from "@/test/stores";
import { forgetOldChanges, loadChanges } from "./changes";
import { findCluster } from "./clusters";
import { findEnd, markWithdrawn } from "./finding-ends";
import { restateFleet } from "./latest";
import { loadOverview } from "./overview";
import { recordDeparture, recordReturn } from "./record";
import { fillRecord } from "./record-replay";
import { deleteSnapshot, expireSnapshot, shareFleet } from "./snapshots";
import { summariseClusters } from "./summaries";

const pull = (db, on, ...clusters) => arrive(db, "pull", reportOf(day(on), clusters));
const upload = (db, on, ...clusters) => arrive(db, "upload", reportOf(day(on), clusters));
const FAILS = { fails: { [SKEW]: "critical" } };
const BLIND = { unknown: [SKEW] };
const ID = `${SKEW}@id-a`;

const changes = (db, from, to?) =>
  loadChanges(db, { from: day(from), to: to ? day(to) : new Date().toISOString() }, 50);

/** The clusters in each group that has any. */
async function fates(db, from, to?) {
  const groups = Object.entries((await changes(db, from, to)).findings).map(([fate, { causes }]) => [
    fate,
    causes.items.flatMap(({ findings }) => findings.items.map(({ clusterName }) => clusterName)).join(" "),
  ]);
  return Object.fromEntries(groups.filter(([, names]) => names));
}

async function record(db) {
  const past = db.selectFrom("past_findings").selectAll().where("scope", "=", "latest");
  return [
    ...(await past.orderBy("finding_id").orderBy("since").execute()),
    ...(await db.selectFrom("cluster_versions").selectAll().orderBy("cluster_key").orderBy("at").execute()),
  ];
}

async function expireAll(db) {
  while (await expireSnapshot(db, new Date(Date.now() + 1000)));
}

onBothStores((newStore) => {
  test("a cluster whose last pull is deleted has left, though the pulls before it have expired", async () => {
    const { db } = await newStore();
    await pull(db, 1, cluster("a", FAILS));
    const last = await pull(db, 2, cluster("a", FAILS));
    await expireAll(db);
    await deleteSnapshot(db, last);
    expect(await record(db)).toMatchObject([{ presence: "present" }, { presence: "left" }]);
  });

  test("each way of ending has its own group, for any period, after every pull has expired", async () => {
    const { db } = await newStore();
    const fleet = (states) => [
      management("m"),
      ...Object.entries(states).map(([name, state]) => hosted(name, "m", state)),
    ];
    await pull(
      db,
      1,
      ...fleet({ old: FAILS, mended: FAILS, blind: FAILS, gone: FAILS, fresh: {}, brief: {} }),
    );
    await pull(
      db,
      4,
      ...fleet({ old: FAILS, mended: {}, blind: BLIND, fresh: FAILS, brief: FAILS, late: FAILS }),
    );
    const last = fleet({ old: FAILS, mended: {}, blind: BLIND, fresh: FAILS, brief: {}, late: FAILS });
    await pull(db, 6, ...last);
    const before = await record(db);
    await pull(db, 8, ...last);
    await expireAll(db);
    expect(await record(db)).toEqual(before);

    const ended = { "not-collected": "blind", left: "gone" };
    expect(await fates(db, 2, 9)).toEqual({
      new: "fresh late",
      fixed: "mended brief",
      ageing: "old",
      ...ended,
    });
    expect(await fates(db, 2, 5)).toEqual({
      new: "brief fresh late",
      fixed: "mended",
      ageing: "old",
      ...ended,
    });
    expect(await fates(db, 2, 3)).toEqual({ ageing: "blind gone mended old" });
    expect(await fates(db, 7, 9)).toEqual({ ageing: "old fresh late" });
    expect(await changes(db, 7, 9)).toMatchObject({ stillNotCollected: 1 });
    const { findings, clusters } = await changes(db, 2, 9);
    expect(findings.new.causes.items).toMatchObject([
      { causeId: SKEW, clusters: 2, findings: { items: [{ mayBeOlder: undefined }, { mayBeOlder: true }] } },
    ]);
    expect(clusters).toMatchObject({
      joined: { items: [{ clusterName: "late", at: day(4) }] },
      left: { items: [{ clusterName: "gone", at: day(4) }] },
    });
  });

  test("what went out of sight is drawn so until it is seen fixed, and keeps its age if it is seen again", async () => {
    const { db } = await newStore();
    const chart = async (scope) =>
      (await loadOverview(db, scope)).trend.steps
        .slice(-12)
        .map((step) => `${step.critical}${step.notCollected}`)
        .join(" ");
    await pull(db, 1, cluster("a", FAILS));
    await pull(db, 1, cluster("b", FAILS));
    for (const name of ["a", "b"]) await pull(db, 3, cluster(name, BLIND));
    await expireAll(db);
    await pull(db, 6, cluster("a"));
    await pull(db, 12, cluster("b", BLIND));
    for (const scope of ["latest", await shareFleet(db)])
      expect(await chart(scope)).toBe("20 20 20 02 02 02 01 01 01 01 01 01");
    expect(await fates(db, 2, 5)).toEqual({ "not-collected": "a b" });
    expect(await fates(db, 5, 7)).toEqual({ fixed: "a" });

    await pull(db, 13, cluster("b", FAILS));
    await pull(db, 14, cluster("b", FAILS));
    expect(await findCluster(db, "latest", "id-b")).toMatchObject({
      since: day(1),
      findings: [{ since: day(1) }],
    });
    expect(await fates(db, 10)).toEqual({ ageing: "b" });
  });

  test("updates and adoption count what finished, and not what went uncollected", async () => {
    const { db } = await newStore();
    const at = (name, version, pool = version) =>
      cluster(name, { version, pools: [{ name: "workers", version: pool }] });
    await pull(db, 1, at("a", "4.17.9"));
    await pull(db, 1, at("b", "4.17.9"));
    await pull(db, 3, at("a", "4.17.10", "4.17.9"));
    await pull(db, 4, cluster("a", { version: null }));
    await pull(db, 5, at("a", "4.17.10"));
    await pull(db, 9, at("b", "4.18.1"));
    await expireAll(db);
    expect(await changes(db, 2, 8)).toMatchObject({
      updates: [
        {
          version: "4.17.10",
          clusters: 1,
          pools: 1,
          updates: {
            items: [
              { pool: "workers", from: "4.17.9", at: day(5) },
              { pool: null, at: day(3) },
            ],
          },
        },
      ],
      adoption: [
        { version: "4.17.10", before: 0, after: 1 },
        { version: "4.17.9", before: 2, after: 1 },
      ],
    });
  });

  test("a finding that new facts withdraw is never fixed, whether they or the next pull come first", async () => {
    const { db } = await newStore();
    const restate = (id, state) =>
      changeFleet(db, (inside) =>
        restateFleet(inside, id, summariseClusters(reportOf(day(2), [cluster("a", state)]))),
      );
    await pull(db, 1, cluster("a", FAILS));
    const id = await pull(db, 2, cluster("a", FAILS));
    await restate(id, {});
    await restate(id, FAILS);
    expect(await fates(db, 1)).toEqual({ ageing: "a" });
    await restate(id, {});
    await pull(db, 3, cluster("a"));

    await pull(db, 1, cluster("b", FAILS));
    const report = reportOf(day(2), [cluster("b")]);
    await arrive(db, "pull", { ...report, analysedWith: { ...report.analysedWith, catalogue: "newer" } });
    expect(await fates(db, 1)).toEqual({ withdrawn: "a b" });

    const compared = [day(2), day(0)].map((earlierAt) => ({
      earlierAt,
      findings: [{ id: ID, outcome: "fixed" } as any],
    }));
    await markWithdrawn(db, compared);
    expect(compared.map(({ findings }) => findings[0].outcome)).toEqual(["withdrawn", "fixed"]);
  });

  test("a retirement is not a fix, and leaves nothing once it is undone", async () => {
    const { db } = await newStore();
    await pull(db, 1, cluster("a", FAILS));
    const before = await record(db);
    await recordDeparture(db, ["id-a"], "retired", day(3));
    expect(await findEnd(db, ID)).toMatchObject({ outcome: "retired", endedAt: day(3) });
    expect(await changes(db, 2)).toMatchObject({
      adoption: [{ before: 1, after: 0 }],
      clusters: { retired: { total: 1 } },
    });
    await recordReturn(db, ["id-a"]);
    expect(await record(db)).toEqual(before);
  });

  test("an ended finding leads to the last snapshot that still has it", async () => {
    const { db } = await newStore();
    const pinned = await pull(db, 1, cluster("a", FAILS));
    await annotateSnapshot(db, pinned, { pinned: true });
    const last = await pull(db, 2, cluster("a", FAILS));
    const frozen = await shareFleet(db);
    await db.updateTable("snapshots").set({ status: "ready" }).where("id", "=", frozen).execute();
    await pull(db, 3, cluster("a"));
    expect(await findEnd(db, ID)).toMatchObject({ outcome: "fixed", clusterName: "a", evidenceIn: last });
    await expireAll(db);
    expect((await findEnd(db, ID)).evidenceIn).toBe(pinned);
    await annotateSnapshot(db, pinned, { pinned: false });
    await expireAll(db);
    expect((await findEnd(db, ID)).evidenceIn).toBe(frozen);
    await deleteSnapshot(db, frozen);
    expect(await findEnd(db, ID)).toMatchObject({ outcome: "fixed", evidenceIn: null });

    const raised = await pull(db, 4, cluster("a"));
    await restateFleet(db, raised, summariseClusters(reportOf(day(4), [cluster("a", FAILS)])));
    await pull(db, 5, cluster("a"));
    expect(await findEnd(db, ID)).toMatchObject({ evidenceIn: raised, as: "current" });
  });

  test("a deleted upload leaves the record as if it had never come", async () => {
    const { db } = await newStore();
    const state = fc.record({
      problem: fc.constantFrom({}, FAILS, BLIND, { fails: { [HASH]: "warning" } }),
      version: fc.constantFrom("4.17.1", "4.18.1", null),
    });
    let round = 0;
    const property = fc.asyncProperty(
      fc.array(state, { minLength: 1, maxLength: 4 }),
      fc.nat(),
      async (states, pick) => {
        const outcomes = [];
        for (const isDeleted of [true, false]) {
          const [name, ids] = [`c${round++}`, []];
          for (const [index, { problem, version }] of states.entries())
            if (isDeleted || index !== pick % states.length)
              ids.push(await upload(db, index + 1, cluster(name, { ...problem, version })));
          const [deleted] = isDeleted ? ids.splice(pick % states.length, 1) : [];
          if (deleted) await deleteSnapshot(db, deleted);
          const rows = JSON.stringify((await record(db)).filter((row) => row.cluster_key === `id-${name}`));
          outcomes.push(
            ids
              .reduce((text, id, index) => text.replaceAll(id, `s${index}`), rows)
              .replaceAll(new RegExp(`\\b${name}\\b`, "g"), "c"),
          );
        }
        const essence = (text) => JSON.parse(text).map(({ finding, ...row }) => row);
        expect(essence(outcomes[0])).toEqual(essence(outcomes[1]));
      },
    );
    await fc.assert(property, { seed: 7, numRuns: 12 });
  });

  test("an older upload that comes later still shows what was fixed", async () => {
    const { db } = await newStore();
    await upload(db, 5, cluster("a", { version: "4.18.1" }));
    await upload(db, 1, cluster("a", FAILS));
    await forgetOldChanges(db);
    expect(await fates(db, 2)).toEqual({ fixed: "a" });
    expect(await changes(db, 2)).toMatchObject({ completeFrom: day(1), updates: [{ version: "4.18.1" }] });

    const capturedAt = new Date().toISOString();
    await arrive(db, "pull", reportOf(capturedAt, [cluster("b")]));
    expect((await changes(db, 2)).completeFrom).toBe(capturedAt);
  });

  test("an older store is filled from the pulls that it kept, and says what it cannot tell", async () => {
    const { db } = await newStore();
    await pull(db, 1, cluster("a", FAILS));
    await pull(db, 1, cluster("b", FAILS));
    await pull(db, 2, cluster("a", FAILS));
    await pull(db, 2, cluster("b"));
    await expireAll(db);
    await pull(db, 3, cluster("a", { ...BLIND, version: "4.18.1" }));
    await sql`update past_findings set outcome = null, finding = null, cluster_key = null, cluster_name = null`.execute(
      db,
    );
    await db.deleteFrom("cluster_versions").execute();
    await db.insertInto("record_gaps").values({ id: "old", complete_from: "2999", filled_to: "" }).execute();
    expect(await changes(db, 1)).toMatchObject({ filling: true, unexplained: 2 });

    await fillRecord(db);
    expect(await changes(db, 1)).toMatchObject({
      filling: false,
      completeFrom: "2999",
      unexplained: 1,
      findings: { fixed: { findings: 0 }, "not-collected": { causes: { items: [{ since: day(1) }] } } },
      updates: [{ version: "4.18.1" }],
    });
  });

  test("what old pulls showed is forgotten, but for what each cluster still ran", async () => {
    const { db } = await newStore();
    await pull(db, 1, cluster("a", FAILS));
    await pull(db, 2, cluster("a", { version: "4.18.1" }));
    await forgetOldChanges(db);
    expect(await record(db)).toMatchObject([{ version: "4.18.1" }]);
    expect(Date.parse((await changes(db, 1)).completeFrom)).toBeGreaterThan(Date.now() - 401 * 86_400_000);
  });
});

import fc from "fast-check";
import { expect, test } from "vitest";
import { newPlace, onBothStores } from "@/test/stores";
import { postgresStore, sqliteStore } from "../engines";
import { migrate } from "../migrate";
import { MIGRATIONS } from "../migrations";
import { dropMoments, findTopPulls, insertSightings } from "./sighting-runs";

const KEYS = ["a", "b", "c"];

/** For each cluster: a state, null for gone, or nothing. Pulls mostly come in order, and are mostly alike. */
const arrivals = fc.array(
  fc.record({
    live: fc.constantFrom(1, 1, 1, 0),
    lateBy: fc.constantFrom(0, 0, 0, 3),
    states: fc.tuple(...KEYS.map(() => fc.constantFrom("x", "x", "x", "x", "y", null, undefined))),
    thenDrop: fc.option(fc.record({ back: fc.nat(3), keepGone: fc.boolean() }), { freq: 2 }),
  }),
  { minLength: 14, maxLength: 14 },
);

function rowsOf({ live, lateBy, states }, index) {
  const [snapshot_id, seen_at] = [`s${10 + index}`, String(20 + index - lateBy)];
  const shared = { snapshot_id, live, seen_at, precedence: `1${seen_at}${snapshot_id}` };
  return KEYS.flatMap((cluster_key, place) =>
    states[place] === undefined ? [] : { ...shared, cluster_key, state: states[place] },
  );
}

const addSnapshot = (db, id) =>
  db
    .insertInto("snapshots")
    .values({ id, kind: "pull", status: "ready", source: "one", pinned: 0, created_at: "" })
    .execute();
const viewOf = (db) =>
  db.selectFrom("sightings").selectAll().orderBy("snapshot_id").orderBy("cluster_key").execute();
const runsOf = (db) => db.selectFrom("sighting_runs").selectAll().execute();

onBothStores((newStore, engine) => {
  test("the view gives what a row for each sighting would, and the last run goes with its last moment", async () => {
    const { db } = await newStore();
    for (let index = 0; index < 14; index++) await addSnapshot(db, `s${10 + index}`);
    for (const steps of fc.sample(arrivals, { seed: 1, numRuns: 8 }))
      await db.transaction().execute(async (db) => {
        let plain = [];
        for (const [index, step] of steps.entries()) {
          const rows = rowsOf(step, index);
          await insertSightings(db, rows);
          plain.push(...rows);

          const without = `s${10 + index - (step.thenDrop?.back ?? 99)}`;
          const pulls = plain
            .filter((row) => row.live && row.snapshot_id !== without)
            .sort((a, b) => b.precedence.localeCompare(a.precedence));
          const tops = await findTopPulls(db, `s${10 + index}`, without);
          expect(tops.map((row) => row.cluster_key + row.snapshot_id).sort()).toEqual(
            rows
              .flatMap(({ cluster_key }) => pulls.find((row) => row.cluster_key === cluster_key) ?? [])
              .map((row) => row.cluster_key + row.snapshot_id),
          );

          const keepGone = step.thenDrop?.keepGone;
          await dropMoments(db, without, { keepGone });
          plain = plain.filter((row) => row.snapshot_id !== without || (keepGone && row.state === null));
          expect(await viewOf(db)).toEqual(plain);
        }
        for (const id of new Set(plain.map((row) => row.snapshot_id))) await dropMoments(db, id);
        expect(await runsOf(db)).toEqual([]);
      });
  });

  test("the first release's sightings are folded into runs, which later pulls continue", async () => {
    const { databaseUrl } = await newPlace(engine);
    const db = databaseUrl ? postgresStore(databaseUrl) : sqliteStore("");
    await migrate(db, Object.keys(MIGRATIONS).slice(0, 9));
    const steady = { live: 1, lateBy: 0, states: ["x", "x", "x"] };
    const steps = [...fc.sample(arrivals, { seed: 2, numRuns: 3 }).flat(), ...Array(10).fill(steady)];
    const rows = steps.flatMap(rowsOf);
    for (let index = 0; index <= steps.length; index++) await addSnapshot(db, `s${10 + index}`);
    await db.insertInto("sightings").values(rows).execute();

    await migrate(db);
    expect(await viewOf(db)).toEqual(rows);
    const { length } = await runsOf(db);
    expect(length).toBeLessThan(rows.length - 27);
    const next = rowsOf(steady, steps.length);
    await insertSightings(db, next);
    expect(await viewOf(db)).toEqual([...rows, ...next]);
    expect(await runsOf(db)).toHaveLength(length);
    await db.destroy();
  });
});

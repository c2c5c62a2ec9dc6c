// Pulls share what did not change. Each must still read back whole, whatever becomes of the others.
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { objectsOf, planManagement, SERVED_KINDS } from "@/bench/stand-in/fleet";
import { captureOf } from "@/lib/capture/capture";
import { kindOf } from "@/lib/capture/kinds";
import { ObjectSet } from "@/lib/capture/object-set";
import { CURRENT_REVISIONS } from "@/lib/capture/revisions";
import { SCREENS } from "@/lib/cluster/check";
import { deleteSnapshot, expireSnapshot, saveReport, shareFleet } from "@/lib/history/snapshots";
import { fleetView } from "@/lib/server/analysis/fleet-view";
import { TASKS } from "@/lib/server/workers/tasks";
import { packCapture, unpackCapture } from "@/lib/store/packing";
import { packPulledCapture } from "@/lib/store/packing-pulls";
import { annotateSnapshot, createSnapshot, loadCaptures, loadReport } from "@/lib/store/snapshots";
import { backupOf, contentsOf, restore } from "../backups";
import { connect, onBothStores } from "../stores";

const files = { catalogue: [], builds: [] };
const START = Date.now() - 5 * 3_600_000;

/** The pull of that hour. A change gives the ninth hosted cluster another release, and then the tenth. */
function pullAt(hour, { hosted = 10, changes = 0 } = {}) {
  const set = new ObjectSet();
  for (const object of objectsOf({ ...planManagement(2, hosted), ticks: hour, changes }))
    set.add(kindOf(object.apiVersion, object.kind), { ...object, source: object.metadata.name });
  const capture = captureOf("mgmt-03", [
    {
      path: "mgmt-03",
      layout: "live",
      capturedAt: new Date(START + hour * 3_600_000).toISOString(),
      coverage: Object.fromEntries(SERVED_KINDS.map((kind) => [kind, "read"])),
      revisions: CURRENT_REVISIONS,
      objects: set.present(),
    },
  ]);
  const captures = [packPulledCapture(capture)];
  return { capture, captures, report: TASKS.firstReport({ captures, files, kind: "pull" }) };
}

const [first, same, changed, smaller] = [
  pullAt(0),
  pullAt(1),
  pullAt(2, { changes: 1 }),
  pullAt(3, { hosted: 9, changes: 1 }),
];

async function store(db, { captures, report }) {
  const id = await createSnapshot(db, { kind: "pull", source: "mgmt-03", captures });
  await saveReport(db, id, report);
  return id;
}

const textOf = (packed) => gunzipSync(packed).toString();

async function expectWhole(db, id, { capture, report }) {
  expect(textOf(await loadReport(db, id)) === textOf(report.body)).toBe(true);
  const [stored] = (await loadCaptures(db, id)).map(unpackCapture);
  expect(packCapture(stored)).toMatchObject({
    digest: packCapture(capture).digest,
    rootTimes: [capture.roots[0].capturedAt],
  });
}

const rows = (db, table) => db.selectFrom(table).selectAll().execute();
const SHARED = ["pieces", "drawings", "sighting_runs", "sighting_moments", "captures"];

async function expectNothingLeft(db, ids) {
  for (const id of ids) await deleteSnapshot(db, id);
  for (const table of SHARED) expect(await rows(db, table), table).toHaveLength(0);
}

async function bytesIn(db) {
  const all = await Promise.all([...SHARED, "snapshots"].map((table) => rows(db, table)));
  return all
    .flat()
    .flatMap(Object.values)
    .reduce((sum, cell) => sum + (cell?.length ?? 4), 0);
}

test("a pull's pieces are its Capture, under the digest that the whole would have", () => {
  expect(textOf(first.captures[0].body) === JSON.stringify(first.capture)).toBe(true);
  expect(first.captures[0].digest).toBe(packCapture(first.capture).digest);
});

onBothStores((newStore) => {
  test("a pull stores what changed, and what no snapshot holds any more is gone", async () => {
    const { db } = await newStore();
    const [ids, sizes] = [[], []];
    for (const pull of [first, same, changed, smaller]) {
      ids.push(await store(db, pull));
      sizes.push(await bytesIn(db));
    }
    // Its report differs in every duration, and most of these clusters have a fault.
    expect(sizes[1] - sizes[0]).toBeLessThan(sizes[0] / 50);
    expect(sizes[2] - sizes[1]).toBeLessThan(sizes[0] / 4);

    await annotateSnapshot(db, ids[1], { pinned: true });
    while (await expireSnapshot(db, new Date(Date.now() + 1000)));
    expect(await loadReport(db, ids[0])).toBeUndefined();
    await expectWhole(db, ids[1], same);
    await expectWhole(db, ids[3], smaller);

    const mentions = async (name) => {
      const bodies = [...(await rows(db, "pieces")), ...(await rows(db, "drawings"))];
      const states = (await rows(db, "sighting_runs")).map(({ state }) => state ?? "");
      return [...bodies.map(({ body }) => textOf(body)), ...states].some((text) => text.includes(name));
    };
    expect(await mentions("ocm-mgmt-03-10")).toBe(true);
    await deleteSnapshot(db, ids[1]);
    expect(await mentions("ocm-mgmt-03-10")).toBe(false);
    await expectNothingLeft(db, ids);
  });

  test("each tab draws from the store what it would from the Captures, and a frozen one stays so", async () => {
    const { db } = await newStore();
    // With no workers, reading a Capture would throw.
    const services: any = { db, configuredFiles: files, rankings: new Map() };
    async function expectTabs(scope, { captures }) {
      for (const screen of SCREENS) {
        const query = { screen, offset: 0, limit: 20 };
        const byKey = ({ items }) =>
          JSON.parse(JSON.stringify(Object.fromEntries(items.map((item) => [item.cluster.key, item]))));
        const [stored, drawn] = [
          await fleetView(services, scope, query),
          TASKS.view({ captures, files, query }),
        ];
        expect(byKey(stored)).toEqual(byKey(drawn));
        expect(new Set(stored.unknowns)).toEqual(new Set(drawn.unknowns));
      }
    }
    const ids = [await store(db, first), await shareFleet(db), await store(db, changed)];
    await deleteSnapshot(db, ids[0]);
    await expectTabs("latest", changed);
    await expectTabs(ids[1], first);
    expect(await loadCaptures(db, ids[1], ids[0])).toMatchObject([{ digest: first.captures[0].digest }]);
    await expectNothingLeft(db, ids);
  });

  test("a store and its copy that each went on pulling can be joined, and joined again", async () => {
    const [{ db: old }, { db }] = [await newStore(), await newStore()];
    const ids = [await store(old, first)];
    await restore(db, await backupOf(old));
    ids.push(await store(old, changed), await store(db, same));
    const sightings = async (db, id) =>
      (await rows(db, "sightings")).filter((row) => row.snapshot_id === id).map((row) => JSON.stringify(row));
    const before = [await sightings(db, ids[0]), await sightings(old, ids[1]), await sightings(db, ids[2])];

    const backup = await backupOf(old);
    await restore(db, backup);
    for (const [index, pull] of [first, changed, same].entries()) {
      await expectWhole(db, ids[index], pull);
      expect((await sightings(db, ids[index])).sort()).toEqual(before[index].sort());
    }
    const joined = await contentsOf(db);
    await restore(db, backup);
    expect(await contentsOf(db)).toEqual(joined);
    await deleteSnapshot(db, ids[0]);
    await deleteSnapshot(db, ids[2]);
    await expectWhole(db, ids[1], changed);
    await expectNothingLeft(db, ids);
  });
});

onBothStores((newStore, engine) => {
  // SQLite has one replica.
  test.runIf(engine === "PostgreSQL")("one replica deletes pieces while another stores them", async () => {
    const one = await newStore();
    const other = await connect(one);
    let id = await store(one.db, first);
    for (const pull of [changed, same, smaller]) {
      [id] = await Promise.all([store(other.db, pull), deleteSnapshot(one.db, id)]);
      await expectWhole(one.db, id, pull);
    }
    await expectNothingLeft(one.db, [id]);
  });
});

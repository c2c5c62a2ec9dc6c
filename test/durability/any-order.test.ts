// Two stores take random pulls, uploads, deletions, decisions and each other's backups.
import { gunzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { mergeClusters, removeSource, restoreSource } from "@/lib/history/decisions";
import { rankClusters } from "@/lib/history/screen-ranks";
import { deleteSnapshot, expireSnapshot, saveReport, shareFleet } from "@/lib/history/snapshots";
import { summariseClusters } from "@/lib/history/summaries";
import { loadLastVersions } from "@/lib/store/fleet/cluster-versions";
import { packCapture, packReport, unpackCapture } from "@/lib/store/packing";
import { cutReport, packPulledCapture } from "@/lib/store/packing-pulls";
import { annotateSnapshot, createSnapshot, loadCaptures, loadReport } from "@/lib/store/snapshots";
import { backupOf, restore } from "../backups";
import { cluster, day, hosted, management, reportOf, SKEW } from "../fleet-builders";
import { onBothStores } from "../stores";

const often = (times, action) => Array(times).fill(action);
const HEALTH = {
  well: {},
  ill: { fails: { [SKEW]: "critical" } },
  unread: { controlPlaneCoverage: { Pod: "unreadable" }, unknown: [SKEW] },
};
const health = fc.constantFrom("well", "ill", "ill", "unread", "absent");
const steps = fc.array(
  fc.record({
    action: fc.constantFrom(
      ...often(7, "pull"),
      ...often(3, "delete"),
      ...often(2, "expire"),
      ...often(2, "import"),
      ...["upload", "addFiles", "pin", "freeze", "retire", "restore", "merge", "backUp", "backUp"],
    ),
    side: fc.nat(1),
    pick: fc.nat(99),
    clusters: fc.tuple(health, health),
  }),
  { minLength: 40, maxLength: 40 },
);

// Text from a cluster that looks like what a stored report leaves blank, or is cut at.
const AWKWARD = '5 minutes \0 "capturedAt":"x" {"id":1} "minutes":3 \ud800 $&';

function dataOf({ action, pick, clusters }, on) {
  const guests = clusters.flatMap((state, index) =>
    state === "absent" ? [] : hosted(`h${index}`, "m", HEALTH[state]),
  );
  const pasted = cluster(`p${pick % 2}`, { clusterId: null, ...HEALTH.ill });
  const all = action === "upload" && pick % 3 ? [pasted] : [management("m"), ...guests];
  const report = reportOf(day(on), all, [{ message: `${on} days ${AWKWARD}` }]);
  const Node = all.map(({ name, fails }) => ({ metadata: { name }, fails, message: AWKWARD }));
  const capture: any = { roots: [{ capturedAt: day(on), revisions: {}, objects: { Node } }] };
  return { report, capture };
}

const rows = (db, table) => db.selectFrom(table).selectAll().execute();
const textOf = (packed) => gunzipSync(packed).toString();
const keptIn = async (db) =>
  db.selectFrom("snapshots").selectAll().where("status", "!=", "deleted").orderBy("id").execute();

class World {
  /** By id, as first stored. A frozen fleet has nothing of its own. */
  first = new Map();
  backups = [];
  on = 0;

  async arrive(db, step, base?) {
    const { report, capture } = dataOf(step, ++this.on);
    const isPull = step.action === "pull";
    const earlier = base ? await loadCaptures(db, base) : [];
    const captures = [...earlier, (isPull ? packPulledCapture : packCapture)(capture)];
    const id = await createSnapshot(db, { kind: isPull ? "pull" : "upload", source: "m", captures });
    const drawn = (key) => ({ versions: { item: report.findings.filter((each) => each.cluster === key) } });
    await saveReport(db, id, {
      ...packReport(report),
      cut: isPull ? cutReport(report) : undefined,
      clusters: summariseClusters(report),
      ranking: rankClusters(report, drawn as any),
    });
    const captured = [...(this.first.get(base)?.captures ?? []), capture];
    this.first.set(id, { report: JSON.stringify(report), captures: captured });
  }

  async take(db, step) {
    const kept = new Set((await keptIn(db)).map(({ id }) => id));
    const known = [...this.first.keys()].filter((id) => kept.has(id));
    const id = known[step.pick % known.length];
    const actions = {
      pull: () => this.arrive(db, step),
      upload: () => this.arrive(db, step),
      addFiles: () => this.first.get(id)?.report && this.arrive(db, step, id),
      delete: () => id && deleteSnapshot(db, id),
      pin: () => id && annotateSnapshot(db, id, { pinned: true }),
      async expire() {
        while (await expireSnapshot(db, new Date(Date.now() + 1000)));
      },
      freeze: async () => this.first.set(await shareFleet(db), {}),
      retire: () => removeSource(db, "m", "sre"),
      restore: () => restoreSource(db, "m"),
      merge: () => mergeClusters(db, [`id-p${step.pick % 2}`, "id-h0"], "sre"),
      backUp: async () => this.backups.push(await backupOf(db)),
      import: () => this.backups.length && restore(db, this.backups[step.pick % this.backups.length]),
    };
    await actions[step.action]();
  }

  async expectWhole(db) {
    const kept = await keptIn(db);
    const clusters = await rows(db, "fleet_clusters");
    for (const { id, kind } of kept) {
      if (kind !== "shared") expect(textOf(await loadReport(db, id))).toBe(this.first.get(id).report);
      const parts = clusters.filter(({ scope }) => scope === id).map((row) => row.snapshot_id);
      for (const part of kind === "shared" ? new Set(parts) : [""])
        expect((await loadCaptures(db, id, part)).map(unpackCapture)).toEqual(
          this.first.get(part || id).captures,
        );
    }
    const ids = kept.map(({ id }) => id);
    const isLive = ({ scope }) => scope === "latest" || scope === "former";
    for (const row of clusters.filter((each) => isLive(each) && each.departure !== "left"))
      expect(ids, "a cluster's snapshot").toContain(row.snapshot_id);
    for (const row of (await rows(db, "fleet_findings")).filter(isLive))
      if (row.last_seen_in) expect(ids, "an unchecked finding's proof").toContain(row.last_seen_in);
    const named = (await rows(db, "screen_ranks")).map(({ drawing }) => drawing);
    expect(new Set((await rows(db, "drawings")).map(({ digest }) => digest))).toEqual(new Set(named));
  }
}

// A deleted snapshot keeps its id, and the record of changes outlives the pulls that expired.
const LASTING = ["snapshots", "fleet_lock", "cluster_versions", "past_findings"];

async function tablesInUse(db) {
  const tables = (await db.introspection.getTables()).map(({ name }) => name);
  const used = [];
  for (const table of tables) if ((await rows(db, table)).length > 0) used.push(table);
  return used.filter((table) => !LASTING.includes(table));
}

onBothStores((newStore) => {
  test.each(fc.sample(steps, { seed: 1, numRuns: 2 }).map((each, index) => [index, each]))(
    "each snapshot reads as first stored, and nothing outlasts them all (run %i)",
    async (_, run) => {
      const [world, stores] = [new World(), [(await newStore()).db, (await newStore()).db]];
      for (const step of run) {
        await world.take(stores[step.side], step);
        if (["delete", "expire", "import"].includes(step.action)) await world.expectWhole(stores[step.side]);
      }
      for (const db of stores) {
        await world.expectWhole(db);
        const kept = new Set((await keptIn(db)).map(({ id }) => id));
        for (const id of world.first.keys()) if (kept.has(id)) await deleteSnapshot(db, id);
        expect(await tablesInUse(db)).toEqual([]);
        const last = await loadLastVersions(db, ["id-m", "id-h0", "id-h1", "id-p0", "id-p1"]);
        expect([...last.values()].filter(({ presence }) => presence === "present")).toEqual([]);
      }
    },
  );
});

import { expect, test } from "vitest";
import { deleteSnapshot, saveReport } from "@/lib/history/snapshots";
import { connect, onBothStores } from "@/test/stores";
import * as store from "./snapshots";

// Every byte value, so that a database which treats a body as text is found out.
const BYTES = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));

const capture = (digest, rootTimes = ["2026-01-01T00:00:00Z"]) => ({ digest, body: BYTES, rootTimes });
const report = (verdict) => ({ body: BYTES, capturedAt: "2026-01-01T00:00:00Z", summary: { verdict } });
const create = (db, digests, more = {}) =>
  store.createSnapshot(db, {
    kind: "upload",
    source: "a",
    captures: digests.map((d) => capture(d)),
    ...more,
  });
const digestsIn = async (db) =>
  (await db.selectFrom("captures").select("digest").orderBy("digest").execute()).map((row) => row.digest);

onBothStores((newStore) => {
  test("a snapshot gives back its Captures in order, each with its own times", async () => {
    const { db } = await newStore();
    const captures = [capture("b"), capture("a", [null]), capture("b", ["2026-02-02T00:00:00Z"])];
    const id = await create(db, [], { captures, title: "it's 障害; drop table snapshots" });
    expect(await store.loadCaptures(db, id)).toEqual(captures);
    expect(await digestsIn(db)).toEqual(["a", "b"]);
    expect(await store.findSnapshot(db, id)).toMatchObject({
      status: "processing",
      title: "it's 障害; drop table snapshots",
      pinned: false,
      summary: null,
    });
    expect(await store.findSnapshot(db, "other")).toBeUndefined();
  });

  test("the list is filtered by text, and by the data that a snapshot holds", async () => {
    const { db } = await newStore();
    const titled = await create(db, ["a"], { title: "INC-7 100%", note: "etcd was slow!" });
    const named = await create(db, ["b", "a"], { source: "dump_1.tar" });
    const other = await create(db, ["c"]);
    const summary = { verdict: "2 critical", name: "Payments", analysedWith: { builds: "v9" } };
    await store.markReady(db, named, { ...report(""), summary });
    const found = async (filter) =>
      (await store.listSnapshots(db, { kinds: ["upload"], offset: 0, limit: 9, ...filter })).items.map(
        ({ id }) => id,
      );
    for (const q of ["inc-7", "%", "ETCD", "slow!"]) expect(await found({ q })).toEqual([titled]);
    for (const q of ["payments", "_"]) expect(await found({ q })).toEqual([named]);
    for (const q of ["critical", "name", "builds", "v9"]) expect(await found({ q })).toEqual([]);
    expect(await found({ sharesDataWith: titled })).toEqual([named]);
    expect(await found({ sharesDataWith: other })).toEqual([]);
  });

  test("an edit is saved only over the value that its author saw", async () => {
    const { db } = await newStore();
    const id = await create(db, ["a"]);
    const save = (note, seen) => store.annotateSnapshot(db, id, { note }, { note: seen });
    expect([await save("first", null), await save("second", null), await save("third", "first")]).toEqual([
      true,
      false,
      true,
    ]);
    expect(await store.findSnapshot(db, id)).toMatchObject({ note: "third" });
  });

  test("a snapshot that cannot be stored whole leaves nothing", async () => {
    const { db } = await newStore();
    await expect(create(db, ["a", null])).rejects.toThrow(/null/i);
    expect(await digestsIn(db)).toEqual([]);
    expect(await store.unfinishedSnapshots(db, new Date())).toEqual([]);
  });

  test("the first report stands", async () => {
    const { db } = await newStore();
    const id = await create(db, ["a"]);
    expect(await store.loadReport(db, id)).toBeUndefined();
    const saved = await Promise.all(["one", "two"].map((each) => saveReport(db, id, report(each))));
    await store.saveFailure(db, id, "too late");
    expect(saved.toSorted()).toEqual([false, true]);
    expect(await store.loadReport(db, id)).toEqual(BYTES);
    expect(await store.findSnapshot(db, id)).toMatchObject({
      status: "ready",
      error: null,
      summary: { verdict: saved[0] ? "one" : "two" },
    });
  });

  test("only snapshots that are old enough and still processing are unfinished", async () => {
    const { db } = await newStore();
    const [waiting, failed] = [await create(db, ["a"]), await create(db, ["a"])];
    await store.saveFailure(db, failed, "no memory");
    expect(await store.unfinishedSnapshots(db, new Date())).toEqual([waiting]);
    expect(await store.unfinishedSnapshots(db, new Date(0))).toEqual([]);
    expect(await store.findSnapshot(db, failed)).toMatchObject({ status: "failed", error: "no memory" });
  });

  test("a list is newest first, paged, and leaves out other kinds and the deleted", async () => {
    const { db } = await newStore();
    const ids = [];
    for (const [day, kind] of ["upload", "demo", "pull", "upload", "upload"].entries()) {
      ids.push(await create(db, ["a"], { kind }));
      const created_at = `2026-01-0${day + 1}T00:00:00.000Z`;
      await db.updateTable("snapshots").set({ created_at }).where("id", "=", ids[day]).execute();
    }
    await deleteSnapshot(db, ids[3]);
    const { total, items } = await store.listSnapshots(db, {
      kinds: ["upload", "demo"],
      offset: 1,
      limit: 5,
    });
    expect([total, items.map(({ id }) => id)]).toEqual([3, [ids[1], ids[0]]]);
  });

  test("snapshots of one millisecond are each on one page", async () => {
    const { db } = await newStore();
    const ids = [];
    while (ids.length < 12) ids.push(await create(db, ["a"]));
    await db.updateTable("snapshots").set({ created_at: "2026-01-01T00:00:00.000Z" }).execute();
    const listed = [];
    for (let offset = 0; offset < ids.length; offset += 2)
      listed.push(...(await store.listSnapshots(db, { kinds: ["upload"], offset, limit: 2 })).items);
    expect(listed.map(({ id }) => id)).toEqual(ids.toSorted());
  });

  test("an annotation changes only what it names", async () => {
    const { db } = await newStore();
    const id = await create(db, ["a"], { title: "Title", note: "Note" });
    await store.annotateSnapshot(db, id, { pinned: true });
    await store.annotateSnapshot(db, id, { note: null });
    await store.annotateSnapshot(db, id, {});
    expect(await store.findSnapshot(db, id)).toMatchObject({ title: "Title", note: null, pinned: true });
  });

  test("deleting empties the snapshot for good, and keeps Captures that another one names", async () => {
    const { db } = await newStore();
    const id = await create(db, ["own", "shared"], { title: "Customer" });
    await create(db, ["shared"]);
    await deleteSnapshot(db, id);
    await store.annotateSnapshot(db, id, { title: "Customer" });
    expect(await saveReport(db, id, report("late"))).toBe(false);
    expect(await store.findSnapshot(db, id)).toMatchObject({ status: "deleted", source: "", title: null });
    expect(await digestsIn(db)).toEqual(["shared"]);
  });

  test("a Capture outlasts the deletion of one snapshot while another comes to name it", async () => {
    const { db } = await newStore();
    let id = await create(db, ["a", "b"]);
    for (let round = 0; round < 30; round++) {
      const digests = round % 2 ? ["a", "b"] : ["b", "a"];
      [id] = await Promise.all([create(db, digests), deleteSnapshot(db, id)]);
      expect(await store.loadCaptures(db, id)).toEqual(digests.map((digest) => capture(digest)));
    }
  });

  test("snapshots that name the same Captures in opposite orders are made and deleted at once", async () => {
    const { db } = await newStore();
    const digests = [..."abcdef"];
    for (let round = 0; round < 10; round++) {
      const ids = await Promise.all([create(db, digests), create(db, digests.toReversed())]);
      await Promise.all(ids.map((id) => deleteSnapshot(db, id)));
      expect(await digestsIn(db)).toEqual([]);
    }
  });

  test("another replica reads what this one wrote", async () => {
    const first = await newStore();
    const second = await connect(first);
    expect(await store.loadCaptures(second.db, await create(first.db, ["a"]))).toEqual([capture("a")]);
  });
});

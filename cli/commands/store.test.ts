import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createSnapshot, findSnapshot } from "@/lib/store/snapshots";
import { skewscope } from "@/test/server";
import { connect, newPlace, onBothStores } from "@/test/stores";

const run = ({ dataDir, env }, args, input = undefined) =>
  skewscope(["store", ...args, "--data-dir", dataDir], { env, input });

onBothStores((newStore) => {
  test("a backup is private, never overwritten, and imported whole or not at all", async () => {
    const [from, to] = [await newStore(), await newStore()];
    const id = await createSnapshot(from.db, { kind: "upload", source: "a", captures: [] });
    const file = join(from.dataDir, "backup.jsonl.gz");

    const { status, stderr } = run(from, ["export", file]);
    expect([status, stderr]).toEqual([0, expect.stringMatching(/^Exported 1 snapshot from/)]);
    expect(statSync(file).mode & 0o777).toBe(0o600);
    const again = run(from, ["export", file]);
    expect([again.status, again.stderr]).toEqual([2, expect.stringContaining("exists already")]);

    const cut = run(to, ["import", "-"], readFileSync(file).subarray(0, -4));
    expect([cut.status, cut.stderr]).toEqual([
      2,
      "error: Cannot import standard input: it is cut short or damaged.\n",
    ]);
    expect(await findSnapshot(to.db, id)).toBeUndefined();

    expect(run(to, ["import", file]).stdout).toMatch(/^Imported 1 snapshot into/);
    expect(await findSnapshot(to.db, id)).toEqual(await findSnapshot(from.db, id));
  });
});

test("a mistyped folder gives no empty backup", async () => {
  const place = await newPlace("SQLite");
  const { status, stderr } = run(place, ["export", join(place.dataDir, "backup")]);
  expect([status, stderr]).toEqual([2, expect.stringContaining("does not exist")]);
  expect(readdirSync(place.dataDir)).toEqual([]);
});

test("an export that fails leaves no file", async () => {
  const store = await connect(await newPlace("SQLite"));
  await store.db.schema.dropTable("snapshot_captures").execute();
  const { dataDir: folder } = await newPlace("SQLite");
  expect(run(store, ["export", join(folder, "backup")]).status).toBe(2);
  expect(readdirSync(folder)).toEqual([]);
});

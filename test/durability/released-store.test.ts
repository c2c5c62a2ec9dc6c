// Each release leaves a store in fixtures/. If this fails after a release, mend the code and not the fixture.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { clusterVersion } from "../builders";
import { skewscope, startServer } from "../server";
import { newPlace, onBothStores } from "../stores";
import { readLists, readPermalink, RELEASED_STORES } from "./released-store";

onBothStores((_, engine) => {
  test.each(readdirSync(RELEASED_STORES))(
    "the store of %s keeps its permalinks, reports and screens",
    async (release) => {
      const file = (name) => join(RELEASED_STORES, release, name);
      const place = await newPlace(engine);
      if (engine === "SQLite") {
        writeFileSync(join(place.dataDir, "skewscope.db"), gunzipSync(readFileSync(file("skewscope.db.gz"))));
      } else {
        const { status, stderr } = skewscope(["store", "import", file("backup.jsonl.gz")], place);
        expect(status, stderr).toBe(0);
      }
      const server = await startServer(place);
      onTestFinished(() => server.stop());

      const { permalinks, lists } = JSON.parse(readFileSync(file("expected.json"), "utf8"));
      for (const { screens = {}, ...permalink } of permalinks) {
        const { screens: drawn, ...read } = await readPermalink(server, permalink.id);
        expect(read).toEqual(permalink);
        // A later release may have more to show.
        for (const screen of Object.keys(screens))
          expect(drawn[screen]).toEqual(expect.arrayContaining(screens[screen]));
      }
      expect(await readLists(server)).toEqual(lists);
      expect((await server.upload([clusterVersion("4.18.4", "small")])).report.clusters).toHaveLength(1);
    },
  );
});

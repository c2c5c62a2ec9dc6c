import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { onBothStores } from "../stores";
import { eventually, expireLeases, startTraffic } from "./traffic";

// For a longer run: KILL_SEED=7 KILL_ROUNDS=40 npx vitest run test/durability/kill
const seed = Number(process.env.KILL_SEED ?? 1);
const rounds = Number(process.env.KILL_ROUNDS ?? 3);
const moments = fc.sample(fc.noBias(fc.integer({ min: 0, max: 700 })), { seed, numRuns: rounds });

onBothStores((newStore) => {
  test(
    "kill -9 during uploads and pulls loses nothing that was acknowledged",
    { timeout: rounds * 60_000 },
    async () => {
      const store = await newStore();
      const traffic = await startTraffic(store);

      for (const [round, moment] of moments.entries()) {
        const server = await traffic.serve();
        if (round === 0) await eventually(() => expect(traffic.pullsOf(server)).not.toEqual([]));
        const acknowledged = traffic.uploads.size;
        const rest = traffic.keepBusy(server);
        await eventually(() => expect(traffic.uploads.size).toBeGreaterThan(acknowledged));

        // Every other kill is timed by a cluster's requests, so that it is sure to fall inside a pull.
        let requests = moment % 20;
        await (round % 2 === 0
          ? sleep(moment)
          : new Promise((resolve) => (traffic.api.intercept = () => requests-- === 0 && !resolve(null))));
        await server.stop("SIGKILL");
        await rest();
        await expireLeases(store.db);
      }

      const server = await traffic.serve();
      await traffic.pull(server);
      await eventually(() =>
        expect(new Set(traffic.pullsOf(server).map(({ source }) => source)).size).toBe(2),
      );
      await traffic.expectNothingLost(server, store.db);
    },
  );
});

import { expect, test } from "vitest";
import { connect, hasPostgres, newPlace, onBothStores, postgres } from "../stores";
import { eventually, expireLeases, startTraffic } from "./traffic";

onBothStores((_, engine) => {
  test("two servers start at once on no store, pull each cluster once, and serve each other's links", async () => {
    const place = await newPlace(engine);
    const traffic = await startTraffic(place);
    const servers = await Promise.all([traffic.serve(), traffic.serve()]);
    expect(await Promise.all(servers.map(traffic.upload))).toEqual([201, 201]);
    await eventually(() => expect(servers.flatMap(traffic.pullsOf)).toHaveLength(2));

    const { db } = await connect(place);
    for (const server of servers) await traffic.expectNothingLost(server, db);
    expect(await Promise.all(servers.map((server) => server.stop("SIGTERM")))).toEqual([0, 0]);
    expect(traffic.api.requests.filter((url) => url.endsWith("/apis"))).toHaveLength(2);
  });
});

test.runIf(hasPostgres)(
  "a server outlasts a crash and a restart of its database, and loses nothing",
  async () => {
    const store = await connect(await newPlace("PostgreSQL"));
    const database = await postgres();
    const traffic = await startTraffic(store);
    const server = await traffic.serve();
    const statusOf = async (path) => (await server.request(path)).status;
    await eventually(() => expect(traffic.pullsOf(server)).toHaveLength(2));

    for (const how of ["crash", "clean"] as const) {
      const rest = traffic.keepBusy(server);
      // In the middle of a pull.
      await new Promise((resolve) => (traffic.api.intercept = resolve));
      await database.stop(how);
      expect([await statusOf("/healthz"), await statusOf("/readyz")]).toEqual([200, 503]);
      expect(await traffic.upload(server)).toBeGreaterThanOrEqual(500);
      await rest();

      await database.start();
      const pulls = traffic.pullsOf(server).length;
      expect([await statusOf("/readyz"), await traffic.upload(server)]).toEqual([200, 201]);
      await expireLeases(store.db);
      await traffic.pull(server);
      await eventually(() => expect(traffic.pullsOf(server).length).toBeGreaterThan(pulls));
    }
    await traffic.expectNothingLost(server, store.db);
    expect(server.log()).not.toContain(database.password);
  },
);

import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { onBothStores } from "@/test/stores";
import { listSources, loadGuestCapture, pullNoLaterThan, registerSources } from "./sources";
import { claimSource, dueSources, recordFailure, recordSuccess, renewLease } from "./sources-leases";

let db;
const inSeconds = (seconds) => new Date(Date.now() + seconds * 1000);
const claim = () => claimSource(db, "a", { until: inSeconds(30), nextPullAt: inSeconds(900) });
const state = async () => (await listSources(db))[0];
const BYTES = Buffer.from([0, 255]);
const failure = { code: "unreachable", message: "gone", at: "2025-03-01T12:00:00.000Z" };
const success = { capturedAt: failure.at, clusterId: "id", hostedClusterIds: [] };
const succeed = (lease) =>
  recordSuccess(db, lease, { success, freshUntil: inSeconds(2000), snapshotId: null, guestCapture: BYTES });

onBothStores((newStore) => {
  beforeEach(async () => {
    ({ db } = await newStore());
    vi.useFakeTimers({ toFake: ["Date"] });
    await registerSources(db, [{ name: "a", server: "https://a.invalid" }], inSeconds(90));
  });

  afterEach(() => void vi.useRealTimers());

  test("of replicas that claim a pull at once, one gets it", async () => {
    const leases = (await Promise.all([claim(), claim(), claim()])).filter(Boolean);
    expect(leases).toHaveLength(1);
    await succeed(leases[0]);
    expect((await loadGuestCapture(db, "a")).body).toEqual(BYTES);
    expect(await claim()).toBeUndefined();
    vi.setSystemTime(inSeconds(900));
    expect(await dueSources(db)).toEqual(["a"]);
  });

  test("a silent replica's pull is taken over, and what it says afterwards is ignored", async () => {
    const first = await claim();
    vi.setSystemTime(inSeconds(20));
    await renewLease(db, first, inSeconds(30), { phase: "waiting" });
    vi.setSystemTime(inSeconds(20));
    expect(await claim()).toBeUndefined();
    expect((await state()).progress).toEqual({ phase: "waiting" });

    vi.setSystemTime(inSeconds(11));
    expect((await state()).progress).toBeNull();
    const second = await claim();
    expect(await renewLease(db, first, inSeconds(30), { phase: "analysing" })).toBe(false);
    expect(await recordFailure(db, first, failure)).toBe(false);
    expect(await succeed(second)).toBe(true);
    expect(await state()).toMatchObject({ error: null, stale: false });
  });

  test("a pull that is asked for during another follows it", async () => {
    const lease = await claim();
    await pullNoLaterThan(db, ["a"], new Date());
    expect(await dueSources(db)).toEqual([]);
    await succeed(lease);
    expect(await dueSources(db)).toEqual(["a"]);
  });

  test("a source is stale after a failure, and when nobody pulls it any more", async () => {
    await succeed(await claim());
    await pullNoLaterThan(db, ["a"], new Date());
    await recordFailure(db, await claim(), failure);
    expect(await state()).toMatchObject({ stale: true, failures: 1, error: failure, lastSuccess: success });

    await pullNoLaterThan(db, ["a"], new Date());
    await succeed(await claim());
    expect(await state()).toMatchObject({ stale: false, failures: 0, configured: true });
    vi.setSystemTime(inSeconds(2001));
    expect(await state()).toMatchObject({ stale: true, configured: false });
  });
});

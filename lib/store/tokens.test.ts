import { afterEach, expect, test, vi } from "vitest";
import { connect, onBothStores } from "@/test/stores";
import { addAuditEvent, listAuditEvents } from "./audit";
import { createSession, deleteSession, findSession } from "./sessions";
import { createToken, listTokens, presentToken, revokeToken } from "./tokens";

const HOUR = 3_600_000;
const later = (milliseconds) => vi.setSystemTime(Date.now() + milliseconds);
afterEach(() => void vi.useRealTimers());

onBothStores((newStore) => {
  test("a token works on every replica until it expires or is revoked", async () => {
    const store = await newStore();
    const [{ db }, replica] = [store, (await connect(store)).db];
    const make = (more) => createToken(db, { name: "ci", role: "editor", createdBy: "editor", ...more });
    const [brief, lasting] = [await make({ days: 1 }), await make({})];
    const states = () =>
      Promise.all([brief, lasting].map(async ({ secret }) => (await presentToken(replica, secret)).state));
    expect(await states()).toEqual(["active", "active"]);
    later(25 * HOUR);
    expect(await states()).toEqual(["expired", "active"]);
    expect([await revokeToken(db, lasting.id), await revokeToken(db, "other")]).toEqual([true, false]);
    expect(await states()).toEqual(["expired", "revoked"]);
    expect(await listTokens(db)).toHaveLength(2);
  });

  test("a session ends at its time or at sign-out, and expired ones are cleared away", async () => {
    const { db } = await newStore();
    const session = { name: "reader", editorClaim: null };
    const start = (hours) => createSession(db, session, new Date(Date.now() + hours * HOUR));
    const [brief, lasting] = [await start(1), await start(9)];
    expect(await findSession(db, brief)).toEqual(session);
    later(2 * HOUR);
    expect([await findSession(db, brief), await findSession(db, lasting)]).toEqual([undefined, session]);
    await deleteSession(db, lasting);
    expect(await findSession(db, lasting)).toBeUndefined();
    await start(1);
    expect(await db.selectFrom("sessions").selectAll().execute()).toHaveLength(1);
  });

  test("nothing in the store opens a session or passes for a token", async () => {
    const { db } = await newStore();
    await createToken(db, { name: "ci", role: "editor", createdBy: "editor" });
    await createSession(db, { name: "editor", editorClaim: "groups=sre" }, new Date(Date.now() + HOUR));
    const rows = await Promise.all(
      ["tokens", "sessions"].map((table) => db.selectFrom(table).selectAll().executeTakeFirst()),
    );
    for (const value of rows.flatMap(Object.values).map(String)) {
      expect(await findSession(db, value)).toBeUndefined();
      expect(
        (await presentToken(db, value)) ?? (await presentToken(db, `skewscope_${value}`)),
      ).toBeUndefined();
    }
  });

  test("audit events are paged, the newest first", async () => {
    const { db } = await newStore();
    for (const action of ["upload", "share", "delete"]) {
      await addAuditEvent(db, { who: "editor", via: "oidc", action, route: "", target: null });
      later(1000);
    }
    expect(await listAuditEvents(db, { offset: 1, limit: 5 })).toMatchObject({
      total: 3,
      items: [{ action: "share" }, { action: "upload" }],
    });
  });
});

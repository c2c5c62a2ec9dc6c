import { expect, test } from "vitest";
import { onBothStores } from "@/test/stores";
import { deleteSource, listSources, registerSources, reschedulePull } from "./sources";
import { claimSource } from "./sources-leases";

const inYear = (year) => new Date(Date.UTC(year, 0));

onBothStores((newStore) => {
  test("rescheduling leaves a due pull alone, and deleting leaves the other sources", async () => {
    const { db } = await newStore();
    const sources = ["due", "gone", "later"].map((name) => ({ name, server: "https://a.invalid" }));
    await registerSources(db, sources, inYear(2900));
    await claimSource(db, "later", { until: inYear(2900), nextPullAt: inYear(2900) });
    const [due] = await listSources(db);

    for (const name of ["due", "later"]) await reschedulePull(db, name, inYear(2950));
    await deleteSource(db, "gone");
    expect(await listSources(db)).toMatchObject([
      { name: "due", nextPullAt: due.nextPullAt },
      { name: "later", nextPullAt: inYear(2950).toISOString() },
    ]);
  });
});

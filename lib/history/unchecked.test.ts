import { expect, test } from "vitest";
import { pulledClusters } from "@/lib/store/announcements";
import { partWithFinding } from "@/lib/store/fleet/clusters";
import { changeFleet } from "@/lib/store/fleet/lock";
import { deleteSource, registerSources } from "@/lib/store/sources";
import { arrive, cluster, day, HASH, hosted, management, reportOf, SKEW } from "@/test/fleet-builders";
import { onBothStores } from "@/test/stores";
import { findingsToAnnounce } from "./announcements";
import { findCluster } from "./clusters";
import { restateFleet } from "./latest";
import { deleteSnapshot, expireSnapshot, shareFleet } from "./snapshots";
import { summariseClusters } from "./summaries";

const pull = (db, on, ...clusters) => arrive(db, "pull", reportOf(day(on), clusters));
const shown = (db, scope = "latest") => findCluster(db, scope, "id-a");
const ended = (db) => db.selectFrom("past_findings").select("until").where("scope", "=", "latest").execute();
const lacking = (kind, more = {}) =>
  cluster("a", { coverage: { [kind]: "unreadable" }, unknown: [SKEW], ...more });
const critical = { fails: { [SKEW]: "critical" } };
const pools = [{ kind: "MachineConfigPool", name: "worker" }];

onBothStores((newStore) => {
  test("a finding stays open and unchecked, with its proof, while a kind fails", async () => {
    const { db } = await newStore();
    const seen = await pull(db, 1, cluster("a", critical));
    const partial = lacking("Node", { fails: { [HASH]: "info" } });
    const first = await pull(db, 2, partial);
    const last = await pull(db, 3, partial);
    const carried = {
      urgency: "critical",
      since: day(1),
      findings: [{ check: SKEW, unchecked: true, lastSeenIn: seen, since: day(1) }, { check: HASH }],
    };
    expect(await shown(db)).toMatchObject(carried);
    expect(await shown(db, await shareFleet(db))).toMatchObject(carried);
    expect(await partWithFinding(db, "latest", `${SKEW}@id-a`)).toBe(seen);
    const later = new Date(Date.now() + 1000);
    expect([await expireSnapshot(db, later), await expireSnapshot(db, later)]).toEqual([first, undefined]);
    await changeFleet(db, (each) => restateFleet(each, last, summariseClusters(reportOf(day(3), [partial]))));
    await arrive(db, "upload", reportOf(day(0), [cluster("a")]));
    expect(await shown(db)).toMatchObject(carried);
    expect(await ended(db)).toEqual([]);

    const back = await pull(db, 4, cluster("a", critical));
    expect((await shown(db)).findings).toEqual([expect.not.objectContaining({ unchecked: true })]);
    expect((await shown(db)).since).toBe(day(1));
    await deleteSnapshot(db, back);
    expect(await shown(db)).toMatchObject(carried);
    await deleteSnapshot(db, seen);
    expect(await shown(db)).toMatchObject({ urgency: "info", findings: [{ check: HASH }] });
  });

  test("it ends once a pull can tell", async () => {
    const { db } = await newStore();
    const endings = [
      cluster("a", { pools }),
      // The pool was deleted.
      cluster("a"),
      lacking("Node"),
      // What still fails did not hide it before, or is not what its check reads.
      lacking("Pod", { pools }),
      lacking("Machine", { pools, unknown: [] }),
    ];
    let on = 0;
    for (const ending of endings) {
      await pull(db, ++on, lacking("Pod", { ...critical, unknown: [], pools, subjects: pools }));
      await pull(db, ++on, lacking("MachineConfigPool"));
      expect((await shown(db)).findings).toMatchObject([{ unchecked: true }]);
      await pull(db, ++on, ending);
      expect((await shown(db)).findings).toEqual([]);
      expect(await ended(db)).toContainEqual({ until: day(on) });
      await pull(db, ++on, cluster("a", { pools }));
    }
  });

  test("it is not made milder by the loss of its proof, and an upload's is not carried", async () => {
    const { db } = await newStore();
    await arrive(db, "upload", reportOf(day(1), [cluster("a", critical)]));
    await pull(db, 2, lacking("Node"));
    expect(await shown(db)).toMatchObject({ urgency: "unchecked" });
    await pull(db, 3, cluster("a", critical));
    await pull(db, 4, lacking("Node", { fails: { [SKEW]: "warning" } }));
    expect((await shown(db)).findings).toMatchObject([{ severity: "critical", unchecked: true }]);
  });

  test("a fault that went by another id while a kind failed is no news, nor fixed when the kind returns", async () => {
    const { db } = await newStore();
    const outcomes = () => db.selectFrom("past_findings").select("outcome").where("finding_id", "=", "other");
    await pull(db, 1, cluster("a", critical));
    const partial = reportOf(day(2), [lacking("Node", critical)]);
    partial.findings[0].id = "other";
    const id = await arrive(db, "pull", partial);
    expect(await findingsToAnnounce(db, await pulledClusters(db, id))).toEqual([]);
    await pull(db, 3, cluster("a", critical));
    expect(await outcomes().execute()).toEqual([{ outcome: "not-collected" }]);
    await pull(db, 4, cluster("a"));
    expect(await outcomes().execute()).toEqual([{ outcome: "fixed" }]);
    const news = await pull(db, 5, lacking("Node", critical));
    expect(await findingsToAnnounce(db, await pulledClusters(db, news))).toHaveLength(1);
  });

  test("a guest's findings outlast its silence, but not its source", async () => {
    const { db } = await newStore();
    await registerSources(db, [{ name: "guest", server: "https://a.example" }], new Date());
    const last_success = JSON.stringify({ clusterId: "id-a", hostedClusterIds: [] });
    await db.updateTable("sources").set({ last_success }).execute();
    await pull(db, 1, management("m"), hosted("a", "m", { ...critical, coverage: { Node: "read" } }));
    await pull(db, 2, management("m"), hosted("a", "m", { unknown: [SKEW] }));
    expect((await shown(db)).findings).toMatchObject([{ unchecked: true }]);
    await deleteSource(db, "guest");
    await pull(db, 3, management("m"), hosted("a", "m", { unknown: [SKEW] }));
    expect(await shown(db)).toMatchObject({ urgency: "unchecked", findings: [] });
  });
});

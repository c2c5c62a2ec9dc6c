import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { compareVersions } from "@/lib/release/version";
import { clustersOnScreen } from "@/lib/store/fleet/screen-ranks";
import { versionOrder } from "@/lib/store/fleet/version-order";
import { registerSources } from "@/lib/store/sources";
import { arrive, cluster, day, HASH, hosted, management, reportOf, SKEW } from "@/test/fleet-builders";
import { onBothStores } from "@/test/stores";
import { listClusters, searchClusters } from "./clusters";
import { loadOverview } from "./overview";

test("versions sort as text as they do as versions", () => {
  const number = fc.nat(120);
  const version = fc
    .tuple(fc.integer({ min: 3, max: 5 }), number, number, fc.constantFrom("", "-rc.9", "-rc.10", "-ec.2"))
    .map(([major, minor, patch, rest]) => `${major}.${minor % 12}.${patch}${rest}`);
  const property = fc.property(fc.uniqueArray(version), (versions) => {
    const asText = versions.toSorted((a, b) => (versionOrder(a) < versionOrder(b) ? -1 : 1));
    expect(asText).toEqual(versions.toSorted(compareVersions));
  });
  fc.assert(property, { seed: 1 });
});

onBothStores((newStore) => {
  let db;
  beforeAll(async () => {
    ({ db } = await newStore());
    const shop = hosted("acmeshop", "mgmt", {
      namespace: "ocm-prod",
      infraId: "Shop-x7k2p",
      version: "4.17.9",
      fails: { [HASH]: "critical", [SKEW]: "info" },
      pools: [
        { name: "big", version: "4.16.10" },
        { name: "small", version: "4.16.9" },
      ],
      nodes: [{ name: "ip-10-0-1-5.ec2.internal" }],
      controlPlane: {
        namespace: "ocm-prod-acmeshop",
        availabilityPolicy: "SingleReplica",
        operator: "v0.1.54",
        hashes: { operator: ["5f2ab01c"], controlPlane: ["77c0ffee"] },
      },
    });
    const bank = hosted("bank", "mgmt", { version: "4.17.10", fails: { [SKEW]: "warning" } });
    await arrive(db, "pull", reportOf(day(2), [management("mgmt", { version: "4.18.0-rc.1" }), shop, bank]));
    await arrive(db, "pull", reportOf(day(3), [cluster("edge", { version: "4.9.1", unknown: [HASH] })]));
    await arrive(db, "upload", reportOf(day(1), [cluster("100%_障害\0", { key: "odd", version: null })]));
    await registerSources(db, [{ name: "mgmt", server: "" }], new Date(Date.now() + 600_000));
  });
  const ODD = "100%_障害\uFFFD";
  const list = (query) =>
    listClusters(db, "latest", { sort: "findings", order: "asc", offset: 0, limit: 9, ...query });

  test.each([
    [{}, ["acmeshop", "bank", "edge", "mgmt", ODD]],
    [{ sort: "version" }, ["edge", "acmeshop", "bank", "mgmt", ODD]],
    [{ sort: "version", order: "desc" }, ["mgmt", "bank", "acmeshop", "edge", ODD]],
    [{ minVersion: "4.17.10" }, ["bank", "mgmt"]],
    [{ minVersion: "4.18" }, ["mgmt"]],
    [{ minVersion: "4.10", maxVersion: "4.17" }, ["acmeshop", "bank"]],
    [{ check: SKEW }, ["acmeshop", "bank"]],
    [{ severity: "critical" }, ["acmeshop"]],
    [{ check: SKEW, severity: "critical" }, []],
    [{ kind: "upload" }, [ODD]],
    [{ source: "mgmt", q: "bank" }, ["bank"]],
    [{ q: "%" }, [ODD]],
    [{ q: "障" }, [ODD]],
    [{ q: "b_nk" }, []],
  ])("%j lists %j", async (query, expected) => {
    const { total, items } = await list(query);
    expect([total, items.map(({ name }) => name)]).toEqual([expected.length, expected]);
  });

  test("a page has the columns, and says which sources are stale", async () => {
    expect(await list({ limit: 1 })).toMatchObject({
      total: 5,
      items: [
        { operator: "v0.1.54", oldestPool: "4.16.9", availabilityPolicy: "SingleReplica", stale: false },
      ],
    });
    expect((await list({ offset: 2, limit: 3 })).items).toMatchObject([
      { name: "edge", stale: true },
      { name: "mgmt", stale: false },
      { name: ODD, stale: false, old: true },
    ]);
  });

  test.each([
    [" SHOP ", null],
    ["ocm-prod/acmeshop", null],
    ["id-acme", "cluster id"],
    ["shop-x7", "infra id"],
    ["ocm-prod-acmeshop", "namespace"],
    ["ip-10-0-1-5", "node"],
    ["77c0ffee", "hash"],
    ["5f2a", "hash"],
  ])("a search for %j finds the cluster by its %s", async (q, field) => {
    const { items } = await searchClusters(db, "latest", q, 5);
    expect(items.map(({ name, match }) => [name, match?.field ?? null])).toEqual([["acmeshop", field]]);
  });

  test("a screen ranks by its own findings, and keeps a cluster that it could not check", async () => {
    const keys = async (screen) =>
      (await clustersOnScreen(db, "latest", { screen, offset: 0, limit: 2 })).items.map(({ key }) => key);
    expect(await keys("versions")).toEqual(["id-bank", "id-acmeshop"]);
    expect(await keys("hashes")).toEqual(["id-acmeshop", "id-edge"]);
    expect(await keys("numa")).toEqual([]);
  });

  test("the overview counts clusters", async () => {
    expect(await loadOverview(db, "latest")).toMatchObject({
      total: 5,
      urgencies: { critical: 1, warning: 1, info: 0, unchecked: 1, clear: 2 },
      versions: ["4.9.1", "4.17.9", "4.17.10", "4.18.0-rc.1"].map((version) => ({ version, clusters: 1 })),
      checks: [
        { check: HASH, clusters: 1 },
        { check: SKEW, clusters: 2 },
      ],
      sources: [
        { name: "edge", stale: true },
        { name: "mgmt", clusters: 3, stale: false },
      ],
      capturedAt: day(3),
    });
  });
});

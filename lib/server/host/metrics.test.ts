import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { refuse, startFaultyApi } from "@/test/faulty-api";
import { writeKubeconfig } from "@/test/kubeconfig";
import { startServer } from "@/test/server";
import { onBothStores } from "@/test/stores";
import { findTools } from "@/test/tools";

const RULES = "deploy/monitoring/rules.yaml";
const tools = await findTools("the tests of the Prometheus rules and metrics format", { promtool: null });

function promtool(args, input) {
  const { status, stdout, stderr } = spawnSync(tools.promtool, args, { input, encoding: "utf8" });
  return { status, output: stdout + stderr };
}

onBothStores((newStore) => {
  test("metrics give the open findings, and each source's age and failures", async () => {
    const [api, place] = [await startFaultyApi({ clusters: 2, hosted: 3 }), await newStore()];
    api.intercept = ({ url }, response) => url.includes("mgmt-02") && refuse(response, 401);
    api.contexts[1].name = 'a "quoted\\ name';
    const server = await startServer({
      ...place,
      args: ["--kubeconfig", writeKubeconfig(join(place.dataDir, "kubeconfig"), api.contexts)],
    });
    onTestFinished(() => server.stop().then(api.stop));

    const scraped = await vi.waitFor(
      async () => {
        const text = await (await fetch(`${server.url}/metrics`)).text();
        expect(text).toMatch(/^skewscope_snapshot_age_seconds\{source="mgmt-01"\} \d/m);
        expect(text).toContain('skewscope_pull_failures{source="a \\"quoted\\\\ name"} 1\n');
        return (await fetch(`${server.url}/metrics`)).text();
      },
      { timeout: 60_000, interval: 200 },
    );
    expect(scraped).toContain('skewscope_pull_failures{source="mgmt-01"} 0\n');
    expect(scraped).not.toContain('skewscope_snapshot_age_seconds{source="a');

    const { snapshot } = (await server.request("/api/v1/sources")).json.items.find(
      ({ name }) => name === "mgmt-01",
    );
    const { findings, clusters } = (await server.request(`/api/v1/snapshots/${snapshot.id}/report`)).json;
    const nameOf = (key) => clusters.find((cluster) => cluster.key === key).name;
    const expected = findings.map(
      ({ check, severity, cluster }) =>
        `check="${check}",severity="${severity}",cluster="${nameOf(cluster)}",cluster_key="${cluster}",kind="live"`,
    );
    const [labelsOfFirst] = expected;
    const samples = [...scraped.matchAll(/^skewscope_open_findings\{(.*)\} (\d+)$/gm)];
    expect(expected).not.toEqual([]);
    expect(samples.flatMap(([, labels, count]) => Array(Number(count)).fill(labels)).sort()).toEqual(
      expected.sort(),
    );

    expect(scraped).toMatch(
      /^skewscope_clusters_by_support\{minor="4.17",support="ended",kind="live"\} [1-9]/m,
    );
    const ending = Date.parse("2026-04-02") / 1000;
    expect(scraped).toContain(
      `skewscope_support_end_timestamp_seconds{minor="4.17",phase="maintenance"} ${ending}\n`,
    );

    const until = new Date(Date.now() + 3_600_000).toISOString();
    const body = JSON.stringify({ finding: findings[0].id, reason: "known", until });
    await server.request("/api/v1/acknowledgements", { method: "POST", body });
    const later = await (await fetch(`${server.url}/metrics`)).text();
    expect(later).toContain(`skewscope_acknowledged_findings{${labelsOfFirst}} 1\n`);
    for (const name of readFileSync(RULES, "utf8").match(/skewscope_\w+/g))
      expect(later).toContain(`# TYPE ${name} `);
    const ours = later.replace(/^(?!(# \w+ )?skewscope_).*\n/gm, "");
    if (tools) expect(promtool(["check", "metrics"], ours)).toEqual({ status: 0, output: "" });
  });
});

test.skipIf(!tools)("the sample rules fire once for any number of replicas, and link back", () => {
  expect(promtool(["test", "rules", "deploy/monitoring/rules.test.yaml"])).toEqual({
    status: 0,
    output: expect.stringContaining("SUCCESS"),
  });
});

// Real servers pull from the stand-in API server, and post to a receiver on loopback.
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { groupBy } from "@/lib/cluster/group-by";
import { startFaultyApi } from "@/test/faulty-api";
import { writeKubeconfig } from "@/test/kubeconfig";
import { startServer } from "@/test/server";
import { newPlace } from "@/test/stores";
import { slackMessage } from "./message";

const PUBLIC_URL = "https://skewscope.example.com";
const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 100 });

/** Answers with each of `refusals` in turn, and then takes every message. */
async function startReceiver(refusals) {
  const texts = [];
  const server = createServer(async (request, response) => {
    const { text } = await json(request);
    const status = refusals.shift() ?? 200;
    if (status === 200) texts.push(text);
    response.writeHead(status, { "retry-after": "1" }).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { texts, url: `http://127.0.0.1:${server.address().port}/hunter2` };
}

test("each check's new critical findings are announced once, through refusals, replicas and a restart", async () => {
  const [api, receiver, place] = await Promise.all([
    startFaultyApi({ hosted: 17 }),
    startReceiver([500, 429]),
    newPlace("SQLite"),
  ]);
  onTestFinished(() => api.stop());
  const kubeconfig = writeKubeconfig(join(place.dataDir, "kubeconfig"), api.contexts);
  async function serve() {
    const args = ["--kubeconfig", kubeconfig, "--public-url", PUBLIC_URL];
    const server = await startServer({ ...place, args, env: { SKEWSCOPE_SLACK_WEBHOOK_URL: receiver.url } });
    onTestFinished(() => server.stop());
    return server;
  }
  const pull = (server) => server.request("/api/v1/sources/pull", { method: "POST", body: "{}" });
  const unsent = async (server) =>
    /^skewscope_unsent_announcements (\d+)/m.exec(await (await fetch(`${server.url}/metrics`)).text())[1];

  const first = await serve();
  const [, id] = await eventually(
    () => /\/s\/(\w+)/.exec(receiver.texts[0]) ?? expect.fail("No message yet"),
  );
  const { findings } = (await first.request(`/api/v1/snapshots/${id}/report`)).json;
  const byCheck = groupBy(
    findings.filter(({ severity }) => severity === "critical"),
    ({ check }) => check,
  );
  const expected = [...byCheck].map(([check, { length }]) => `${length} ${check}`).sort();
  const announced = () =>
    receiver.texts
      .map((text) => /(\d+) new critical findings? of (\S+)/.exec(text).slice(1).join(" "))
      .sort();
  expect(byCheck.get("mcs-hash-mismatch").length).toBeGreaterThan(1);
  await eventually(() => expect(receiver.texts).toHaveLength(byCheck.size - 1));
  expect(await unsent(first)).not.toBe("0");
  expect((await first.request(`/api/v1/snapshots/${id}`)).json.pinned).toBe(true);

  const withoutWebhook = await startServer(place);
  onTestFinished(() => withoutWebhook.stop());
  expect(await unsent(withoutWebhook)).toBe("0");

  const second = await serve();
  await pull(second);
  await eventually(() => expect(announced()).toEqual(expected));
  await Promise.all([first.stop(), second.stop()]);

  const third = await serve();
  // The second pull's end shows that the first one's messages, had there been any, are past.
  for (const pulls of [1, 2]) {
    await pull(third);
    await eventually(() => expect(third.log().match(/"pulled"/g)).toHaveLength(pulls));
  }
  expect(announced()).toEqual(expected);
  expect(await unsent(third)).toBe("0");
  for (const text of receiver.texts)
    expect(text).toMatch(new RegExp(`\n${PUBLIC_URL}/s/\\w+\\?(finding|q)=[\\w-]+$`));
  expect(first.log()).toContain("status 500");
  expect(first.log() + second.log()).not.toContain("hunter2");
});

test("a message for thousands of findings is short, and a cluster's text pages nobody", () => {
  const text = "<!channel> @here <https://example.com|a>\n".repeat(100);
  const findings = Array.from({ length: 3000 }, (_, index) => ({
    clusterKey: String(index % 1500),
    clusterName: "a",
    causeId: String(index % 100),
    summary: text,
  }));
  const message = slackMessage({
    source: text,
    check: "version-skew",
    findings,
    snapshotUrl: `${PUBLIC_URL}/s/a`,
  }).text;
  expect(message).toContain("3,000 new critical findings of version-skew in 1,500 clusters");
  expect(message.split("\n").slice(6)).toEqual(["and 95 more causes", `${PUBLIC_URL}/s/a?q=version-skew`]);
  expect(message).not.toMatch(/[<>]|@here|https:\/\/example/);
  expect(message.length).toBeLessThan(5000);
});

test("a cause is one line with its clusters, which says if it had been acknowledged", () => {
  const finding = (name, causeId, summary, returned = undefined) => ({
    clusterKey: name,
    clusterName: name,
    causeId,
    summary,
    returned,
  });
  const findings = [
    ...[..."abcdefghijklmn"].map((name) => finding(name, "c/ingress", "ingress is down.")),
    finding("x", "c/dns", "dns is down for 2 hours.", "that expired"),
    finding("y", "c/dns", "dns is down for 3 hours."),
  ];
  const { text } = slackMessage({ source: "s", check: "c", findings, snapshotUrl: "u" });
  expect(text.split("\n").slice(1, -1)).toEqual([
    "• a, b, c, d, e, f, g, h and 6 more: ingress is down.",
    "• x and y. In x: dns is down for 2 hours. (1 of them acknowledged before, but that expired.)",
  ]);
});

test("a long line is cut between characters", () => {
  const findings = [{ id: "f", clusterKey: "k", clusterName: "c", summary: "🔥".repeat(600) }];
  expect(slackMessage({ source: "s", check: "c", findings, snapshotUrl: "u" }).text).toContain("🔥…\n");
});

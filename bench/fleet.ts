// A fleet of 50 management clusters, beside one a tenth its size. docs/performance.md has the method and the last figures.
//   npx tsx bench/fleet.ts [--clusters 50] [--database sqlite|postgresql] [--rounds 4]
import { parseArgs } from "node:util";
import { findPostgres, Postgres } from "@/test/postgres";
import { measureLaterPulls } from "./fleet-parts/later-pulls";
import { type PulledFleet, pullFleet } from "./fleet-parts/pulled-fleet";
import {
  medians,
  mediansOf,
  percentile,
  readersDuringUploads,
  requestsFor,
  time,
} from "./fleet-parts/requests";
import { ratio, report } from "./shared/results";

// `npm run bench` gives every benchmark the same arguments.
const { values } = parseArgs({
  options: {
    clusters: { type: "string", default: "50" },
    database: { type: "string" },
    rounds: { type: "string", default: "4" },
  },
  strict: false,
});
const [clusters, rounds] = [Number(values.clusters), Number(values.rounds)];
if (!(Number.isInteger(clusters) && clusters >= 2))
  throw new Error("--clusters takes a whole number, from 2.");
if (!(Number.isInteger(rounds) && rounds >= 1)) throw new Error("--rounds takes a whole number, from 1.");
const databases = ["sqlite", "postgresql"].filter((name) => name === (values.database ?? name));
if (databases.length === 0) throw new Error("--database takes sqlite or postgresql.");
const fewClusters = Math.ceil(clusters / 10);

const QUESTIONS = {
  "node query": "kernel < 5.14.0-427.60",
  "node query with three fields": "kubelet < 1.32 release >= 4.17 operator < v0.1.55",
};

const reportOf = (id: string): string => `/api/v1/snapshots/${id}/report`;

/** From the stored Captures to a report of each, with no network. */
async function analysisSeconds(fleet: PulledFleet): Promise<number> {
  const paths = (await fleet.sources()).map(({ snapshot }) => `${reportOf(snapshot.id)}?as=current`);
  return (await time(fleet, paths)) / 1000;
}

const PLAN = "/api/v1/snapshots/latest/plan?to=4.19";

/** The server keeps a plan once it is made, so only the first request measures planning. */
async function firstPlanTime(fleet: PulledFleet): Promise<number> {
  // A worker keeps the last Capture that it read, which may be all of the small fleet. The demo takes its place.
  await time(fleet, [reportOf((await fleet.server.request("/api/v1/demo", { method: "POST" })).json.id)]);
  return time(fleet, [PLAN]);
}

async function measure(small: PulledFleet, large: PulledFleet): Promise<void> {
  const get = async (path: string) => (await large.server.request(path)).json;
  const sources = await large.sources();
  const objects = sources.reduce((sum, { lastSuccess }) => sum + lastSuccess.objects, 0);
  console.log(
    `${(await get("/api/v1/fleet")).total} clusters and ${objects} objects, beside ${fewClusters} of its ${clusters} sources`,
  );
  ratio("pull and analysis: large / small", large.pullSeconds, small.pullSeconds, 12);
  const requests = requestsFor((await get(reportOf(sources[0].snapshot.id))).clusters.at(-1).nodes[0].name);
  const page = requests["first fleet page"];
  await measureLaterPulls(large, page, rounds);

  ratio("analysis alone: large / small", await analysisSeconds(large), await analysisSeconds(small), 12);

  // A worker keeps the last Capture that it unpacked, so a small fleet of one would skip most of the work.
  if (clusters > 10) {
    const preflight = ["/api/v1/snapshots/latest/preflight?operator=v0.1.81"];
    const [preflightOfLarge, preflightOfSmall] = await medians([large, small], preflight, 1);
    ratio("preflight of the fleet: large / small", preflightOfLarge, preflightOfSmall, 12, "ms");
  }

  ratio("plan of the fleet: large / small", await firstPlanTime(large), await firstPlanTime(small), 12, "ms");
  const [pageOfLarge, pageOfSmall] = await medians([large, small], [`${PLAN}&offset=50`], 20);
  ratio("another page of a plan: large / small", pageOfLarge, pageOfSmall, 10, "ms");

  for (const [name, paths] of Object.entries(requests)) {
    const [ofLarge, ofSmall] = await medians([large, small], paths);
    ratio(`${name}: large / small`, ofLarge, ofSmall, 2, "ms");
  }

  for (const [name, question] of Object.entries(QUESTIONS)) {
    const paths = [`/api/v1/snapshots/latest/nodes?${new URLSearchParams({ q: question })}`];
    if (!((await get(paths[0])).nodes.match > 0)) throw new Error(`No node matches ${question}.`);
    const [asked, first] = await mediansOf([() => time(large, paths), () => time(large, page)]);
    ratio(`${name} / first fleet page`, asked, first, 3, "ms");
  }

  const sharing = performance.now();
  const { id } = (await large.server.request("/api/v1/fleet/share", { method: "POST" })).json;
  await time(large, [reportOf(id)]);
  report("sharing, until its report is read, ms", performance.now() - sharing);
  report(
    "a frozen fleet's first Versions page, ms",
    await time(large, [`/api/v1/snapshots/${id}/views/versions`]),
  );
  report("the server's peak memory so far, MB", large.peakMegabytes(), 1000);

  const paths = [...Object.values(requests).flat(), reportOf(sources[0].snapshot.id)];
  const { errors, times } = await readersDuringUploads(large, paths, 50, 5);
  const detail = `${times.length} answers, p95 ${percentile(0.95, times).toFixed(0)} ms ${errors[0] ?? ""}`;
  report("errors of 50 readers during 5 uploads", errors.length, 0, detail);
  report("the server's peak memory with those, MB", large.peakMegabytes());
}

async function measureOn(database: string): Promise<void> {
  const programs = database === "postgresql" ? await findPostgres("the benchmark on PostgreSQL") : null;
  if (programs === undefined) return void (process.exitCode = 1);
  console.log(`On ${database}`);
  const postgres = programs && (await Postgres.create(programs));
  const fleets: PulledFleet[] = [];
  try {
    for (const size of [fewClusters, clusters])
      fleets.push(await pullFleet(size, await postgres?.newDatabase()));
    await measure(fleets[0], fleets[1]);
  } finally {
    await Promise.all(fleets.map((fleet) => fleet.stop()));
    await postgres?.remove();
  }
}

for (const database of databases) await measureOn(database);

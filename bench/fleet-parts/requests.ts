import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { objectsOf, planManagement } from "../stand-in/fleet";
import type { PulledFleet } from "./pulled-fleet";

const LIST = "/api/v1/fleet/clusters?limit=100";
const CAUSES = "/api/v1/fleet/causes?minClusters=2&limit=100";
/** Every tab of the fleet asks for these. */
export const HEADLINE = ["/api/v1/fleet", "/api/v1/fleet/freshness"];

/** What a browser asks for, besides cached scripts. The node is one that both fleets have. */
export function requestsFor(node: string) {
  return {
    "first fleet page": ["/", ...HEADLINE, LIST, CAUSES, "/api/v1/snapshots?limit=4"],
    "its table alone": [LIST],
    "filter by severity": [`${LIST}&severity=critical`],
    "filter by version range": [`${LIST}&minVersion=4.18&maxVersion=4.19`],
    "search for a node": [`${LIST}&q=${node}`],
    "search for part of a name": [`${LIST}&q=ant-004`],
  };
}

/** Milliseconds for these requests, one after the other, each read to its end. Any refusal throws. */
export async function time({ server }: PulledFleet, paths: string[]): Promise<number> {
  const start = performance.now();
  for (const path of paths) {
    const response = await fetch(server.url + path);
    await response.arrayBuffer();
    if (!response.ok) throw new Error(`${path} answered ${response.status}`);
  }
  return performance.now() - start;
}

export function percentile(share: number, values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];
}

/** The median of each timing. They take turns, so that a busy moment falls on all alike. */
export async function mediansOf(timings: (() => Promise<number>)[], rounds = 40): Promise<number[]> {
  const times = timings.map(() => []);
  for (let round = 0; round < rounds; round++)
    for (const [index, timing] of timings.entries()) times[index].push(await timing());
  return times.map((all) => percentile(0.5, all));
}

export function medians(fleets: PulledFleet[], paths: string[], rounds?: number): Promise<number[]> {
  return mediansOf(
    fleets.map((fleet) => () => time(fleet, paths)),
    rounds,
  );
}

/** One reader's times, for as long as `work` lasts. */
export async function timesDuring(
  work: Promise<unknown>,
  fleet: PulledFleet,
  paths: string[],
): Promise<number[]> {
  let isOver = false;
  const over = work.finally(() => (isOver = true));
  const times = [];
  while (!isOver) {
    times.push(await time(fleet, paths));
    await sleep(25);
  }
  await over;
  return times;
}

/** Each reader asks for one thing after another, with no pause, until every upload is analysed. */
export async function readersDuringUploads(
  fleet: PulledFleet,
  paths: string[],
  readers: number,
  uploads: number,
) {
  const bodies = Array.from({ length: uploads }, (_, index) => {
    const items = [...objectsOf(planManagement(900 + index, 10))];
    return gzipSync(JSON.stringify({ apiVersion: "v1", kind: "List", items }));
  });
  const errors = [];
  const times = [];
  let isOver = false;
  async function read(first: number): Promise<void> {
    for (let turn = first; !isOver; turn++)
      await time(fleet, [paths[turn % paths.length]]).then(
        (each) => times.push(each),
        (error) => errors.push(error),
      );
  }
  async function upload(body: Buffer): Promise<void> {
    const { report } = await fleet.server.upload(body);
    if (!report.clusters?.length) throw new Error(`An upload has no report: ${JSON.stringify(report)}`);
  }
  const reading = Array.from({ length: readers }, (_, index) => read(index));
  await Promise.all(bodies.map((body) => upload(body).catch((error) => errors.push(error))));
  isOver = true;
  await Promise.all(reading);
  return { errors, times };
}

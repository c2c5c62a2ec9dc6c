// What the pulls after the first cost: how much the store grows, and how soon each tab opens after one.
import { setTimeout as sleep } from "node:timers/promises";
import { SCREEN_LABELS, SCREENS } from "@/lib/cluster/check";
import { ratio, report } from "../shared/results";
import type { PulledFleet } from "./pulled-fleet";
import { HEADLINE, mediansOf, percentile, time, timesDuring } from "./requests";

/** How many sources each round pulls. The first pages of the tabs show their clusters. */
const PULLED = 2;

const viewOf = (screen: string): string => `/api/v1/snapshots/latest/views/${screen}?limit=20`;

/** What a browser asks for, besides cached scripts. */
const tabOf = (screen: string, query = ""): string[] => [`/${screen}`, ...HEADLINE, viewOf(screen) + query];

const TABS: [name: string, paths: string[], limit?: number][] = [
  ...SCREENS.map((screen): [string, string[], number] => [SCREEN_LABELS[screen], tabOf(screen), 3]),
  ["Versions by kernel", tabOf("versions", "&sort=kernel")],
  ["Changes", ["/changes", "/api/v1/fleet", "/api/v1/changes"], 3],
];

/** `page` is the fleet's first. The fleet must have been pulled once, and no tab opened. */
export async function measureLaterPulls(fleet: PulledFleet, page: string[], rounds: number): Promise<void> {
  const stored = await fleet.storedBytes();
  const full = stored / (await fleet.sources()).length;
  report("store after one pull of each, MB", stored / 1e6);

  // The first requests load the pages' code, and would be the idle time's 95th percentile.
  await mediansOf([() => time(fleet, page)], 10);
  const idle = await timesDuring(sleep(5000), fleet, page);
  const openings = TABS.map(() => []);
  async function openTabs(): Promise<void> {
    for (const [index, [, paths]] of TABS.entries()) openings[index].push(await time(fleet, paths));
  }
  const peak = fleet.peakMegabytes();
  await openTabs();
  ratio("peak memory: after every tab / before", fleet.peakMegabytes(), peak, 1.1, "MB");
  for (const screen of SCREENS)
    if ((await fleet.server.request(viewOf(screen))).json.items.length === 0)
      throw new Error(`The tab ${screen} draws nothing.`);

  // These pulls do not count as growth: they leave the spare room that PostgreSQL's replaced rows take turns in.
  const pulling = await timesDuring(fleet.pullAgain(PULLED), fleet, page);
  ratio("first fleet page, p95: pulling / idle", percentile(0.95, pulling), percentile(0.95, idle), 2, "ms");

  async function kilobytesPerPull(change: boolean): Promise<number> {
    const before = await fleet.storedBytes();
    let after = before;
    for (let round = 0; round < rounds; round++) {
      await fleet.moveOn({ change });
      await fleet.pullAgain(PULLED);
      await openTabs();
      after = await fleet.storedBytes();
    }
    return (after - before) / (rounds * PULLED) / 1000;
  }
  report("an unchanged pull stores, kB", await kilobytesPerPull(false), 20, `over ${rounds * PULLED} pulls`);
  const changed = await kilobytesPerPull(true);
  const detail = `${changed.toFixed(0)} kB / ${(full / 1000).toFixed(0)} kB`;
  report("1% changed: stores, % of a full pull", (100_000 * changed) / full, 5, detail);
  report("peak memory after those pulls, MB", fleet.peakMegabytes());

  const [first] = await mediansOf([() => time(fleet, page)]);
  for (const [index, [name, , limit]] of TABS.entries()) {
    const [median, slowest] = [0.5, 1].map((share) => percentile(share, openings[index]));
    const times = `${median.toFixed(1)} ms / ${first.toFixed(1)} ms, slowest ${slowest.toFixed(0)} ms`;
    report(`${name} after a pull / first page`, median / first, limit, times);
  }
}

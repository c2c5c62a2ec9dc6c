// From archive to verdict, beside `tar xzf`. docs/performance.md has the method and the last figures.
//   npx tsx bench/archive.ts [--real must-gather.tar.gz] [--omc PATH]
import { existsSync, mkdirSync, statSync } from "node:fs";
import { parseArgs } from "node:util";
import { peakMegabytes, startBrowser, timeCheck, timeOmc, timeTar } from "./archive-parts/contenders";
import { generate, type Shape } from "./archive-parts/generate";
import { ratio, report } from "./shared/results";

const CACHE = ".cache/bench";
const options = { real: { type: "string" }, omc: { type: "string" } } as const;
// `npm run bench` gives every benchmark the same arguments.
const { real, omc } = parseArgs({ options, strict: false }).values as { real?: string; omc?: string };

async function generated(shape: Shape): Promise<string> {
  const path = `${CACHE}/must-gather-${shape.scale}-${shape.logBytes}.tar.gz`;
  mkdirSync(CACHE, { recursive: true });
  if (!existsSync(path)) await generate(path, shape);
  return path;
}

/** Each one's median. They take turns, so that a busy moment falls on all alike. */
async function medians(rounds: number, contenders: (() => number | Promise<number>)[]): Promise<number[]> {
  const seconds = contenders.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, time] of contenders.entries()) seconds[index].push(await time());
  }
  return seconds.map((all) => all.sort((a, b) => a - b)[Math.floor(rounds / 2)]);
}

const sample = real ?? (await generated({ scale: 1, logBytes: 75e6 }));
const label = real ? "real sample" : "generated sample";
const [check, tar, other] = await medians(7, [
  () => timeCheck(sample),
  () => timeTar(sample),
  () => (omc ? timeOmc(omc, sample) : 0),
]);
ratio(`${label}: check / tar xzf`, check, tar, 1.2);
if (omc) ratio(`${label}: check / tar xzf and omc`, check, other);

const browser = await startBrowser();
try {
  const [inBrowser, onCommandLine] = await medians(5, [() => browser.time(sample), () => timeCheck(sample)]);
  ratio(`${label}: browser / check`, inBrowser, onCommandLine, 3);
  const [uploaded, size] = [browser.uploadedBytes(), statSync(sample).size];
  report(`${label}: uploaded, % of the archive`, (100 * uploaded) / size, 2, `${uploaded} B / ${size} B`);
} finally {
  await browser.stop();
}

const logs = await generated({ scale: 1, logBytes: 1240e6 });
const [checkLogs, tarLogs] = await medians(3, [() => timeCheck(logs), () => timeTar(logs)]);
ratio("1.3 GB, mostly logs: check / tar xzf", checkLogs, tarLogs, 1);
report("1.3 GB, mostly logs: peak memory, MB", peakMegabytes(logs), 400, "");

const [few, many] = [await generated({ scale: 1, logBytes: 0 }), await generated({ scale: 10, logBytes: 0 })];
const [checkMany, checkFew] = await medians(3, [() => timeCheck(many), () => timeCheck(few)]);
ratio("ten times the objects: check / check", checkMany, checkFew, 12);

// Inputs whose cost once grew faster than their size. Each figure is the CPU time to read and analyse ten times
// the input, over that for the input. Work in proportion gives about 10, and work that grows with the square 100.
//   npx tsx bench/shapes.ts
import { InputError } from "@/lib/capture/input-error";
import { joinCaptures } from "@/lib/cluster/join-captures";
import { analyse } from "@/lib/report/analyse";
import { bundledKnowledge } from "@/lib/report/knowledge";
import { readInputs } from "@/lib/sources/archive/read-inputs";
import { inputs, list } from "@/test/archives";
import { node } from "@/test/builders";
import { bySelector, operator, pool } from "@/test/numa";
import { listing } from "@/test/pastes";
import { antiAffinity, BLOCKED, deployment, HOST, rolling, ZONE } from "@/test/workloads";
import { ratio } from "./shared/results";

const LIMIT = 15;
const ROUNDS = 3;

const times = (count: number, make: (index: number) => unknown) =>
  Array.from({ length: count }, (_, index) => make(index)).flat();
const json = (objects) => JSON.stringify(list(objects));

function namesakePools(count: number): string {
  const pools = times(count, (n) => `team-${n}|workers|c${n}|1|1|False|True|4.17.15|False|False`);
  const machines = times(count, (n) => `team-${n}-c${n}|workers-x7k2p|c${n}|node-${n}|Running|2d|4.17.15`);
  return [
    listing(
      "NAMESPACE|NAME|CLUSTER|DESIRED NODES|CURRENT NODES|AUTOSCALING|AUTOREPAIR|VERSION|UPDATINGVERSION|UPDATINGCONFIG",
      ...pools,
    ),
    listing("NAMESPACE|NAME|CLUSTER|NODENAME|PHASE|AGE|VERSION", ...machines),
  ].join("\n\n");
}

function stuckDeployments(count: number): string {
  const nodes = times(count, (n) => node(`n${n}`, { [ZONE]: `zone-${n % 2}`, [HOST]: `n${n}` }));
  const stuck = times(count, (n) =>
    deployment(`shop/app-${n}`, {
      replicas: 2,
      strategy: rolling(1, 0),
      podSpec: antiAffinity(`app-${n}`),
      oldPods: [`n${n}`, `n${(n + 1) % count}`],
      pods: [{ node: null, message: BLOCKED }],
    }),
  );
  return json([...nodes, ...stuck]);
}

function numaGroups(count: number): string {
  const groups = times(count, (n) => bySelector({ pool: `p${n}` }));
  return json([operator(groups), ...times(count, (n) => pool(`p${n}`))]);
}

const SHAPES: [name: string, size: number, make: (size: number) => string][] = [
  ["pasted NodePools of one name, and Machines", 500, namesakePools],
  ["stuck Deployments, and as many nodes", 200, stuckDeployments],
  ["pools, and as many NUMA groups", 500, numaGroups],
  ["apiVersion lines", 50_000, (count) => "apiVersion: v1\n".repeat(count)],
];

async function cpuSeconds(text: string): Promise<number> {
  const before = process.cpuUsage();
  try {
    analyse(joinCaptures([await readInputs(inputs({ text }))]), bundledKnowledge);
  } catch (error) {
    if (!(error instanceof InputError && error.code === "limit_exceeded")) throw error;
  }
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1e6;
}

for (const [name, size, make] of SHAPES) {
  const texts = [make(size), make(10 * size)];
  const least = texts.map(() => Infinity);
  for (let round = 0; round < ROUNDS; round++)
    for (const [index, text] of texts.entries())
      least[index] = Math.min(least[index], await cpuSeconds(text));
  ratio(name, least[1], least[0], LIMIT);
}

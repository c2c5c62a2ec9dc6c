// npx tsx bench/stand-in/main.ts --kubeconfig FILE [--clusters 5] [--hosted 100]
// Serves constructed management clusters on loopback, each with that many hosted clusters, until it is stopped.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { parseArgs } from "node:util";
import { writeKubeconfig } from "@/test/kubeconfig";
import { standInApi, standInContext } from "./api";
import { times } from "./parts";
import { planManagement } from "./plan";

const { values } = parseArgs({
  options: {
    kubeconfig: { type: "string" },
    clusters: { type: "string", default: "5" },
    hosted: { type: "string", default: "100" },
  },
});
if (!values.kubeconfig) throw new Error("Name the kubeconfig to write, with --kubeconfig FILE.");

const clusters = times(Number(values.clusters), (index) => planManagement(index, Number(values.hosted)));
const server = createServer(standInApi(clusters)).listen(0, "127.0.0.1");
await once(server, "listening");
const { port } = server.address() as AddressInfo;
writeKubeconfig(
  values.kubeconfig,
  clusters.map(({ name }) => standInContext(port, name)),
);
console.log(
  `Serving ${clusters.length} constructed clusters on port ${port}, as named in ${values.kubeconfig}`,
);

process.on("message", ({ change }: { change: boolean }) => {
  for (const cluster of clusters) {
    cluster.ticks++;
    if (change) cluster.changes++;
  }
  process.send("moved on");
});
process.send?.("ready");
process.on("disconnect", () => process.exit());

import { EventEmitter, once } from "node:events";
import { createServer } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { pino } from "pino";
import type { KnowledgeFiles } from "@/lib/report/knowledge";
import { openStore } from "@/lib/store/open";
import { resumeAnalyses } from "./analysis";
import { createApp } from "./app";
import { PullScheduler } from "./pulls/scheduler";
import { configuredTargets } from "./pulls/settings";
import type { Services } from "./services";
import type { Settings } from "./settings";
import { WorkerPool } from "./workers/pool";

const MINUTE = 60_000;

export interface RunningServer {
  url: string;
  close(): Promise<void>;
}

export async function startServer(
  settings: Settings,
  configuredFiles: KnowledgeFiles,
): Promise<RunningServer> {
  const log = pino({ base: null, timestamp: pino.stdTimeFunctions.isoTime }, process.stderr);
  const targets = await configuredTargets(settings);
  const db = await openStore(settings);
  const services: Services = {
    settings,
    db,
    log,
    configuredFiles,
    readers: new WorkerPool(4),
    analysts: new WorkerPool(2),
    pullers: new WorkerPool(1, Number.MAX_SAFE_INTEGER),
    pulls: new EventEmitter(),
  };

  const listener = getRequestListener(createApp(services).fetch as never, { overrideGlobalObjects: false });
  // The default of five minutes would cut off a large archive on a slow link.
  const server = createServer({ requestTimeout: 120 * MINUTE }, listener);
  await once(server.listen(settings.port, settings.host), "listening").catch(async (error: Error) => {
    await db.destroy();
    throw new Error(`Cannot listen (${error.message}). Choose another --port or --host.`);
  });

  const resume = (olderThan: number): void =>
    void resumeAnalyses(services, new Date(Date.now() - olderThan)).catch((err: unknown) =>
      log.error({ err }, "resuming failed"),
    );
  resume(0);
  const resuming = setInterval(() => resume(MINUTE), MINUTE);

  const scheduler = new PullScheduler(services, targets);
  await scheduler.start();

  const host = isIPv6(settings.host) ? `[${settings.host}]` : settings.host;
  return {
    url: `http://${host}:${(server.address() as AddressInfo).port}`,
    async close() {
      clearInterval(resuming);
      const deadline = setTimeout(() => server.closeAllConnections(), 10_000);
      await new Promise((resolve) => server.close(resolve));
      clearTimeout(deadline);
      await scheduler.stop();
      // The store closes first, so that an analysis cut short stays "processing" rather than "failed".
      await db.destroy();
      await Promise.all([services.readers.close(), services.analysts.close(), services.pullers.close()]);
    },
  };
}

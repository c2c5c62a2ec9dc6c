import { EventEmitter } from "node:events";
import { setFlagsFromString } from "node:v8";
import { nameDeparted } from "@/lib/history/departed";
import type { KnowledgeFiles } from "@/lib/report/knowledge";
import { openStore } from "@/lib/store/open";
import { discoverProvider } from "../access/oidc";
import { createCaches } from "../analysis/caches";
import { refreshBriefly } from "../analysis/refresh";
import { resumeAnalyses } from "../analysis/reports";
import { READER_THREADS, UPLOADS_PER_THREAD } from "../http/uploads";
import { Announcer } from "../jobs/alerts/announcer";
import { startFilling } from "../jobs/catalogue/filler";
import { expirePulls } from "../jobs/expiry";
import { PullScheduler } from "../jobs/pulls/scheduler";
import { configuredTargets } from "../jobs/pulls/settings";
import type { Services } from "../services";
import type { Settings } from "../settings";
import { MemoryBudget, memoryLimit } from "../workers/memory";
import { WorkerPool } from "../workers/pool";
import { startListeners } from "./listener";
import { createLog, logProcessWarnings } from "./log";
import { readManual } from "./manual";
import { metrics } from "./metrics";
import { startNext } from "./next";

const MINUTE = 60_000;

export interface RunningServer {
  url: string;
  apiUrl?: string;
  close(): Promise<void>;
}

export async function startServer(
  settings: Settings,
  configuredFiles: KnowledgeFiles,
): Promise<RunningServer> {
  // By default each thread lets garbage grow to four times what it uses, and a Capture can be tens of megabytes.
  setFlagsFromString("--heap-growing-percent=30");
  const log = createLog(settings);
  logProcessWarnings(log);
  const provider = await discoverProvider(settings);
  const targets = await configuredTargets(settings);
  const next = await startNext(log);
  const db = await openStore(settings);
  const services: Services = {
    settings,
    db,
    log,
    provider,
    configuredFiles,
    readers: new WorkerPool(log, READER_THREADS, UPLOADS_PER_THREAD),
    analysts: new WorkerPool(log, 2),
    pullers: new WorkerPool(log, 1, Number.MAX_SAFE_INTEGER, {
      niceIncrement: process.platform === "linux" ? 5 : 0,
    }),
    pulls: new EventEmitter(),
    uploads: new Set(),
    memory: new MemoryBudget(memoryLimit()),
    analyses: new Map(),
    rankings: new Map(),
    caches: createCaches(),
    metrics,
    readManual,
  };

  const listeners = await startListeners(services, next).catch(async (error: Error) => {
    await db.destroy();
    throw error;
  });

  const resume = (olderThan: number): void =>
    void resumeAnalyses(services, new Date(Date.now() - olderThan)).catch((err: unknown) =>
      log.error({ err }, "resuming failed"),
    );
  resume(0);
  void refreshBriefly(services);
  const resuming = setInterval(() => {
    resume(MINUTE);
    // For the metrics, which are read whether or not anyone opens a page.
    void refreshBriefly(services);
  }, MINUTE);

  const named = nameDeparted(services.db).catch((err: unknown) =>
    log.error({ err }, "naming former clusters failed"),
  );
  const expire = (): void =>
    void named.then(() => expirePulls(services)).catch((err: unknown) => log.error({ err }, "expiry failed"));
  expire();
  const expiring = setInterval(expire, MINUTE);

  const stopFilling = startFilling(services);
  const announcer = new Announcer(services);
  const scheduler = new PullScheduler(services, targets);

  async function close(): Promise<void> {
    log.info("stopping");
    clearInterval(resuming);
    clearInterval(expiring);
    await Promise.all([listeners.close(), scheduler.stop(), announcer.stop(), stopFilling()]);
    // The store closes first, so that an analysis cut short stays "processing" rather than "failed".
    await db.destroy();
    await Promise.all([services.readers.close(), services.analysts.close(), services.pullers.close()]);
  }

  // Left listening, it would pass its probes and never pull.
  await scheduler.start().catch(async (error: Error) => {
    await close();
    throw error;
  });
  return { ...listeners, close };
}

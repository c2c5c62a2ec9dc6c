import type { EventEmitter } from "node:events";
import type { IncomingMessage } from "node:http";
import type { Logger } from "pino";
import type { KnowledgeFiles } from "@/lib/report/knowledge";
import type { Database } from "@/lib/store/tables";
import type { Provider } from "./access/oidc";
import type { Caches } from "./analysis/caches";
import type { readManual } from "./host/manual";
import type { metrics } from "./host/metrics";
import type { PullOutcome } from "./jobs/pulls/running-pull";
import type { Settings } from "./settings";
import type { MemoryBudget } from "./workers/memory";
import type { WorkerPool } from "./workers/pool";

/**
 * What the route handlers and the background jobs share. Next.js bundles the handlers apart from the host, so a
 * module's own variables exist twice. Whatever must exist once belongs here.
 */
export interface Services {
  settings: Settings;
  db: Database;
  log: Logger;
  /** With --auth oidc. */
  provider: Provider | undefined;
  /** Uploads wait on the network, so they have threads of their own and cannot hold up `analysts`. */
  readers: WorkerPool;
  analysts: WorkerPool;
  /** One thread for all pulls, which take turns on it while they wait for their clusters. */
  pullers: WorkerPool;
  /** Tells of each pull that finished or failed, on the one replica that ran it. */
  pulls: EventEmitter<{ finished: [PullOutcome] }>;
  /** From --catalogue and --builds. */
  configuredFiles: KnowledgeFiles;
  /** The requests whose bodies are being read. */
  uploads: Set<IncomingMessage>;
  memory: MemoryBudget;
  /** The first analyses that are under way, by snapshot id. */
  analyses: Map<string, Promise<void>>;
  /** The rankings that are under way, by fleet. */
  rankings: Map<string, Promise<void>>;
  caches: Caches;
  /** These two are about the process and its installed files, which only the host's bundle can find. */
  metrics: typeof metrics;
  readManual: typeof readManual;
}

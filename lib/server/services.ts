import type { EventEmitter } from "node:events";
import type { Logger } from "pino";
import type { KnowledgeFiles } from "@/lib/report/knowledge";
import { loadKnowledgeFiles } from "@/lib/store/knowledge-files";
import type { Database } from "@/lib/store/tables";
import type { Provider } from "./access/oidc";
import type { PullOutcome } from "./pulls/running-pull";
import type { Settings } from "./settings";
import type { WorkerPool } from "./workers/pool";

/** What the routes and the background jobs share. */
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
}

/** Read anew each time, since another replica may have added to the store. */
export async function knowledgeFilesOf({ db, configuredFiles }: Services): Promise<KnowledgeFiles> {
  const stored = await loadKnowledgeFiles(db);
  return {
    catalogue: [...configuredFiles.catalogue, ...stored.catalogue],
    builds: [...configuredFiles.builds, ...stored.builds],
  };
}

import { loadCaptures, saveFailure, saveReport, unfinishedSnapshots } from "@/lib/store/snapshots";
import { knowledgeFilesOf, type Services } from "./services";
import type { Material } from "./workers/tasks";

export async function materialOf(services: Services, id: string): Promise<Material> {
  return { captures: await loadCaptures(services.db, id), files: await knowledgeFilesOf(services) };
}

/** Takes a committed snapshot to "ready" or "failed". If the store fails meanwhile, it stays "processing" and is resumed. */
export async function analyseSnapshot(services: Services, id: string): Promise<void> {
  const { db, log, analysts } = services;
  try {
    await analysts.run("report", await materialOf(services, id)).then(
      (report) => saveReport(db, id, report),
      (error: Error) => {
        log.error({ snapshot: id, err: error }, "analysis failed");
        return saveFailure(db, id, `The analysis failed: ${error.message}`);
      },
    );
  } catch (error) {
    log.error({ snapshot: id, err: error }, "the report could not be stored");
  }
}

/** Finishes what a killed server, this one or another replica, left half done. */
export async function resumeAnalyses(services: Services, createdBefore: Date): Promise<void> {
  for (const id of await unfinishedSnapshots(services.db, createdBefore)) await analyseSnapshot(services, id);
}

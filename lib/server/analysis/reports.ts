import { loadFreshness } from "@/lib/history/freshness";
import { saveReport } from "@/lib/history/snapshots";
import { analysedWith, isSameAnalysis } from "@/lib/report/analyse";
import { knowledgeWith } from "@/lib/report/knowledge";
import { clustersByPart, uncheckedByPull } from "@/lib/store/fleet/clusters";
import { timeOfFleet } from "@/lib/store/fleet/filters";
import { listOldBesidePulls } from "@/lib/store/fleet/upload-age";
import type { PackedReport } from "@/lib/store/packing";
import {
  findSnapshot,
  loadReport,
  saveFailure,
  type Snapshot,
  unfinishedSnapshots,
} from "@/lib/store/snapshots";
import type { Services } from "../services";
import { currentAnalysedWith, loadInput, loadKnowledge, loadPartInput } from "./inputs";

/**
 * Merges the reports of the snapshots that a frozen fleet was made from. One is analysed again if it has expired,
 * or if the rules have changed.
 */
async function frozenReport(services: Services, id: string): Promise<PackedReport> {
  const { db, analysts } = services;
  const files = await loadKnowledge(services);
  const current = analysedWith(knowledgeWith(files));
  const parts = [];
  for (const [part, keys] of await clustersByPart(db, id)) {
    const summary = (await findSnapshot(db, part))?.summary;
    const serves = summary && isSameAnalysis(summary.analysedWith, current);
    const stored = serves ? await loadReport(db, part) : undefined;
    const report =
      stored ?? (await analysts.run("report", await loadPartInput(services, id, part, keys))).body;
    parts.push({ report, keys });
  }
  const unchecked = [];
  // The pull that last saw a finding may expire, so once there is a first report, that is what keeps it.
  const first = await loadReport(db, id);
  for (const [pull, ids] of await uncheckedByPull(db, id)) {
    const report = first ?? (await shownReport(services, pull));
    if (report) unchecked.push({ report, ids });
  }
  const stale = new Set((await loadFreshness(db, id)).staleClusters);
  const old = await listOldBesidePulls(db, id, await timeOfFleet(db, id));
  return analysts.run("merge", { parts, files, unchecked, stale, old });
}

export async function currentReport(
  services: Services,
  { id, kind }: Pick<Snapshot, "id" | "kind">,
): Promise<PackedReport> {
  if (kind !== "shared") return services.analysts.run("report", await loadInput(services, id));
  const key = JSON.stringify([id, await currentAnalysedWith(services)]);
  return services.caches.frozenReports.forceFetch(key, {
    context: () => frozenReport(services, id),
  });
}

/** The report that the latest fleet's rows of this snapshot come from. Undefined if it was deleted meanwhile. */
export async function shownReport(services: Services, id: string): Promise<Uint8Array | undefined> {
  const snapshot = await findSnapshot(services.db, id);
  if (!snapshot?.summary) return undefined;
  return isSameAnalysis(snapshot.summary.analysedWith, await currentAnalysedWith(services))
    ? loadReport(services.db, id)
    : (await currentReport(services, snapshot)).body;
}

async function analyseAndSave(services: Services, id: string): Promise<void> {
  const { db, log, analysts } = services;
  try {
    const kind = (await findSnapshot(db, id))?.kind;
    const analysis =
      kind === "shared"
        ? frozenReport(services, id)
        : analysts.run("firstReport", { ...(await loadInput(services, id)), kind });
    await analysis.then(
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

/** Takes a committed snapshot to "ready" or "failed". If the store fails meanwhile, it stays "processing" and is resumed. */
export function analyseSnapshot(services: Services, id: string): Promise<void> {
  const { analyses } = services;
  const analysis = analyses.get(id) ?? analyseAndSave(services, id).finally(() => analyses.delete(id));
  analyses.set(id, analysis);
  return analysis;
}

/** Finishes what a killed server, this one or another replica, left half done. */
export async function resumeAnalyses(services: Services, createdBefore: Date): Promise<void> {
  for (const id of await unfinishedSnapshots(services.db, createdBefore)) await analyseSnapshot(services, id);
}

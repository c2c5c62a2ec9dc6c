// Brings a fleet's rows up to date after an upgrade, added facts or builds, an import or a deletion.
import { setTimeout } from "node:timers/promises";
import { rulesOf } from "@/lib/history/rules";
import { updateRanks } from "@/lib/history/screen-ranks";
import { analysedWith } from "@/lib/report/analyse";
import { knowledgeWith } from "@/lib/report/knowledge";
import { VERSION } from "@/lib/report/version";
import { listUnranked } from "@/lib/store/fleet/screen-ranks";
import { LATEST } from "@/lib/store/fleet/tables";
import type { Services } from "../services";
import { currentAnalysedWith, loadKnowledge, loadPartInput } from "./inputs";

const PATIENCE_MS = 1500;

async function refreshUntilCurrent(services: Services, scope: string): Promise<void> {
  for (let done = ""; ;) {
    const files = await loadKnowledge(services);
    const rules = rulesOf(analysedWith(knowledgeWith(files)));
    if (rules === done) return;
    const changed = await updateRanks(services.db, scope, rules, async (part, keys) => {
      // All of the snapshot is analysed, as it first was: a management cluster's row draws on its hosted clusters.
      const { captures } = await loadPartInput(services, scope, part, keys);
      return services.analysts.run("rank", { captures, files });
    });
    if (!changed) return;
    done = rules;
  }
}

/** Usually has nothing to do. Callers that come meanwhile share one run. */
export function rankFleet(services: Services, scope: string): Promise<void> {
  const { rankings } = services;
  const run =
    rankings.get(scope) ?? refreshUntilCurrent(services, scope).finally(() => rankings.delete(scope));
  rankings.set(scope, run);
  return run;
}

/** Waits long enough for a small fleet. A large one goes on in the background. Never throws. */
export async function refreshBriefly(services: Services, scope = LATEST): Promise<void> {
  const run = rankFleet(services, scope).catch((err: unknown) =>
    services.log.error({ err }, "ranking failed"),
  );
  await Promise.race([run, setTimeout(PATIENCE_MS, undefined, { ref: false })]);
}

/** The clusters whose rows were made by other rules than today's. */
export async function listOutdated(services: Services, scope: string): ReturnType<typeof listUnranked> {
  return listUnranked(services.db, scope, rulesOf(await currentAnalysedWith(services)));
}

/** Ranks from before new facts only misplace a cluster for a moment. Another release's could leave a whole tab empty. */
export async function requireRanks(services: Services, scope: string): Promise<void> {
  const outdated = await listOutdated(services, scope);
  if (outdated.some(({ rankedWith }) => !rankedWith.startsWith(`${VERSION} `)))
    await rankFleet(services, scope);
  else if (outdated.length > 0) await refreshBriefly(services, scope);
}

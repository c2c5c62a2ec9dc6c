// What a fleet's pages must say of data that is old, or was never there.
import { listOrigins } from "@/lib/store/fleet/origins";
import { LATEST } from "@/lib/store/fleet/tables";
import { listSources } from "@/lib/store/sources";
import type { Database } from "@/lib/store/tables";
import { loadStaleness } from "./stale";

export interface Freshness {
  /** Keys. */
  staleClusters: string[];
  /** The sources of those. */
  staleSources: string[];
  /** Guests are in their hosts' pulls, so no cluster is stale because of one. */
  staleGuests: string[];
  neverPulled: string[];
}

export async function listNeverPulled(db: Database): Promise<string[]> {
  const sources = await listSources(db);
  return sources.filter(({ configured, lastSuccess }) => configured && !lastSuccess).map(({ name }) => name);
}

/** A frozen fleet answers as of the time when it was frozen. A snapshot that is no fleet has nothing to say. */
export async function loadFreshness(db: Database, scope: string): Promise<Freshness> {
  const { isStale } = await loadStaleness(db, scope);
  const stale = (await listOrigins(db, scope)).filter(isStale);
  const sources = scope === LATEST ? await listSources(db) : [];
  return {
    staleClusters: stale.map((row) => row.cluster_key),
    staleSources: [...new Set(stale.map((row) => row.source))].sort(),
    staleGuests: sources.filter((each) => each.configured && each.host && each.stale).map(({ name }) => name),
    neverPulled: scope === LATEST ? await listNeverPulled(db) : [],
  };
}

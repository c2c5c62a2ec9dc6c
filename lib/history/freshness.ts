// What a fleet's pages must say of data that is old, or was never there.
import { LATEST } from "@/lib/store/fleet/tables";
import { listSources, type Source } from "@/lib/store/sources";
import type { Database } from "@/lib/store/tables";
import { listStale } from "./stale";

export interface Freshness {
  /** Keys. */
  staleClusters: string[];
  /** The sources of those. */
  staleSources: string[];
  /** Guests are in their hosts' pulls, so no cluster is stale because of one. */
  staleGuests: string[];
  neverPulled: string[];
}

export function neverPulled(sources: Source[]): string[] {
  return sources.filter(({ configured, lastSuccess }) => configured && !lastSuccess).map(({ name }) => name);
}

/** A frozen fleet answers as of the time when it was frozen. A snapshot that is no fleet has nothing to say. */
export async function loadFreshness(db: Database, scope: string): Promise<Freshness> {
  const stale = await listStale(db, scope);
  const sources = scope === LATEST ? await listSources(db) : [];
  return {
    staleClusters: stale.map((row) => row.cluster_key),
    staleSources: [...new Set(stale.map((row) => row.source))].sort(),
    staleGuests: sources.filter((each) => each.configured && each.host && each.stale).map(({ name }) => name),
    neverPulled: neverPulled(sources),
  };
}

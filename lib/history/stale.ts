import { listOrigins, type OriginRow } from "@/lib/store/fleet/origins";
import { type FleetClustersTable, LATEST } from "@/lib/store/fleet/tables";
import { listFreshPulls } from "@/lib/store/sources";
import type { Database } from "@/lib/store/tables";

type SourceRow = Pick<FleetClustersTable, "live" | "source" | "stale">;

export interface Staleness {
  /** No row from one of these snapshots is stale. */
  freshSnapshots: string[];
  isSourceStale(row: SourceRow): boolean;
  isStale(row: SourceRow & Pick<FleetClustersTable, "snapshot_id" | "seen_at">): boolean;
}

const wasStale = ({ stale }: SourceRow): boolean => stale === 1;

/** Tells which rows may be out of date. A frozen fleet answers as of the time when it was frozen. */
export async function loadStaleness(db: Database, scope: string): Promise<Staleness> {
  if (scope !== LATEST) return { freshSnapshots: [], isSourceStale: wasStale, isStale: wasStale };
  const lastPulls = new Map((await listFreshPulls(db)).map((pull) => [pull.name, pull]));
  return {
    freshSnapshots: [...lastPulls.values()].flatMap((pull) => pull.snapshot_id ?? []),
    isSourceStale: ({ live, source }) => live === 1 && !lastPulls.has(source),
    isStale({ live, source, snapshot_id, seen_at }) {
      if (live === 0) return false;
      const last = lastPulls.get(source);
      // A pull that is forbidden to list HostedClusters still succeeds, but their rows stay as old as they were.
      return !last || (snapshot_id !== last.snapshot_id && seen_at < (last.captured_at ?? ""));
    },
  };
}

/** Open pages ask this often, so the rows of fresh pulls, which are nearly all, are not read. */
export async function listStale(db: Database, scope: string): Promise<OriginRow[]> {
  const { freshSnapshots, isStale } = await loadStaleness(db, scope);
  return (await listOrigins(db, scope, freshSnapshots)).filter(isStale);
}

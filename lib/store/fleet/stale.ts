import type { Database } from "../tables";
import { type FleetClustersTable, LATEST } from "./tables";

type SourceRow = Pick<FleetClustersTable, "live" | "source" | "stale">;

interface Staleness {
  isSourceStale(row: SourceRow): boolean;
  isStale(row: SourceRow & Pick<FleetClustersTable, "snapshot_id" | "seen_at">): boolean;
}

const wasStale = ({ stale }: SourceRow): boolean => stale === 1;

/** Gives tests of what may be out of date. A frozen fleet keeps what was so when it was frozen. */
export async function stalenessOf(db: Database, scope: string): Promise<Staleness> {
  if (scope !== LATEST) return { isSourceStale: wasStale, isStale: wasStale };
  const now = new Date().toISOString();
  const fresh = await db
    .selectFrom("sources")
    .leftJoin("snapshots", "snapshots.id", "snapshot_id")
    .select(["name", "snapshot_id", "captured_at"])
    .where("failures", "=", 0)
    .where("configured_until", ">", now)
    // Null while its first pull is being stored.
    .where((where) => where("fresh_until", "is", null).or("fresh_until", ">=", now))
    .execute();
  const lastPulls = new Map(fresh.map((pull) => [pull.name, pull]));
  return {
    isSourceStale: ({ live, source }) => live === 1 && !lastPulls.has(source),
    isStale({ live, source, snapshot_id, seen_at }) {
      if (live === 0) return false;
      const last = lastPulls.get(source);
      // A pull that may not list HostedClusters succeeds, and leaves their rows as they were.
      return !last || (snapshot_id !== last.snapshot_id && seen_at < (last.captured_at ?? ""));
    },
  };
}

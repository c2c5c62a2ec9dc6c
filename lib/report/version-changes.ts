// Updates finished, version adoption, and the clusters that came and went during a period.
import { compareVersions } from "@/lib/release/version";
import type { FinishedUpdate, Named, PeriodChanges, Some, UpdatesTo, VersionFact } from "./changes";

export type VersionChanges = Pick<PeriodChanges, "updates" | "adoption" | "clusters">;

interface Ends {
  first: VersionFact;
  last: VersionFact;
  /** When it took on the presence that `last` has. */
  movedAt: string;
}

const newestFirst = (a: { version: string | null }, b: { version: string | null }): number =>
  a.version && b.version ? compareVersions(b.version, a.version) : Number(!a.version) - Number(!b.version);

/** A year of a large fleet is too many facts to hold, so they are added one by one. */
export class VersionTally {
  private readonly clusters = new Map<string, Ends>();
  private readonly updates = new Map<string, UpdatesTo>();

  constructor(
    private readonly from: string,
    private readonly limit: number,
  ) {}

  /** Takes each cluster's last fact before the period, and then those within it, the oldest first. */
  add(fact: VersionFact): void {
    const { cluster, clusterName, at } = fact;
    const ends = this.clusters.get(cluster);
    if (!ends) return void this.clusters.set(cluster, { first: fact, last: fact, movedAt: at });
    const earlier = new Map<string | null, string | null>([[null, ends.last.version], ...ends.last.pools]);
    for (const [pool, version] of [...fact.pools, [null, fact.version] as const]) {
      const from = earlier.get(pool);
      if (from && version && from !== version)
        this.addUpdate(version, { cluster, clusterName, pool, from, at });
    }
    if (fact.presence !== ends.last.presence) ends.movedAt = at;
    ends.last = fact;
  }

  private addUpdate(version: string, update: FinishedUpdate): void {
    const to = this.updates.get(version) ?? {
      version,
      clusters: 0,
      pools: 0,
      updates: { total: 0, items: [] },
    };
    this.updates.set(version, to);
    to[update.pool === null ? "clusters" : "pools"]++;
    to.updates.total++;
    if (to.updates.items.push(update) > 2 * this.limit) to.updates.items.splice(0, this.limit);
  }

  /** When it was first seen, if that was within the period. */
  firstSeen(cluster: string): string | undefined {
    const at = this.clusters.get(cluster)?.first.at;
    return at && at > this.from ? at : undefined;
  }

  result(): VersionChanges {
    const adoption = new Map<string | null, VersionChanges["adoption"][number]>();
    const count = ({ presence, version }: VersionFact, side: "before" | "after"): void => {
      if (presence !== "present") return;
      const counts = adoption.get(version) ?? { version, before: 0, after: 0 };
      adoption.set(version, { ...counts, [side]: counts[side] + 1 });
    };
    const moved: Record<VersionFact["presence"], (Named & { at: string })[]> = {
      present: [],
      left: [],
      retired: [],
    };
    for (const { first, last, movedAt } of this.clusters.values()) {
      const wasKnown = first.at <= this.from;
      if (wasKnown) count(first, "before");
      count(last, "after");
      if (!wasKnown || first.presence !== last.presence)
        moved[last.presence].push({ cluster: last.cluster, clusterName: last.clusterName, at: movedAt });
    }
    const latest = <Item extends { at: string }>(items: Item[], total = items.length): Some<Item> => ({
      total,
      items: items.toSorted((a, b) => Date.parse(b.at) - Date.parse(a.at)).slice(0, this.limit),
    });
    return {
      updates: [...this.updates.values()]
        .map((to) => ({ ...to, updates: latest(to.updates.items, to.updates.total) }))
        .sort(newestFirst),
      adoption: [...adoption.values()].sort(newestFirst),
      clusters: { joined: latest(moved.present), left: latest(moved.left), retired: latest(moved.retired) },
    };
  }
}

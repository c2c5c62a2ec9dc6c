// Every cluster's history.
import { sql } from "kysely";
import { groupBy } from "@/lib/fleet/group-by";
import { type FindingSummary, statusIn } from "@/lib/report/cluster-state";
import { inBatches } from "../batches";
import type { Database, SnapshotsTable } from "../tables";
import type { ClusterSummary, SightedState } from "./summaries";
import { clustersOfBases } from "./superseded";
import { LATEST, type SightingsTable } from "./tables";

export interface Sighting {
  snapshotId: string;
  key: string;
  live: boolean;
  seenAt: string;
  /** Null: the cluster is gone. */
  state: SightedState | null;
}

export function sightingOf(row: Omit<SightingsTable, "precedence">): Sighting {
  return {
    snapshotId: row.snapshot_id,
    key: row.cluster_key,
    live: row.live === 1,
    seenAt: row.seen_at,
    state: JSON.parse(row.state ?? "null") as Sighting["state"],
  };
}

type Origin = Pick<SnapshotsTable, "id" | "kind" | "created_at">;

function rowOf(
  snapshot: Origin,
  key: string,
  capturedAt: string | null,
  state: Sighting["state"],
): SightingsTable {
  const live = snapshot.kind === "pull";
  // An input from a clock that is ahead would otherwise stay the latest until its time came.
  const seen_at =
    capturedAt !== null && capturedAt > snapshot.created_at ? snapshot.created_at : (capturedAt ?? "");
  // A guest that was pulled by itself must not hide its control plane's findings.
  const hasControlPlane = live && (state?.covers.includes("control plane") ?? true);
  const digits = (time: string): string => time.replace(/\D/g, "").padStart(17, "0");
  return {
    snapshot_id: snapshot.id,
    cluster_key: key,
    live: live ? 1 : 0,
    seen_at,
    precedence: [Number(hasControlPlane), digits(seen_at), digits(snapshot.created_at), snapshot.id].join(""),
    state: state && JSON.stringify(state),
  };
}

/** The clusters that a source had before, and that its pull shows it no longer has. */
async function goneFrom(
  db: Database,
  snapshot: Origin,
  clusters: ClusterSummary[],
): Promise<SightingsTable[]> {
  const source = clusters.find(
    ({ listsHosted, columns, servedBy }) => listsHosted && servedBy === columns.name,
  );
  if (snapshot.kind !== "pull" || !source) return [];
  const present = new Set(clusters.map(({ key }) => key));
  const known = await db
    .selectFrom("fleet_clusters")
    .select("cluster_key")
    .where((where) => where.and({ scope: LATEST, live: 1, source: source.servedBy }))
    .where("seen_at", "<", source.capturedAt ?? "")
    .execute();
  return known
    .filter((row) => !present.has(row.cluster_key))
    .map((row) => rowOf(snapshot, row.cluster_key, source.capturedAt, null));
}

/** The clusters that an upload's base had, and that the added files show to be others. */
async function supersededBy(
  db: Database,
  snapshot: Origin,
  clusters: ClusterSummary[],
): Promise<SightingsTable[]> {
  if (snapshot.kind !== "upload") return [];
  const before = await clustersOfBases(db, snapshot.id);
  for (const { key } of clusters) before.delete(key);
  return [...before].map(([key, seenAt]) => rowOf(snapshot, key, seenAt, null));
}

export async function addSightings(
  db: Database,
  snapshot: Origin,
  clusters: ClusterSummary[],
): Promise<void> {
  const rows = [
    ...clusters.map(({ key, capturedAt, state }) => rowOf(snapshot, key, capturedAt, state)),
    ...(await goneFrom(db, snapshot, clusters)),
    ...(await supersededBy(db, snapshot, clusters)),
  ];
  for (const batch of inBatches(rows)) await db.insertInto("sightings").values(batch).execute();
}

/**
 * With `keepGone`, a cluster that the snapshot found to be gone stays so. That record lasts as long as a sighting
 * from before it does, in an upload or a pinned pull, which would otherwise be the latest again.
 */
export async function dropSightings(db: Database, id: string, { keepGone = false } = {}): Promise<void> {
  const staying = db
    .selectFrom("fleet_clusters as shown")
    .select("shown.scope")
    .where("shown.scope", "=", LATEST)
    .where("shown.cluster_key", "=", sql.ref<string>("sightings.cluster_key"))
    .where("shown.snapshot_id", "!=", id);
  // Leaving out the clusters that stay in the fleet spares reading their whole history at each expiry.
  const leaving = await db
    .selectFrom("sightings")
    .select("cluster_key")
    .where("snapshot_id", "=", id)
    .where((where) => where("state", "is", null).or(where.not(where.exists(staying))))
    .execute();
  const keys = leaving.map((row) => row.cluster_key);
  const dropped = db.deleteFrom("sightings").where("snapshot_id", "=", id);
  await (keepGone ? dropped.where("state", "is not", null) : dropped).execute();
  for (const batch of inBatches(keys))
    await db
      .deleteFrom("sightings")
      .where("cluster_key", "in", batch)
      .where("state", "is", null)
      .where(({ and, exists, not, selectFrom }) => {
        const expired = selectFrom("snapshots")
          .select("id")
          .whereRef("id", "=", "sightings.snapshot_id")
          .where((where) => where.or({ id, status: "deleted" }));
        const earlier = selectFrom("sightings as earlier")
          .select("earlier.live")
          .whereRef("earlier.cluster_key", "=", "sightings.cluster_key")
          .whereRef("earlier.seen_at", "<=", "sightings.seen_at")
          .where("earlier.state", "is not", null);
        return and([exists(expired), not(exists(earlier))]);
      })
      .execute();
}

/** Each cluster's sightings, the newest first. */
export async function historiesOf(db: Database, keys: string[]): Promise<Map<string, Sighting[]>> {
  const sightings: Sighting[][] = [];
  for (const batch of inBatches(keys)) {
    const rows = await db
      .selectFrom("sightings")
      .selectAll()
      .where("cluster_key", "in", batch)
      .orderBy("seen_at", "desc")
      .orderBy("precedence", "desc")
      .execute();
    sightings.push(rows.map(sightingOf));
  }
  return groupBy(sightings.flat(), (sighting) => sighting.key);
}

/**
 * When a finding's unbroken run began, given its cluster's sightings from the latest backwards.
 * `known` is what was worked out before, perhaps from snapshots that have since expired.
 */
export function sinceOf(
  finding: FindingSummary,
  newestFirst: Sighting[],
  known?: string | null,
): string | null {
  let since: string | null = null;
  let clearAt = "";
  for (const { state, seenAt } of newestFirst) {
    const status = state ? statusIn(state, finding) : "not-collected";
    if (status === "open") since = seenAt || since;
    if (status === "clear") {
      clearAt = seenAt;
      break;
    }
  }
  return known && known > clearAt && (since === null || known < since) ? known : since;
}

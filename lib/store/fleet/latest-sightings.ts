// Which of a cluster's sightings is its latest.
import { groupBy } from "@/lib/fleet/group-by";
import { statusIn } from "@/lib/report/cluster-state";
import type { Database } from "../tables";
import { type Sighting, sightingOf } from "./sightings";

function tellsAllOf(one: Sighting, other: Sighting): boolean {
  const told = ({ state }: Sighting): string[] => (state ? [...state.covers, ...state.decided] : []);
  return told(other).every((part) => told(one).includes(part));
}

/** An upload takes a pull's place only if it is newer, and can tell all that the pull could. */
function outdoes(upload: Sighting, pull: Sighting): boolean {
  return upload.seenAt > pull.seenAt && Boolean(upload.state?.isWhole) && tellsAllOf(upload, pull);
}

/** Of two uploads of one moment, such as a dump and a cut copy of it, the lesser must not hide a finding. */
function isFuller(upload: Sighting, other: Sighting): boolean {
  const { state } = other;
  if (!state || upload.seenAt !== other.seenAt || !tellsAllOf(upload, other)) return false;
  return upload.state?.findings.some((finding) => statusIn(state, finding) === "not-collected") ?? false;
}

/** A guest that answered by itself after its host had lost it has only moved. */
async function movedGuests(db: Database, gone: Sighting[], without: string): Promise<Sighting[]> {
  const moved = [];
  for (const { key, seenAt } of gone) {
    const row = await db
      .selectFrom("sightings")
      .selectAll()
      .where((where) => where.and({ cluster_key: key, live: 1 }))
      .where("seen_at", ">", seenAt)
      .where("snapshot_id", "!=", without)
      .orderBy("precedence", "desc")
      .limit(1)
      .executeTakeFirst();
    if (row) moved.push(sightingOf(row));
  }
  return moved;
}

/** For each cluster of a snapshot, its latest sighting. With `without`, as if that snapshot were not there. */
export async function latestSightings(
  db: Database,
  snapshotId: string,
  { without = "" } = {},
): Promise<Map<string, Sighting>> {
  const others = db
    .selectFrom("sightings as own")
    .innerJoin("sightings as other", "other.cluster_key", "own.cluster_key")
    .selectAll("other")
    .where("own.snapshot_id", "=", snapshotId)
    .where("other.snapshot_id", "!=", without);
  const pulls = await others
    .where("other.live", "=", 1)
    .where("other.precedence", "=", (query) =>
      query
        .selectFrom("sightings")
        .select("precedence")
        .whereRef("cluster_key", "=", "own.cluster_key")
        .where("live", "=", 1)
        .where("snapshot_id", "!=", without)
        .orderBy("precedence", "desc")
        .limit(1),
    )
    .execute();
  const uploads = await others.where("other.live", "=", 0).orderBy("other.precedence", "desc").execute();

  const latest = new Map(pulls.map((row) => [row.cluster_key, sightingOf(row)]));
  const gone = [...latest.values()].filter(({ state }) => !state);
  for (const guest of await movedGuests(db, gone, without)) latest.set(guest.key, guest);
  for (const [key, newestFirst] of groupBy(uploads.map(sightingOf), (upload) => upload.key)) {
    const pull = latest.get(key);
    const candidates = newestFirst.filter((each) => !pull || outdoes(each, pull));
    if (candidates.length > 0)
      latest.set(
        key,
        candidates.reduce((best, each) => (isFuller(each, best) ? each : best)),
      );
  }
  return latest;
}

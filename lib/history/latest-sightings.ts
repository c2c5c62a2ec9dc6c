// Which of a cluster's sightings is its latest.
import { groupBy } from "@/lib/cluster/group-by";
import { statusIn } from "@/lib/report/cluster-state";
import { loadRetirements } from "@/lib/store/fleet/decisions";
import { findLaterPull, loadCandidates, type Sighting } from "@/lib/store/fleet/sightings";
import type { Database } from "@/lib/store/tables";

/** `one` has data on every part of the cluster, and could run every check, that `other` could. */
function coversAsMuch(one: Sighting, other: Sighting): boolean {
  const told = ({ state }: Sighting): string[] => (state ? [...state.covers, ...state.decided] : []);
  return told(other).every((part) => told(one).includes(part));
}

/** An upload takes a pull's place only if it is newer, and can tell all that the pull could. */
function outdoes(upload: Sighting, pull: Sighting): boolean {
  return upload.seenAt > pull.seenAt && Boolean(upload.state?.isWhole) && coversAsMuch(upload, pull);
}

/** Two uploads can have one capture time, as a dump and a partial copy of it do. The partial one must not hide a finding. */
function isFuller(upload: Sighting, other: Sighting): boolean {
  const { state } = other;
  if (!state || upload.seenAt !== other.seenAt || !coversAsMuch(upload, other)) return false;
  return upload.state?.findings.some((finding) => statusIn(state, finding) === "not-collected") ?? false;
}

/** For each cluster of a snapshot, its latest sighting. With `without`, as if that snapshot were not there. */
export async function chooseLatest(
  db: Database,
  snapshotId: string,
  { without = "" } = {},
): Promise<Map<string, Sighting>> {
  const { pulls, uploads } = await loadCandidates(db, snapshotId, without);
  const latest = new Map(pulls.map((pull) => [pull.key, pull]));
  const retirements = await loadRetirements(db, [...latest.keys()]);
  // Whatever was captured after a retired pull takes its place, however little it holds.
  const isRetired = ({ key, seenAt }: Sighting): boolean => {
    const retirement = retirements.get(key);
    return retirement !== undefined && seenAt <= retirement.seen_at;
  };
  // A guest that is pulled directly after its management cluster stopped listing it has moved, and is not gone.
  for (const gone of pulls.filter((pull) => !pull.state || isRetired(pull)))
    latest.set(gone.key, (await findLaterPull(db, gone, without)) ?? gone);
  for (const [key, newestFirst] of groupBy(uploads, (upload) => upload.key)) {
    const pull = latest.get(key);
    const candidates = newestFirst.filter(
      (each) => !pull || outdoes(each, pull) || (isRetired(pull) && each.seenAt > pull.seenAt),
    );
    if (candidates.length > 0)
      latest.set(
        key,
        candidates.reduce((best, each) => (isFuller(each, best) ? each : best)),
      );
  }
  return latest;
}

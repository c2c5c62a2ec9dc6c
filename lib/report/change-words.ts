// The words for what changed in a period, the same on the page and in copied text.
import { counted, duration, utc } from "@/lib/cluster/wording";
import { minorOf } from "@/lib/release/version";
import type { Changes, Fate, Period, UpdatesTo } from "./changes";

export const FATE_TITLES: Record<Fate, string> = {
  new: "New",
  fixed: "Fixed",
  ageing: "Ageing",
  "not-collected": "No longer collected",
  left: "Left with its cluster",
  retired: "Retired with its cluster",
  withdrawn: "Withdrawn",
};

export const FATE_NOTES: Record<Fate, string> = {
  new: "First seen in this period, and open at its end.",
  fixed: "Its check ran again, with all that it needs, and no longer reports it.",
  ageing: "Open since before this period.",
  "not-collected": "Its check lacks something, or what was at fault is missing. It may still be there.",
  left: "Its source no longer has the cluster. It was not seen fixed.",
  retired: "Someone retired the cluster. It was not seen fixed.",
  withdrawn: "It went when the release facts or the rules changed, so it does not count as fixed.",
};

/** Shown even when empty. */
export const MAIN_FATES: Fate[] = ["new", "fixed", "ageing"];

export const MOVES = { joined: "First seen", left: "Left", retired: "Retired" } as const;

export const periodLabel = ({ from, to }: Period): string => `${utc(from).replace(" UTC", "")} to ${utc(to)}`;

export function ageAt(time: string, since: string): string {
  return duration(Math.floor((Date.parse(time) - Date.parse(since)) / 60_000));
}

export function tallyOf({ findings }: Changes): string {
  const groups = Object.entries(findings) as [Fate, { findings: number }][];
  return groups
    .filter(([fate, group]) => group.findings > 0 || MAIN_FATES.includes(fate))
    .map(([fate, group]) => `${group.findings.toLocaleString("en")} ${FATE_TITLES[fate].toLowerCase()}`)
    .join(", ");
}

export function updatedLabel({ clusters, pools }: Pick<UpdatesTo, "clusters" | "pools">): string {
  return [clusters > 0 && counted(clusters, "cluster"), pools > 0 && counted(pools, "pool")]
    .filter(Boolean)
    .join(" and ");
}

export const versionLabel = (version: string | null): string => version ?? "not collected";

type Adoption = Changes["adoption"];

export function adoptionByMinor(adoption: Adoption): (Adoption[number] & { versions: Adoption })[] {
  const minors = new Map<string | null, Adoption[number] & { versions: Adoption }>();
  for (const row of adoption) {
    const version = row.version && minorOf(row.version);
    const { before = 0, after = 0, versions = [] } = minors.get(version) ?? {};
    versions.push(row);
    minors.set(version, { version, before: before + row.before, after: after + row.after, versions });
  }
  return [...minors.values()];
}

/** What the reader must know before taking a quiet period for a good one. */
export function caveatsOf({
  from,
  completeFrom,
  filling,
  stale,
  unexplained,
  stillNotCollected,
}: Changes): string[] {
  const isOrAre = (count: number, noun: string): string =>
    `${counted(count, noun)} ${count === 1 ? "is" : "are"}`;
  return [
    filling && "Snapshots from before the upgrade are still being read, so changes may be missing.",
    completeFrom === null &&
      "Nothing is recorded yet: the fleet has had no pull, and no upload with a capture time.",
    completeFrom !== null && completeFrom > from && `The record is complete only from ${utc(completeFrom)}.`,
    stale > 0 && `${isOrAre(stale, "cluster")} stale, so later changes there are not known.`,
    stillNotCollected > 0 &&
      `${isOrAre(stillNotCollected, "finding")} still not collected, since before this period.`,
    unexplained > 0 &&
      `${counted(unexplained, "finding")} ended in a way that an earlier release did not record.`,
  ].filter((caveat) => caveat !== false);
}

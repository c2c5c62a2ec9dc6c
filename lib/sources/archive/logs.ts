// The few facts that are taken from log files. No log text is kept.
import type { Kind } from "@/lib/capture/kinds";
import { kindOfResource } from "./layout";

/** The commit that a HyperShift operator names as it starts, in either of its log formats. */
export function startupIn(head: string): { manager: string; commit: string } | undefined {
  const line =
    /Starting (hypershift-(?:operator|controlplane)-manager).{0,200}?openshift\/hypershift: ([0-9a-f]{7,40})\b/;
  const [, manager, commit] = line.exec(head) ?? [];
  return manager && commit ? { manager, commit } : undefined;
}

/** The last moment in a `timestamp` file, whose lines are Go's: `2021-08-03 12:11:56.915 +0200 CEST m=+1.6`. */
export function latestTimeIn(text: string): number | undefined {
  const lines = text.matchAll(/^(\d{4}-\d\d-\d\d) (\d\d:\d\d:\d\d)(?:\.\d+)? ([+-]\d\d)(\d\d)/gm);
  const times = [...lines].map(([, day, time, hours, minutes]) =>
    Date.parse(`${day}T${time}${hours}:${minutes}`),
  );
  return times.reduce((latest, time) => (time > latest ? time : latest), 0) || undefined;
}

/** The kinds that the API server refused to a collector. */
export function forbiddenIn(text: string): Kind[] {
  const refusals = text.matchAll(
    /cannot (?:list|get) resource \\?"([a-z]+)\\?" in API group \\?"([a-z0-9.-]*)\\?"/g,
  );
  return [
    ...new Set([...refusals].flatMap(([, plural = "", group = ""]) => kindOfResource(group, plural) ?? [])),
  ];
}

import type { z } from "zod";
import { ApiError } from "@/lib/api/endpoint";
import type { periodQuery } from "@/lib/api/endpoints/changes";
import type { Period } from "@/lib/report/changes";

const DAY = 86_400_000;

/** A time with no zone is in UTC, whatever the server's is. */
const startOf = (moment: string): number => Date.parse(/T[\d:.]+$/.test(moment) ? `${moment}Z` : moment);

/** A date takes in all of that day. Nothing is later than now. */
export function endOf(moment: string | undefined): string {
  const given = moment === undefined ? Infinity : startOf(moment) + (moment.includes("T") ? 0 : DAY - 1);
  return new Date(Math.min(given, Date.now())).toISOString();
}

export function periodOf(query: z.output<typeof periodQuery>): Period {
  const to = endOf(query.to);
  const start = query.from === undefined ? Date.parse(to) - query.days * DAY : startOf(query.from);
  if (start >= Date.parse(to))
    throw new ApiError(400, "bad_request", "The period must start before it ends, and not in the future.");
  return { from: new Date(start).toISOString(), to };
}

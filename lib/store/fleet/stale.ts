import type { Database } from "../tables";
import { type FleetClustersTable, LATEST } from "./tables";

/** Gives a test of whether a row may be out of date. A frozen fleet keeps what was so when it was frozen. */
export async function staleSources(
  db: Database,
  scope: string,
): Promise<(row: Pick<FleetClustersTable, "live" | "source" | "stale">) => boolean> {
  if (scope !== LATEST) return ({ stale }) => stale === 1;
  const now = new Date().toISOString();
  const fresh = await db
    .selectFrom("sources")
    .select("name")
    .where("failures", "=", 0)
    .where("configured_until", ">", now)
    // Null while its first pull is being stored.
    .where((where) => where("fresh_until", "is", null).or("fresh_until", ">=", now))
    .execute();
  const names = new Set(fresh.map(({ name }) => name));
  return ({ live, source }) => live === 1 && !names.has(source);
}

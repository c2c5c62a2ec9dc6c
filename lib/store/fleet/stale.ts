import type { Database } from "../tables";
import { type FleetClustersTable, LATEST } from "./tables";

/** Gives a test of whether a row may be out of date. A frozen fleet keeps what was so when it was frozen. */
export async function staleSources(
  db: Database,
  scope: string,
): Promise<(row: Pick<FleetClustersTable, "live" | "source" | "stale">) => boolean> {
  if (scope !== LATEST) return ({ stale }) => stale === 1;
  return () => !db;
}

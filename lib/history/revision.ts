import { createHash } from "node:crypto";
import type { FleetOverview } from "@/lib/report/fleet";
import { listEssentials } from "@/lib/store/fleet/open-findings";
import type { Database } from "@/lib/store/tables";

/** Names what the latest fleet's pages say. A pull that finds nothing changed leaves it as it was. */
export async function revisionOf(
  db: Database,
  { capturedAt, trend, ...figures }: FleetOverview,
): Promise<string> {
  const essentials = (await listEssentials(db)).sort();
  return createHash("sha256")
    .update(JSON.stringify([figures, essentials]))
    .digest("hex")
    .slice(0, 16);
}

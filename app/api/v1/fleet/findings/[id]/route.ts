import { ApiError } from "@/lib/api/endpoint";
import * as api from "@/lib/api/endpoints/fleet";
import { shownReport } from "@/lib/server/analysis/reports";
import { route } from "@/lib/server/http/route";
import { partWithFinding, uncheckedByPull } from "@/lib/store/fleet/clusters";
import { LATEST } from "@/lib/store/fleet/tables";

export const GET = route(api.getFinding, async ({ params: { id } }, services) => {
  const { db, analysts } = services;
  const part = await partWithFinding(db, LATEST, id);
  const report = part && (await shownReport(services, part));
  const found = report && (await analysts.run("finding", { report, id }));
  if (part && found) {
    const unchecked = (await uncheckedByPull(db, LATEST)).get(part)?.includes(id) || undefined;
    return { ...found, finding: { ...found.finding, unchecked }, snapshotId: part };
  }
  throw new ApiError(
    404,
    "not_found",
    "The fleet has no such finding now. Its cluster's timeline says what became of it.",
  );
});

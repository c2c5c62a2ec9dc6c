import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import * as api from "@/lib/api/endpoints/snapshots";
import { route } from "@/lib/server/http/route";
import { reportAs, requireSnapshot } from "@/lib/server/http/snapshots";
import { maskOldReport } from "@/lib/store/old-secrets";

export const GET = route(api.getReport, async ({ params, query }, services) => {
  const snapshot = await requireSnapshot(services, params.id);
  const packed = await reportAs(services, snapshot, query.as);
  // Passed on as text: parsing a large report here would hold up other requests.
  const json = maskOldReport((await promisify(gunzip)(packed)).toString());
  return new Response(json, { headers: { "content-type": "application/json" } });
});

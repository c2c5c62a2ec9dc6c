import { ApiError } from "@/lib/api/endpoint";
import * as api from "@/lib/api/endpoints/preflight";
import { mergePreflights, type Preflight } from "@/lib/hashes/preflight";
import { preflightRows } from "@/lib/hashes/preflight-summary";
import { toCsv } from "@/lib/report/csv";
import { LATEST } from "@/lib/store/fleet/tables";
import { materialsOf } from "../analysis";
import { type Call, route } from "../route";
import type { Services } from "../services";
import { requireSnapshot } from "./snapshots";

async function predict(
  { params, query: { builds, ...target } }: Pick<Call<typeof api.getPreflight>, "params" | "query">,
  services: Services,
): Promise<Preflight> {
  if (!target.operator && !target.release) {
    throw new ApiError(
      400,
      "bad_request",
      "Name an operator tag or commit, a control plane release, or both.",
    );
  }
  if (params.id !== LATEST) await requireSnapshot(services, params.id);
  const parts: Preflight[] = [];
  for await (const material of materialsOf(services, params.id)) {
    parts.push(await services.analysts.run("preflight", { ...material, target, builds }));
  }
  const [first, ...others] = parts;
  if (!first)
    throw new ApiError(
      409,
      "empty_fleet",
      "The fleet has no cluster yet. Choose a snapshot, upload a dump or connect a management cluster.",
    );
  return mergePreflights(first, others);
}

export const preflightRoutes = [
  route(api.getPreflight, predict),

  route(api.getPreflightCsv, async (call, services) => {
    const headers = {
      "content-type": "text/csv; charset=utf-8",
      "content-disposition": 'attachment; filename="skewscope-preflight.csv"',
    };
    return new Response(toCsv(preflightRows(await predict(call, services))), { headers });
  }),
];

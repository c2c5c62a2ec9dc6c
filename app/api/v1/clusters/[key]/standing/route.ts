import { ApiError } from "@/lib/api/endpoint";
import * as api from "@/lib/api/endpoints/decisions";
import { loadStanding } from "@/lib/history/standing";
import { route } from "@/lib/server/http/route";

export const GET = route(api.getStanding, async ({ params }, { db }) => {
  const standing = await loadStanding(db, params.key);
  if (standing) return standing;
  throw new ApiError(404, "not_found", "That cluster is not in the fleet, and is not known to have been.");
});

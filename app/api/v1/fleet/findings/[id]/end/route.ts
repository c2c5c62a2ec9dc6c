import { ApiError } from "@/lib/api/endpoint";
import * as api from "@/lib/api/endpoints/changes";
import { findEnd } from "@/lib/history/finding-ends";
import { route } from "@/lib/server/http/route";

export const GET = route(api.getFindingEnd, async ({ params: { id } }, { db }) => {
  const end = await findEnd(db, id);
  if (end) return end;
  throw new ApiError(
    404,
    "not_found",
    "This server has no record that such a finding ended. Its upload may have been deleted, or the link cut short.",
  );
});

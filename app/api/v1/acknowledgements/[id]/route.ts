import { ApiError } from "@/lib/api/endpoint";
import * as api from "@/lib/api/endpoints/acknowledgements";
import { route } from "@/lib/server/http/route";
import { findAcknowledgement, withdrawAcknowledgement } from "@/lib/store/acknowledgements";

export const DELETE = route(api.withdrawAcknowledgement, async ({ params: { id }, caller }, { db }) => {
  await withdrawAcknowledgement(db, id, caller.name);
  const withdrawn = await findAcknowledgement(db, id);
  if (withdrawn) return withdrawn;
  throw new ApiError(404, "not_found", "There is no such acknowledgement.");
});

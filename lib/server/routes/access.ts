import { ApiError } from "@/lib/api/endpoint";
import * as api from "@/lib/api/endpoints/access";
import { listAuditEvents } from "@/lib/store/audit";
import { createToken, listTokens, revokeToken } from "@/lib/store/tokens";
import type { Caller } from "../access/caller";
import { route } from "../route";

/** A leaked token that could make another would outlive its own revocation. */
function requirePerson({ via }: Caller): void {
  if (via === "token")
    throw new ApiError(
      403,
      "forbidden",
      "A token cannot manage tokens. Use the Access page or `skewscope token`.",
    );
}

export const accessRoutes = [
  route(api.listTokens, async ({ caller }, { db }) => {
    requirePerson(caller);
    return { items: await listTokens(db) };
  }),

  route(api.createToken, async ({ caller, body }, { db }) => {
    requirePerson(caller);
    return createToken(db, { ...body, createdBy: caller.name });
  }),

  route(api.revokeToken, async ({ caller, params }, { db }) => {
    requirePerson(caller);
    if (!(await revokeToken(db, params.id))) throw new ApiError(404, "not_found", "There is no such token.");
    return params;
  }),

  route(api.listAuditEvents, ({ query }, { db }) => listAuditEvents(db, query)),
];

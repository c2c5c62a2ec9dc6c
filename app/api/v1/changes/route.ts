import * as api from "@/lib/api/endpoints/changes";
import { loadChanges } from "@/lib/history/changes";
import { periodOf } from "@/lib/server/http/period";
import { route } from "@/lib/server/http/route";

export const GET = route(api.getChanges, ({ query }, { db }) =>
  loadChanges(db, periodOf(query), query.limit),
);

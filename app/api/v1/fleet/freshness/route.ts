import * as api from "@/lib/api/endpoints/sources";
import { loadFreshness } from "@/lib/history/freshness";
import { route } from "@/lib/server/http/route";

export const GET = route(api.getFreshness, ({ query }, { db }) => loadFreshness(db, query.snapshot));

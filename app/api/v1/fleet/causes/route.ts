import * as api from "@/lib/api/endpoints/fleet";
import { listCauses } from "@/lib/history/clusters";
import { route } from "@/lib/server/http/route";
import { requireScope } from "@/lib/server/http/snapshots";

export const GET = route(api.listCauses, async ({ query }, services) =>
  listCauses(services.db, await requireScope(services, query.snapshot), query),
);

import { setTimeout } from "node:timers/promises";
import { sql } from "kysely";
import { ApiError } from "@/lib/api/endpoint";
import * as api from "@/lib/api/endpoints/service";
import { CHECKS } from "@/lib/report/checks";
import { readManual } from "../manual";
import { metrics } from "../metrics";
import { route } from "../route";

const READY_WITHIN_MS = 2000;

export const serviceRoutes = [
  route(api.health, async () => ({ status: "ok" as const })),
  route(api.readiness, async (_, { db }) => {
    const answered = sql`select 1`.execute(db).then(
      () => true,
      () => false,
    );
    if (await Promise.race([answered, setTimeout(READY_WITHIN_MS, false)])) return { status: "ok" as const };
    throw new ApiError(503, "store_unavailable", "The store does not answer.");
  }),
  route(api.getMetrics, ({ origin }, services) => metrics(services, origin)),
  route(api.listChecks, async () =>
    CHECKS.map(({ id, title, rule, screen }) => ({ id, title, rule, screen })),
  ),
  route(api.getManual, readManual),
];

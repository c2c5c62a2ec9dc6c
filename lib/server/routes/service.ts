import * as api from "@/lib/api/endpoints/service";
import { CHECKS } from "@/lib/report/checks";
import { readManual } from "../manual";
import { metrics } from "../metrics";
import { route } from "../route";
import { storeAnswers, storeUnavailable } from "../store-health";

export const serviceRoutes = [
  route(api.health, async () => ({ status: "ok" as const })),
  route(api.readiness, async (_, { db }) => {
    if (await storeAnswers(db)) return { status: "ok" as const };
    throw storeUnavailable();
  }),
  route(api.getMetrics, ({ origin }, services) => metrics(services, origin)),
  route(api.listChecks, async () =>
    CHECKS.map(({ id, title, rule, screen }) => ({ id, title, rule, screen })),
  ),
  route(api.getManual, readManual),
];

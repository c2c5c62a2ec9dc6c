import * as api from "@/lib/api/endpoints/service";
import { CHECKS } from "@/lib/report/checks";
import { readManual } from "../manual";
import { route } from "../route";

export const serviceRoutes = [
  route(api.health, async () => ({ status: "ok" as const })),
  route(api.listChecks, async () =>
    CHECKS.map(({ id, title, rule, screen }) => ({ id, title, rule, screen })),
  ),
  route(api.getManual, readManual),
];

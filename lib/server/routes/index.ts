import { getOpenApi } from "@/lib/api/endpoints/service";
import { openApiDocument } from "../openapi";
import { type Route, route } from "../route";
import { accessRoutes } from "./access";
import { buildRoutes } from "./builds";
import { exportRoutes } from "./exports";
import { fleetRoutes } from "./fleet";
import { historyRoutes } from "./history";
import { preflightRoutes } from "./preflight";
import { catalogueRoutes } from "./catalogue";
import { serviceRoutes } from "./service";
import { signInRoutes } from "./sign-in";
import { snapshotRoutes } from "./snapshots";
import { sourceRoutes } from "./sources";

export const ROUTES: Route[] = [
  route(getOpenApi, async ({ origin }) =>
    openApiDocument(
      ROUTES.map(({ endpoint }) => endpoint),
      origin,
    ),
  ),
  ...serviceRoutes,
  ...signInRoutes,
  ...accessRoutes,
  ...snapshotRoutes,
  ...exportRoutes,
  ...fleetRoutes,
  ...historyRoutes,
  ...sourceRoutes,
  ...catalogueRoutes,
  ...preflightRoutes,
  ...buildRoutes,
  // One line for each file of this folder.
];

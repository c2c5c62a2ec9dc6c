import type { Route } from "../route";
import { fleetRoutes } from "./fleet";
import { preflightRoutes } from "./preflight";
import { serviceRoutes } from "./service";
import { snapshotRoutes } from "./snapshots";
import { sourceRoutes } from "./sources";

export const ROUTES: Route[] = [
  ...serviceRoutes,
  ...snapshotRoutes,
  ...fleetRoutes,
  ...sourceRoutes,
  ...preflightRoutes,
  // One line for each file of this folder.
];

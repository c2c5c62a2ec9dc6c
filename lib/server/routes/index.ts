import type { Route } from "../route";
import { exportRoutes } from "./exports";
import { accessRoutes } from "./access";
import { fleetRoutes } from "./fleet";
import { preflightRoutes } from "./preflight";
import { catalogueRoutes } from "./catalogue";
import { serviceRoutes } from "./service";
import { signInRoutes } from "./sign-in";
import { snapshotRoutes } from "./snapshots";
import { sourceRoutes } from "./sources";

export const ROUTES: Route[] = [
  ...serviceRoutes,
  ...signInRoutes,
  ...accessRoutes,
  ...snapshotRoutes,
  ...exportRoutes,
  ...fleetRoutes,
  ...sourceRoutes,
  ...catalogueRoutes,
  ...preflightRoutes,
  // One line for each file of this folder.
];

import type { Route } from "../route";
import { accessRoutes } from "./access";
import { fleetRoutes } from "./fleet";
import { preflightRoutes } from "./preflight";
import { serviceRoutes } from "./service";
import { signInRoutes } from "./sign-in";
import { snapshotRoutes } from "./snapshots";
import { sourceRoutes } from "./sources";

export const ROUTES: Route[] = [
  ...serviceRoutes,
  ...signInRoutes,
  ...accessRoutes,
  ...snapshotRoutes,
  ...fleetRoutes,
  ...sourceRoutes,
  ...preflightRoutes,
  // One line for each file of this folder.
];

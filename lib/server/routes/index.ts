import type { Route } from "../route";
import { preflightRoutes } from "./preflight";
import { serviceRoutes } from "./service";
import { snapshotRoutes } from "./snapshots";

export const ROUTES: Route[] = [
  ...serviceRoutes,
  ...snapshotRoutes,
  ...preflightRoutes,
  // One line for each file of this folder.
];

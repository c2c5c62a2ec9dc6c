import type { Route } from "../route";
import { preflightRoutes } from "./preflight";
import { serviceRoutes } from "./service";
import { snapshotRoutes } from "./snapshots";
import { sourceRoutes } from "./sources";

export const ROUTES: Route[] = [
  ...serviceRoutes,
  ...snapshotRoutes,
  ...sourceRoutes,
  ...preflightRoutes,
  // One line for each file of this folder.
];

import type { Route } from "../route";
import { serviceRoutes } from "./service";
import { snapshotRoutes } from "./snapshots";

export const ROUTES: Route[] = [
  ...serviceRoutes,
  ...snapshotRoutes,
  // One line for each file of this folder.
];

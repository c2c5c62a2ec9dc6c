import type { Endpoint } from "../endpoint";
import * as access from "./access";
import * as acknowledgements from "./acknowledgements";
import * as builds from "./builds";
import * as catalogue from "./catalogue";
import * as changes from "./changes";
import * as configs from "./configs";
import * as decisions from "./decisions";
import * as exported from "./exports";
import * as fleet from "./fleet";
import * as history from "./history";
import * as nodes from "./nodes";
import * as plan from "./plan";
import * as preflight from "./preflight";
import * as service from "./service";
import * as snapshots from "./snapshots";
import * as sources from "./sources";

const FILES = [
  service,
  access,
  snapshots,
  exported,
  fleet,
  history,
  changes,
  sources,
  catalogue,
  preflight,
  builds,
  configs,
  nodes,
  plan,
  decisions,
  acknowledgements,
  // One line for each file of this folder.
];

const isEndpoint = (value: unknown): value is Endpoint => Object.hasOwn(Object(value) as object, "access");

/** The whole API. The OpenAPI document describes these, and the server refuses any other. */
export const ENDPOINTS: Endpoint[] = FILES.flatMap((file) => Object.values<unknown>(file)).filter(isEndpoint);

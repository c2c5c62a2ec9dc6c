import type { Migration } from "kysely";
import * as snapshots from "./001-snapshots";

/** Run in the order of their names. Never edit one that has been released: add another. */
export const MIGRATIONS: Record<string, Migration> = {
  "001-snapshots": snapshots,
};

import { type BuildTable, bundledBuilds } from "@/lib/mcs-hash/builds";
import { bundledCatalogue, type Catalogue } from "@/lib/release/catalogue";

/** What checks know besides the Capture. Users can add to both. */
export interface Knowledge {
  catalogue: Catalogue;
  builds: BuildTable;
}

export const bundledKnowledge: Knowledge = { catalogue: bundledCatalogue, builds: bundledBuilds };

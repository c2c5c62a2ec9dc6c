import { addBuilds, type BuildFile, type BuildTable, bundledBuilds } from "@/lib/mcs-hash/builds";
import { addFacts, bundledCatalogue, type Catalogue, type CatalogueFile } from "@/lib/release/catalogue";

/** What checks know besides the Capture. */
export interface Knowledge {
  catalogue: Catalogue;
  builds: BuildTable;
}

/** What users have added to it. */
export interface KnowledgeFiles {
  catalogue: CatalogueFile[];
  builds: BuildFile[];
}

export const bundledKnowledge: Knowledge = { catalogue: bundledCatalogue, builds: bundledBuilds };

export function knowledgeWith(files: KnowledgeFiles): Knowledge {
  return {
    catalogue: addFacts(bundledCatalogue, files.catalogue),
    builds: addBuilds(bundledBuilds, files.builds),
  };
}

import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { Command } from "commander";
import { addFacts, bundledCatalogue, catalogueFileSchema, MAX_FACTS_PER_FILE } from "@/lib/release/catalogue";
import { describeFacts } from "@/lib/release/describe";
import { printable } from "@/lib/report/render-text";
import { readCatalogueFile, readJsonFile } from "../options";

const add = new Command("add")
  .description("Read which OS a release ships from its release info. Needs no network.")
  .argument(
    "<file...>",
    "`oc adm release info` text or JSON, image-references or release controller JSON; - is standard input",
  )
  .option(
    "-o, --output <file>",
    "the catalogue file to write, or to extend if it exists",
    "skewscope-catalogue.json",
  )
  .addHelpText(
    "after",
    `
Example:
  oc adm release info 4.15.25 -o json > release-4.15.25.json
  skewscope catalogue add release-4.15.25.json
  skewscope check dump.tar.gz --catalogue skewscope-catalogue.json`,
  )
  .action(async (paths: string[], { output }: { output: string }) => {
    const earlier = existsSync(output)
      ? [await readJsonFile(output, catalogueFileSchema, "a catalogue file")]
      : [];
    const read = await Promise.all(paths.map(readCatalogueFile));
    const facts = addFacts(bundledCatalogue, [...earlier, ...read]).added;
    if (facts.length > MAX_FACTS_PER_FILE) {
      throw new Error(
        `${output} would hold over ${MAX_FACTS_PER_FILE} facts. Name another file with --output.`,
      );
    }
    await writeFile(output, `${JSON.stringify({ schemaVersion: 1, facts }, null, 2)}\n`);
    for (const line of describeFacts(read.flatMap((file) => file.facts))) console.log(printable(line));
    console.log(`Wrote ${output}. Pass it with --catalogue, or add it on the server's Catalogue page.`);
  });

export const catalogue = new Command("catalogue").description("add facts about releases").addCommand(add);

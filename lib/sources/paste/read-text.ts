import type { Root, Warning } from "@/lib/capture/capture";
import { RootBuilder } from "@/lib/capture/root-builder";
import { readInventory } from "./inventory";
import { linesOf } from "./lines";
import { readOcVersion } from "./oc-version";
import { readRpmOutput } from "./rpm";
import { readTables } from "./tables";

/**
 * Reads what people put in tickets and chat: `oc get` tables, `rpm -q`, `oc version` and inventories, in any mix.
 * Null when it holds none of them. With warnings but no roots, it was recognised and could not be read.
 */
export function readText(text: string, path: string): { roots: Root[]; warnings: Warning[] } | null {
  const lines = linesOf(text, path);
  const readings = [...readTables(lines), readRpmOutput(lines), readOcVersion(lines), readInventory(lines)];
  const roots: Root[] = [];
  const warnings = readings.flatMap((reading) => {
    const builder = new RootBuilder();
    for (const { kind, object, source } of reading.found) builder.add(kind, object, source);
    if (reading.incomplete) builder.cover(reading.incomplete, "unreadable");
    if (reading.found.length > 0) roots.push(builder.build({ path, layout: "loose", capturedAt: null }));
    return [...reading.warnings, ...builder.warnings];
  });
  return roots.length > 0 || warnings.length > 0 ? { roots, warnings } : null;
}

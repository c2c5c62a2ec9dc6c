import { styleText } from "node:util";
import type { Warning } from "@/lib/capture/capture";
import { printable, type Style, type Terminal } from "@/lib/report/render-text";

const STYLES: Record<Style, Parameters<typeof styleText>[0]> = {
  critical: ["bold", "red"],
  warning: ["bold", "yellow"],
  info: ["bold", "blue"],
  strong: "bold",
  faint: "dim",
  command: "cyan",
};

export function terminal(): Terminal {
  // hasColors honours NO_COLOR and TERM=dumb.
  const coloured = process.stdout.isTTY && process.stdout.hasColors();
  return {
    paint: (style, text) => (coloured ? styleText(STYLES[style], text) : text),
    columns: process.stdout.columns || 110,
  };
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}

/** On standard error, so that they do not mix with what a script reads. */
export function printWarnings(warnings: Warning[]): void {
  for (const { path, message } of warnings) console.error(printable(`warning: ${path}: ${message}`));
}

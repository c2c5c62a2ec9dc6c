import { fstatSync, writeFileSync } from "node:fs";
import { getSystemErrorMap, styleText } from "node:util";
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

/** Makes every command exit with 2 if standard output does not take all that is written to it. */
export function failOnLostOutput(): void {
  const { stdout } = process;
  // Node.js writes to a file once, and ignores how little of it a disk that is filling up took.
  if (fstatSync(stdout.fd).isFile())
    stdout._write = (chunk: Buffer, _encoding, done) => {
      try {
        writeFileSync(stdout.fd, chunk);
      } catch (error) {
        return done(error as Error);
      }
      done();
    };
  stdout.on("error", ({ code, errno = 0, message }: NodeJS.ErrnoException) => {
    // `skewscope check | head` closes the pipe early, which is no failure.
    if (code === "EPIPE") process.exit();
    console.error(`error: The output is incomplete: ${getSystemErrorMap().get(errno)?.[1] ?? message}.`);
    process.exit(2);
  });
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);
}

/** On standard error, so that they do not mix with what a script reads. */
export function printWarnings(warnings: Warning[]): void {
  for (const { path, message } of warnings) console.error(printable(`warning: ${path}: ${message}`));
}

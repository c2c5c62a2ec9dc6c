import type { Capture } from "@/lib/capture/capture";
import { readPaths } from "@/lib/sources/archive/node/read";

const QUIET_MS = 1000;
const REDRAW_MS = 100;

/** Reads the inputs. In a terminal, a long read shows how far it is. */
export async function readWithProgress(paths: string[]): Promise<Capture> {
  const { stderr } = process;
  if (!stderr.isTTY) return readPaths(paths);
  let nextDraw = performance.now() + QUIET_MS;
  const draw = (line: string): boolean => stderr.cursorTo(0) && stderr.write(line) && stderr.clearLine(1);
  try {
    return await readPaths(paths, (bytes) => {
      if (performance.now() < nextDraw) return;
      nextDraw = performance.now() + REDRAW_MS;
      draw(`Reading… ${Math.round(bytes / 1e6).toLocaleString("en")} MB`);
    });
  } finally {
    draw("");
  }
}

import { getHeapStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

const MUCH_GARBAGE = 192 * 2 ** 20;

/** An upload's memory goes to the next one, perhaps on another thread, and an idle thread collects no garbage. */
export function returnMemory(): void {
  const { used_heap_size, external_memory } = getHeapStatistics();
  if (used_heap_size + external_memory < MUCH_GARBAGE) return;
  // V8 keeps the last text that a regular expression matched, which may be a whole Capture.
  /^/.test("");
  setFlagsFromString("--expose-gc");
  (runInNewContext("gc") as () => void)();
}

import { getHeapStatistics, setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { InputError } from "@/lib/capture/input-error";
import type { Job, Reply } from "./pool";
import { TASKS } from "./tasks";

const MUCH_GARBAGE = 192 * 2 ** 20;

/** An upload's memory goes to the next one, perhaps on another thread, and an idle thread collects no garbage. */
function returnMemory(): void {
  const { used_heap_size, external_memory } = getHeapStatistics();
  if (used_heap_size + external_memory < MUCH_GARBAGE) return;
  // V8 keeps the last text that a regular expression matched, which may be a whole Capture.
  /^/.test("");
  setFlagsFromString("--expose-gc");
  (runInNewContext("gc") as () => void)();
}

export default async function run({ task, input }: Job): Promise<Reply> {
  try {
    return { value: await TASKS[task](input as never) };
  } catch (error) {
    // An error loses its class between threads, so a refusal travels as data.
    if (error instanceof InputError) return { refusal: { code: error.code, message: error.message } };
    throw error;
  } finally {
    if (task === "read" || task === "firstReport") returnMemory();
  }
}

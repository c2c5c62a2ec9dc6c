// In a reader's thread: asks the serving thread for memory as an upload's text grows.
import { once } from "node:events";
import type { MessagePort } from "node:worker_threads";
import type { Bytes } from "@/lib/sources/archive/unpack/bytes";

/** The first step is not asked for, so a small upload never waits. */
export const STEP_BYTES = 16 * 2 ** 20;

/** Counts over all of an upload's files, since what is kept of each adds up. The answer to a count is true or false. */
export function pacedBy(port: MessagePort): (bytes: Bytes) => Bytes {
  let [read, allowed] = [0, STEP_BYTES];
  return async function* (bytes) {
    for await (const chunk of bytes) {
      read += chunk.length;
      if (read > allowed) {
        allowed = Math.ceil(read / STEP_BYTES) * STEP_BYTES;
        port.postMessage(allowed);
        const [isGranted] = (await once(port, "message")) as [boolean];
        if (!isGranted) throw new Error("No memory was granted.");
      }
      yield chunk;
    }
  };
}

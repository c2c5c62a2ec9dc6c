import type { KeptCount } from "@/lib/capture/kept-counts";
import type { PickedFile } from "./picked-files";

/** All that is uploaded. */
export interface Reduced {
  name: string;
  /** The Capture, as gzipped JSON. */
  body: Blob;
  inputBytes: number;
  kept: KeptCount[];
}

export type WorkerMessage = { progress: number } | { reduced: Reduced } | { error: string };

/** Reduces files to their Capture in a Web Worker, so that the page stays responsive and can cancel at any point. */
export function reduce(
  files: PickedFile[],
  signal: AbortSignal,
  onProgress: (share: number) => void,
): Promise<Reduced> {
  signal.throwIfAborted();
  const worker = new Worker(new URL("./reduce-worker.ts", import.meta.url), { type: "module" });
  return new Promise<Reduced>((resolve, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason));
    worker.onerror = () =>
      reject(new Error("The browser could not read the files. Reload the page, or use `skewscope push`."));
    worker.onmessage = ({ data }: MessageEvent<WorkerMessage>) => {
      if ("progress" in data) onProgress(data.progress);
      else if ("reduced" in data) resolve(data.reduced);
      else reject(new Error(data.error));
    };
    worker.postMessage(files);
  }).finally(() => worker.terminate());
}

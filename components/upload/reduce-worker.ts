import "@/lib/api/jitless";
import { keptCounts } from "@/lib/capture/kept-counts";
import { blobInputs } from "@/lib/sources/archive/blob-inputs";
import { readInputs } from "@/lib/sources/archive/read-inputs";
import { type Sorted, sortFile } from "@/lib/sources/archive/release-info";
import type { PickedFile } from "./picked-files";
import type { Outgoing, Reduced, WorkerMessage } from "./reduce";

const send = (message: WorkerMessage): void => self.postMessage(message);

async function reduceFiles(files: PickedFile[]): Promise<Reduced> {
  const inputBytes = files.reduce((sum, { content }) => sum + content.size, 0);
  let shown = 0;
  const inputs = blobInputs(files, (position) => {
    const percent = Math.floor((100 * position) / inputBytes);
    if (percent > shown) send({ progress: (shown = percent) / 100 });
  });
  // The server knows whether it is one, and refuses what is of no use alone.
  const capture = await readInputs(inputs, { isAddition: true });
  const gzipped = new Blob([JSON.stringify(capture)]).stream().pipeThrough(new CompressionStream("gzip"));
  return {
    name: capture.name,
    body: await new Response(gzipped).blob(),
    inputBytes,
    kept: keptCounts(capture),
  };
}

async function readFiles(files: PickedFile[]): Promise<Outgoing> {
  const outgoing: Outgoing = { catalogue: [] };
  const inputs = [];
  for (const file of files) {
    const asInput: Sorted = { isInput: true };
    // A folder's thousands of files are not looked through. One that cannot be opened is reported as an input.
    const { facts, isInput } = file.path.includes("/")
      ? asInput
      : await sortFile(file.path, file.content).catch(() => asInput);
    if (facts) outgoing.catalogue.push(facts);
    if (isInput) inputs.push(file);
  }
  if (inputs.length > 0 || outgoing.catalogue.length === 0) outgoing.reduced = await reduceFiles(inputs);
  return outgoing;
}

self.onmessage = ({ data }: MessageEvent<PickedFile[]>) =>
  readFiles(data).then(
    (outgoing) => send({ outgoing }),
    (error: Error) => send({ error: error.message }),
  );

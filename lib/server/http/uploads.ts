import type { IncomingMessage } from "node:http";
import { MessageChannel, type MessagePort } from "node:worker_threads";
import { ApiError } from "@/lib/api/endpoint";
import { streamOf } from "@/lib/sources/archive/unpack/bytes";
import type { PackedCapture } from "@/lib/store/packing";
import type { Services } from "../services";
import { type Claim, MEMORY_PER_BYTE } from "../workers/memory";

/** Each thread has a heap of its own, so more of them cost memory. */
export const READER_THREADS = 2;
/** An upload mostly waits on the network, so a thread takes several. */
export const UPLOADS_PER_THREAD = 8;
const MAX_UPLOADS = READER_THREADS * UPLOADS_PER_THREAD;
const MAX_SILENCE_MS = 2 * 60_000;
/** In all. An upload that waits is not read, so this must be less than the silence that ends it. */
const MAX_WAIT_MS = 90_000;
export const RETRY_AFTER_SECONDS = 30;

/** Answers a reader's requests for memory. */
function grantFrom(claim: Claim): { port: MessagePort; wasRefused(): boolean; close(): void } {
  const { port1, port2 } = new MessageChannel();
  let [waited, isGranted] = [0, true];
  const closed = new AbortController();
  async function answer(bytes: number): Promise<void> {
    const [since, patience] = [Date.now(), AbortSignal.timeout(Math.max(0, MAX_WAIT_MS - waited))];
    isGranted = await claim.growTo(bytes * MEMORY_PER_BYTE, AbortSignal.any([patience, closed.signal]));
    // Also keeps the timeout from being collected as garbage while only `any` refers to it.
    waited = patience.aborted ? MAX_WAIT_MS : waited + Date.now() - since;
    port1.postMessage(isGranted);
  }
  port1.on("message", (bytes: number) => void answer(bytes));
  return {
    port: port2,
    wasRefused: () => !isGranted,
    close() {
      closed.abort();
      port1.close();
    },
  };
}

/** Reduces a request's body to its Capture as it arrives, within the memory that `claim` is granted. None of the body is stored. */
async function readUpload(
  { readers, uploads, memory }: Services,
  incoming: IncomingMessage,
  options: { name: string; isAddition: boolean },
  claim: Claim,
): Promise<PackedCapture> {
  if (uploads.size >= MAX_UPLOADS) {
    throw new ApiError(
      429,
      "too_many_uploads",
      `The server is at its limit of ${MAX_UPLOADS} uploads at once. Try again in a moment.`,
    );
  }
  uploads.add(incoming);
  // A sender that has gone silent would keep its place for ever.
  incoming.setTimeout(MAX_SILENCE_MS);
  incoming.once("end", () => incoming.setTimeout(0));
  const grants = grantFrom(claim);
  try {
    // A refusal stops the reading early, and still needs the connection for its answer.
    const body = streamOf(incoming.iterator({ destroyOnReturn: false }));
    return await readers.run("read", { ...options, body, fileBytes: memory.fileBytes, memory: grants.port });
  } catch (error) {
    if (incoming.readableAborted)
      throw new ApiError(400, "aborted", "The upload was interrupted, so nothing was stored.");
    if (!grants.wasRefused()) throw error;
    throw new ApiError(
      429,
      "too_many_uploads",
      "Other large uploads are using the server's memory. Nothing was stored. Try again in a moment.",
    );
  } finally {
    grants.close();
    uploads.delete(incoming);
  }
}

/** `commit` stores the upload's Capture. Its memory is held until that snapshot's first analysis, which needs it too, is over. */
export async function takeUpload<Created extends { id: string }>(
  services: Services,
  incoming: IncomingMessage,
  options: { name: string; isAddition: boolean },
  commit: (capture: PackedCapture) => Promise<Created>,
): Promise<Created> {
  const claim = services.memory.claim();
  let analysis: Promise<void> | undefined;
  try {
    const created = await commit(await readUpload(services, incoming, options, claim));
    analysis = services.analyses.get(created.id);
    return created;
  } finally {
    void Promise.resolve(analysis).finally(claim.release);
  }
}

/** SQLite and PostgreSQL give a code. An error from a worker, which writes a zip to disk, keeps only its message. */
export function isStorageFull({ code = "", message }: NodeJS.ErrnoException): boolean {
  return (
    ["SQLITE_FULL", "SQLITE_IOERR_WRITE", "53100"].includes(code) || /^(ENOSPC|EDQUOT|EFBIG):/.test(message)
  );
}

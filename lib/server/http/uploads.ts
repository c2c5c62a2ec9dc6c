import type { IncomingMessage } from "node:http";
import { ApiError } from "@/lib/api/endpoint";
import { streamOf } from "@/lib/sources/archive/unpack/bytes";
import type { PackedCapture } from "@/lib/store/packing";
import type { Services } from "../services";

/** Each thread has a heap of its own, so more of them cost memory. */
export const READER_THREADS = 2;
/** An upload mostly waits on the network, so a thread takes several. */
export const UPLOADS_PER_THREAD = 8;
const MAX_UPLOADS = READER_THREADS * UPLOADS_PER_THREAD;
const MAX_SILENCE_MS = 2 * 60_000;

/** Reduces a request's body to its Capture as it arrives. None of the body is stored. */
export async function readUpload(
  { readers, uploads }: Services,
  incoming: IncomingMessage,
  name: string,
  isAddition = false,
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
  try {
    // A refusal stops the reading early, and still needs the connection for its answer.
    const body = streamOf(incoming.iterator({ destroyOnReturn: false }));
    return await readers.run("read", { body, name, isAddition });
  } catch (error) {
    if (incoming.readableAborted)
      throw new ApiError(400, "aborted", "The upload was interrupted, so nothing was stored.");
    throw error;
  } finally {
    uploads.delete(incoming);
  }
}

/** SQLite and PostgreSQL give a code. An error from a worker, which writes a zip to disk, keeps only its message. */
export function isStorageFull({ code = "", message }: NodeJS.ErrnoException): boolean {
  return (
    ["SQLITE_FULL", "SQLITE_IOERR_WRITE", "53100"].includes(code) || /^(ENOSPC|EDQUOT|EFBIG):/.test(message)
  );
}

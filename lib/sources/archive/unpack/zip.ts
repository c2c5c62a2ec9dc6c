import { type FileEntry, Reader, ZipReader } from "@zip.js/zip.js/lib/zip-core-native.js";
import { LimitError } from "../limits";
import { type Bytes, bytesOf, DamagedError } from "./bytes";
import type { Entry, Seekable } from "./entry";
import { salvageZip } from "./zip-salvage";

class SeekableReader extends Reader<Seekable> {
  constructor(private readonly file: Seekable) {
    super(file);
    this.size = file.size;
  }

  override readUint8Array(offset: number, length: number): Promise<Uint8Array> {
    return this.file.read(offset, Math.max(0, Math.min(length, this.size - offset)));
  }
}

/** Stored, deflate and deflate64. */
const METHODS = [0, 8, 9];

async function* contentOf(entry: FileEntry): Bytes {
  if (entry.encrypted) throw new DamagedError("it needs a password, so unzip it first");
  if (!METHODS.includes(entry.compressionMethod))
    throw new DamagedError(
      "it is compressed by a method other than deflate, so unpack the zip first, with `7z x`",
    );
  let fail: (reason: unknown) => void = () => undefined;
  const pipe = new TransformStream<Uint8Array, Uint8Array>({
    start: (controller) => void (fail = (reason) => controller.error(reason)),
  });
  entry.getData(pipe.writable).catch(fail);
  try {
    yield* bytesOf(pipe.readable);
  } catch {
    throw new DamagedError("its compressed data is damaged");
  }
}

/** `onCount` is told how many entries the index states, so that too many can be refused before they are listed. */
export async function* zipEntries(file: Seekable, onCount: (count: number) => void): AsyncGenerator<Entry> {
  const zip = new ZipReader(new SeekableReader(file), {
    useWebWorkers: false,
    checkCrc32: true,
    filenameValidation: "tolerant",
  });
  let listed = 0;
  let stated = 0;
  try {
    for await (const entry of zip.getEntriesGenerator({ onprogress: (_, total) => void (stated = total) })) {
      if (listed++ === 0) onCount(stated);
      if (entry.directory) yield { path: "", open: async function* () {} };
      else
        yield {
          path: entry.filename,
          size: entry.uncompressedSize,
          isCompressed: true,
          isLink: entry.symlink,
          open: () => contentOf(entry),
        };
    }
  } catch (error) {
    if (error instanceof LimitError) throw error;
    if (listed === 0) yield* salvageZip(file);
    throw new DamagedError("its index is missing or damaged");
  }
}

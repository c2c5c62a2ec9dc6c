import { on } from "node:events";
import { type FileHandle, open, unlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createGunzip, type Gunzip } from "node:zlib";
import type { Bytes } from "../unpack/bytes";
import type { Platform } from "../unpack/codecs";
import type { Seekable } from "../unpack/entry";

/** zlib fills the next chunk on another thread while this one is parsed. A large one evens out their work. */
const OUTPUT_CHUNK = 4 * 2 ** 20;

async function feed(zlib: Gunzip, compressed: Bytes): Promise<void> {
  // zlib drops the last chunk's output if it learns at the same time that the input is cut short.
  for await (const chunk of compressed) {
    await new Promise((resolve) => zlib.write(chunk, resolve));
    if (zlib.destroyed) return;
  }
  zlib.end();
}

/** Unlike the stream's own iterator, `on` hands over what was unpacked before an error. */
async function* through(zlib: Gunzip, compressed: Bytes): Bytes {
  const output = on(zlib, "data", { close: ["end"], highWaterMark: 2 });
  feed(zlib, compressed).catch((error: Error) => zlib.destroy(error));
  try {
    for await (const [chunk] of output) yield chunk as Uint8Array;
  } finally {
    zlib.on("error", () => undefined).destroy();
  }
}

export async function seekableFile(file: FileHandle): Promise<Seekable> {
  return {
    size: (await file.stat()).size,
    async read(offset, length) {
      const { buffer, bytesRead } = await file.read(new Uint8Array(length), 0, length, offset);
      return buffer.subarray(0, bytesRead);
    },
    close: () => file.close(),
  };
}

/** The file loses its name before it gets any content, so not even a crash leaves an archive behind. */
async function spool(bytes: Bytes): Promise<Seekable> {
  const path = join(tmpdir(), `skewscope-${crypto.randomUUID()}`);
  const file = await open(path, "wx+", 0o600);
  try {
    await unlink(path);
    await writeFile(file, bytes);
    return await seekableFile(file);
  } catch (error) {
    await file.close();
    throw error;
  }
}

export const NODE_PLATFORM: Platform = {
  gunzip: (compressed) => through(createGunzip({ chunkSize: OUTPUT_CHUNK }), compressed),
  spool,
};

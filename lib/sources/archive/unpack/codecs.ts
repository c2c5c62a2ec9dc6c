import { type Bytes, bytesOf, DamagedError, streamOf } from "./bytes";
import { type Seekable, seekableBlob } from "./entry";
import { withoutTextAfterXz } from "./last-words";
import { unxzAdvice } from "./other-formats";

export type Decoder = (compressed: Bytes) => Bytes;

/** What a browser and Node.js do differently. */
export interface Platform {
  gunzip: Decoder;
  /** Holds a zip that arrives as a stream, since a zip is read from its end. */
  spool(bytes: Bytes): Promise<Seekable>;
}

const WRITE_BYTES = 128 * 1024;

function decompressionStream(format: CompressionFormat): Decoder {
  async function* paced(compressed: Bytes): Bytes {
    // Each write is unpacked whole, and can grow a thousandfold.
    for await (const chunk of compressed) {
      for (let start = 0; start < chunk.length; start += WRITE_BYTES)
        yield chunk.subarray(start, start + WRITE_BYTES);
    }
    // Closing a stream that is cut short discards its queued output. One more write waits for that to be read.
    yield new Uint8Array();
  }
  return (compressed) => bytesOf(streamOf(paced(compressed)).pipeThrough(new DecompressionStream(format)));
}

export const WEB_PLATFORM: Platform = {
  gunzip: decompressionStream("gzip"),
  spool: async (bytes) => seekableBlob(await new Response(streamOf(bytes)).blob()),
};

export const inflate = decompressionStream("deflate-raw");

/** The library's word for a stream whose headers are sound, and ask for something that it lacks. */
const XZ_OPTIONS_ERROR = /error code 6$/;

export async function loadUnxz(path: string): Promise<Decoder> {
  const library = await import("xz-decompress");
  // It is CommonJS: Node.js puts its exports under `default`, and bundlers do not.
  const { XzReadableStream } = library.default ?? library;
  return async function* (compressed) {
    try {
      yield* bytesOf(new XzReadableStream(streamOf(withoutTextAfterXz(compressed))));
    } catch (error) {
      throw XZ_OPTIONS_ERROR.test(String(error)) ? new DamagedError(unxzAdvice(path)) : error;
    }
  };
}

/** Tells a decoder's own failure, which is damage, from one of its source, such as an aborted upload. */
export async function* decode(decoder: Decoder, compressed: Bytes): Bytes {
  let sourceFailure: unknown;
  async function* watched(): Bytes {
    try {
      yield* compressed;
    } catch (error) {
      // Ending in place of failing lets the decoder hand over what it holds.
      sourceFailure = error;
    }
  }
  try {
    yield* decoder(watched());
  } catch (error) {
    if (sourceFailure || error instanceof DamagedError) throw sourceFailure ?? error;
    throw new DamagedError("its compressed data ends early or is damaged");
  }
  if (sourceFailure) throw sourceFailure;
}

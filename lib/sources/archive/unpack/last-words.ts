// ssh and oc print a line, such as "Connection closed.", into the stream that carried an archive.
// Decompressors take it for damage.
import { type Bytes, concat } from "./bytes";
import type { Decoder } from "./codecs";

/** The last bytes are searched for such text, and for the archive's own end before it. */
const END_BYTES = 1024;

function isText(byte: number): boolean {
  return (byte >= 0x20 && byte < 0x7f) || [0x09, 0x0a, 0x0d, 0x1b].includes(byte);
}

function textStart(end: Uint8Array): number {
  return end.findLastIndex((byte) => !isText(byte)) + 1;
}

/** Passes the bytes on, with the last of them replaced by what `ending` makes of them. */
async function* withEnding(bytes: Bytes, ending: (end: Uint8Array) => Iterable<Uint8Array>): Bytes {
  let held: Uint8Array = new Uint8Array();
  for await (const chunk of bytes) {
    const isLarge = chunk.length >= END_BYTES;
    const ready = isLarge ? held.length : Math.max(0, held.length - END_BYTES);
    if (ready > 0) yield held.subarray(0, ready);
    held = isLarge ? chunk : concat([held.subarray(ready), chunk]);
  }
  if (held.length > END_BYTES) yield held.subarray(0, -END_BYTES);
  yield* ending(held.subarray(-END_BYTES));
}

/** An xz stream ends in "YZ", after a byte that is no text. */
export function withoutTextAfterXz(compressed: Bytes): Bytes {
  return withEnding(compressed, (end) => {
    const start = textStart(end);
    return [end[start] === 0x59 && end[start + 1] === 0x5a ? end.subarray(0, start + 2) : end];
  });
}

/** Whether the text follows gzip's last field, the unpacked length, whose own bytes may look like text. */
function followsLength(end: Uint8Array, length: number): boolean {
  const view = new DataView(end.buffer, end.byteOffset, end.length);
  const start = textStart(end);
  return [0, 1, 2, 3, 4].some(
    (back) => start >= back && start - back + 4 < end.length && view.getUint32(start - back, true) === length,
  );
}

/**
 * gzip's end has no mark, so the text is written to the decoder by itself. A failure there is no damage
 * if all that the archive says it holds has come out.
 */
export function allowingTextAfter(gunzip: Decoder): Decoder {
  return async function* (compressed) {
    let length = 0;
    let beforeFailure: Uint8Array | undefined;
    const apart = withEnding(compressed, function* (end) {
      const start = textStart(end);
      yield end.subarray(0, start);
      if (start === end.length) return;
      beforeFailure = end;
      yield end.subarray(start);
    });
    try {
      for await (const chunk of gunzip(apart)) {
        length = (length + chunk.length) >>> 0;
        yield chunk;
      }
    } catch (error) {
      if (!beforeFailure || !followsLength(beforeFailure, length)) throw error;
    }
  };
}

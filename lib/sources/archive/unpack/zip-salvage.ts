// A zip's index is at its end, so a truncated one has none. Each file also has a header of its own.
import { type Bytes, DamagedError } from "./bytes";
import { decode, inflate } from "./codecs";
import type { Entry, Seekable } from "./entry";

const HEADER = { signature: 0x04034b50, bytes: 30 };
const DESCRIPTOR = { signature: 0x08074b50, bytes: 16 };
const SIZE_FOLLOWS_DATA = 0b1000;
const STORED = 0;
const STEP = 2 ** 16;
const READ_AHEAD = 2 * STEP;

const decoder = new TextDecoder();

async function viewAt(file: Seekable, offset: number, length: number): Promise<DataView> {
  const bytes = await file.read(offset, length);
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

async function* range(file: Seekable, start: number, end: number): Bytes {
  for (let offset = start; offset < end; offset += STEP)
    yield await file.read(offset, Math.min(STEP, end - offset));
}

/** A zip that was written as a stream, as a Mac's is, states each size in a descriptor after the data. */
async function endByDescriptor(file: Seekable, start: number): Promise<number> {
  for (let offset = start; offset < file.size; offset += STEP) {
    const view = await viewAt(file, offset, STEP + DESCRIPTOR.bytes);
    for (let index = 0; index + DESCRIPTOR.bytes <= view.byteLength; index++) {
      const isMarked = view.getUint32(index, true) === DESCRIPTOR.signature;
      if (isMarked && view.getUint32(index + 8, true) === offset + index - start) return offset + index;
    }
  }
  return Infinity;
}

/** Reads ahead, so that each small header is not a read of its own. */
function buffered(file: Seekable): Seekable {
  let held: { start: number; bytes: Uint8Array } = { start: 0, bytes: new Uint8Array() };
  return {
    ...file,
    async read(offset, length) {
      const end = Math.min(offset + length, file.size);
      if (offset < held.start || end > held.start + held.bytes.length)
        held = { start: offset, bytes: await file.read(offset, length + READ_AHEAD) };
      return held.bytes.subarray(offset - held.start, end - held.start);
    },
  };
}

/** The files that are whole, from the start of the zip. */
export async function* salvageZip(zip: Seekable): AsyncGenerator<Entry> {
  const file = buffered(zip);
  for (let offset = 0; offset + HEADER.bytes <= file.size;) {
    const header = await viewAt(file, offset, HEADER.bytes);
    if (header.getUint32(0, true) !== HEADER.signature) return;
    const nameLength = header.getUint16(26, true);
    const path = decoder.decode(await file.read(offset + HEADER.bytes, nameLength));
    const start = offset + HEADER.bytes + nameLength + header.getUint16(28, true);
    const hasDescriptor = (header.getUint16(6, true) & SIZE_FOLLOWS_DATA) !== 0;
    const end = hasDescriptor ? await endByDescriptor(file, start) : start + header.getUint32(18, true);
    if (end > file.size) throw new DamagedError("it ends early");
    const isStored = header.getUint16(8, true) === STORED;
    const open = (): Bytes => (isStored ? range(file, start, end) : decode(inflate, range(file, start, end)));
    yield { path, isCompressed: true, open };
    offset = end + (hasDescriptor ? DESCRIPTOR.bytes : 0);
    // In zip64 the descriptor's two sizes are twice as wide.
    if (hasDescriptor && !(await startsHeader(file, offset))) offset += 8;
  }
}

async function startsHeader(file: Seekable, offset: number): Promise<boolean> {
  const view = await viewAt(file, offset, 4);
  return view.byteLength === 4 && view.getUint32(0, true) === HEADER.signature;
}

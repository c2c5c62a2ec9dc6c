// Lists a ustar, PAX or GNU tar. A library would make a web stream of each entry, which for the thousands
// that are skipped costs more than unzipping them, and would drop its queued entries where an archive is cut.
import { type ByteReader, DamagedError } from "./bytes";
import type { Entry } from "./entry";

export const TAR_BLOCK = 512;
const MAX_METADATA_BYTES = 2 ** 20;
/** tar pads to a whole record, which is 10 KiB unless it is told otherwise. */
const MAX_PADDING_BYTES = 2 ** 20;
const FILE_TYPES = ["0", "", "7"];
const LINK_TYPES = ["1", "2"];
const PAX = "x";
const GNU_LONG_NAME = "L";

const decoder = new TextDecoder();

function textAt(block: Uint8Array, start: number, length: number): string {
  let end = start;
  while (end < start + length && block[end]) end++;
  return end > start ? decoder.decode(block.subarray(start, end)) : "";
}

/** Octal digits or, when the top bit is set, GNU's base 256 for sizes from 8 GiB. */
function numberAt(block: Uint8Array, start: number, length: number): number {
  const isBinary = block[start] === 0x80;
  let value = 0;
  for (let index = start + Number(isBinary); index < start + length; index++) {
    const byte = block[index] ?? 0;
    if (isBinary) value = value * 256 + byte;
    else if (byte >= 0x30 && byte <= 0x37) value = value * 8 + byte - 0x30;
  }
  return value;
}

/** Goes by the checksum, which counts its own field as eight spaces. The oldest tars have no other mark. */
export function isTarHeader(block: Uint8Array): boolean {
  if (block.length < TAR_BLOCK) return false;
  const words = new DataView(block.buffer, block.byteOffset, TAR_BLOCK);
  let sum = 8 * 0x20;
  for (let index = 0; index < TAR_BLOCK; index += 4) {
    const word = words.getInt32(index);
    // Most of a header is zeros.
    if (word === 0 || index === 148 || index === 152) continue;
    sum += (word >>> 24) + ((word >> 16) & 0xff) + ((word >> 8) & 0xff) + (word & 0xff);
  }
  return sum === numberAt(block, 148, 8) && block.includes(0);
}

function nameIn(header: Uint8Array): string {
  // GNU tar, whose mark is "ustar ", keeps other things where the prefix would be.
  const prefix = textAt(header, 345, 155);
  const name = textAt(header, 0, 100);
  return prefix && textAt(header, 257, 6) === "ustar" ? `${prefix}/${name}` : name;
}

interface Overrides {
  path?: string;
  size?: number;
}

function overridesIn(body: Uint8Array, type: string): Overrides {
  if (type === GNU_LONG_NAME) return { path: textAt(body, 0, body.length) };
  const records = decoder.decode(body);
  const path = /(?:^|\n)\d+ path=([^\n]*)/.exec(records)?.[1];
  const digits = /(?:^|\n)\d+ size=(\d+)/.exec(records)?.[1];
  return { path, size: digits ? Number(digits) : undefined };
}

/**
 * Any block of zeros looks like a tar's end, also in the space that an unfinished download had reserved.
 * Reading on reaches gzip's checksum too, which is the only sign of damage inside a file.
 */
async function requireEnd(reader: ByteReader): Promise<void> {
  const end = reader.position;
  let strayBytes = 0;
  for await (const chunk of reader.rest()) {
    for (const byte of chunk) if (byte !== 0) strayBytes++;
    // A line that ssh or oc printed after the archive does no harm.
    if (strayBytes > TAR_BLOCK) throw new DamagedError("more data follows its end, such as another archive");
    if (reader.position - end > MAX_PADDING_BYTES) throw new DamagedError("the rest of it is zeros");
  }
}

/** Folders and devices are listed without a path, so that they count as entries and are never read. */
export async function* tarEntries(reader: ByteReader): AsyncGenerator<Entry> {
  let overrides: Overrides | undefined;
  for (;;) {
    const header = reader.take(TAR_BLOCK) ?? (await reader.read(TAR_BLOCK));
    if (!isTarHeader(header)) {
      if (header.some((byte) => byte !== 0)) throw new DamagedError("a header is damaged");
      return await requireEnd(reader);
    }
    const type = header[156] ? String.fromCharCode(header[156]) : "";
    const describesNext = type === PAX || type === GNU_LONG_NAME;
    const size = (describesNext ? undefined : overrides?.size) ?? numberAt(header, 124, 12);
    const end = reader.position + size;
    const isLink = LINK_TYPES.includes(type);
    const path = isLink || FILE_TYPES.includes(type) ? (overrides?.path ?? nameIn(header)) : "";
    if (describesNext && size > MAX_METADATA_BYTES) throw new DamagedError("a header is damaged");
    // One header that describes an entry is part of it. More of them count, or there would be no end to them.
    if (!describesNext || overrides)
      yield { path, size, isLink, modified: numberAt(header, 136, 12) * 1000, open: () => reader.until(end) };
    if (describesNext) overrides = overridesIn(reader.take(size) ?? (await reader.read(size)), type);
    // GNU tar puts a link's long target, of type K, between its long name and the link itself.
    else if (type !== "K") overrides = undefined;
    const next = Math.ceil(end / TAR_BLOCK) * TAR_BLOCK;
    if (!reader.take(next - reader.position)) await reader.skipTo(next);
  }
}

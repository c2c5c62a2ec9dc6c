// Opens archives, and the archives inside them, by their content.
import { enforce, type Limits } from "../limits";
import { ByteReader, type Bytes, DamagedError } from "./bytes";
import { decode, type Decoder, loadUnxz, type Platform } from "./codecs";
import type { Entry } from "./entry";
import { allowingTextAfter } from "./last-words";
import { isTarHeader, TAR_BLOCK, tarEntries } from "./tar";

/** An entry with its whole path, and the paths of the archives around it, outermost first. */
export interface FoundFile extends Entry {
  archives: string[];
}

export interface Visitor {
  /** Called for every file, before any of it is read. */
  wants(file: FoundFile): boolean;
  wantsArchive(file: FoundFile): boolean;
  /** Gets a file that is no archive, decompressed. */
  read(file: FoundFile, content: ByteReader): Promise<void>;
  linked(file: FoundFile): void;
  damaged(file: FoundFile, cause: string, isArchive: boolean): void;
}

const MAX_PATH_LENGTH = 1024;
const GZIP = [0x1f, 0x8b];
const XZ = [0xfd, 0x37, 0x7a, 0x58, 0x5a, 0x00];
const ZIP = [0x50, 0x4b, 0x03, 0x04];

function startsWith(head: Uint8Array, magic: number[]): boolean {
  return magic.every((byte, index) => head[index] === byte);
}

/** Windows zips may use backslashes. Dropping ".." keeps a path from posing as one outside its archive. */
function cleanPath(path: string): string {
  if (!/\\|(^|\/)\.{0,2}(\/|$)/.test(path)) return path;
  return path
    .split(/[/\\]/)
    .filter((part) => part !== "" && part !== "." && part !== "..")
    .join("/");
}

export class Walker {
  #entries = 0;
  #unpackedBytes = 0;
  #isInsideXz = false;

  constructor(
    private readonly visitor: Visitor,
    private readonly platform: Platform,
    private readonly limits: Limits,
  ) {}

  async visit(file: FoundFile): Promise<void> {
    if (this.#wants(file)) await this.#read(file);
  }

  #wants(file: FoundFile): boolean {
    this.#count(file.archives[0] ?? file.path);
    if (file.isLink) this.visitor.linked(file);
    return !file.isLink && this.visitor.wants(file);
  }

  async #read(file: FoundFile): Promise<void> {
    try {
      await this.#open(file, file.open(), 0);
    } catch (error) {
      if (!(error instanceof DamagedError)) throw error;
      this.visitor.damaged(file, error.message, false);
    }
  }

  #count(path: string): void {
    enforce(this.limits, "entries", ++this.#entries, path);
  }

  /** `layers` counts the compressions that have been taken off this file. */
  async #open(file: FoundFile, bytes: Bytes, layers: number): Promise<void> {
    const reader = new ByteReader(this.#metered(bytes, file, layers));
    try {
      const head = await reader.peek(TAR_BLOCK);
      if (startsWith(head, GZIP))
        await this.#decompress(file, allowingTextAfter(this.platform.gunzip), reader, layers);
      else if (startsWith(head, XZ)) await this.#decompressXz(file, reader, layers);
      else if (startsWith(head, ZIP)) await this.#list(file, this.#zipEntries(file, reader, layers));
      else if (isTarHeader(head)) await this.#list(file, tarEntries(reader));
      else await this.visitor.read(file, reader);
    } finally {
      await reader.close();
    }
  }

  /** Counts what a decompressor puts out. A plain tar's files are counted as part of it. */
  async *#metered(bytes: Bytes, file: FoundFile, layers: number): Bytes {
    for await (const chunk of bytes) {
      if (layers > 0 || file.isCompressed || file.archives.length === 0) this.#unpackedBytes += chunk.length;
      enforce(this.limits, "unpackedBytes", this.#unpackedBytes, file.archives[0] ?? file.path);
      yield chunk;
    }
  }

  async #decompress(file: FoundFile, decoder: Decoder, reader: ByteReader, layers: number): Promise<void> {
    enforce(this.limits, "nesting", layers + 1, file.path);
    await this.#open(file, decode(decoder, reader.rest()), layers + 1);
  }

  async #decompressXz(file: FoundFile, reader: ByteReader, layers: number): Promise<void> {
    // The library decodes one stream at a time, so an inner one would wait for the outer one for ever.
    if (this.#isInsideXz) throw new DamagedError("it is xz inside xz, so unpack the outer archive first");
    this.#isInsideXz = true;
    try {
      await this.#decompress(file, await loadUnxz(file.path), reader, layers);
    } finally {
      this.#isInsideXz = false;
    }
  }

  async *#zipEntries(file: FoundFile, reader: ByteReader, layers: number): AsyncGenerator<Entry> {
    const { zipEntries } = await import("./zip");
    const zip = layers === 0 && file.seek ? await file.seek() : await this.platform.spool(reader.rest());
    try {
      yield* zipEntries(zip, (count) =>
        enforce(this.limits, "entries", count, file.archives[0] ?? file.path),
      );
    } finally {
      await zip.close();
    }
  }

  async #list(archive: FoundFile, entries: AsyncIterable<Entry>): Promise<void> {
    if (!this.visitor.wantsArchive(archive)) return;
    const archives = [...archive.archives, archive.path];
    const [outermost = archive.path] = archives;
    enforce(this.limits, "nesting", archives.length, archive.path);
    try {
      for await (const entry of entries) {
        // Believing a stated size that is too large refuses the archive without unpacking it.
        enforce(this.limits, "unpackedBytes", entry.size ?? 0, outermost);
        if (entry.path.length > MAX_PATH_LENGTH)
          throw new DamagedError(`a path has over ${MAX_PATH_LENGTH} characters`);
        const path = entry.path.endsWith("/") ? "" : cleanPath(entry.path);
        // On Node.js 20, an object that begins with a spread is several times slower to make and to use.
        const file = { archives, ...entry, path: `${archive.path}/${path}` };
        if (path === "") this.#count(outermost);
        else if (this.#wants(file)) await this.#read(file);
      }
    } catch (error) {
      if (!(error instanceof DamagedError)) throw error;
      this.visitor.damaged(archive, error.message, true);
    }
  }
}

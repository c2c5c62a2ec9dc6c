import type { Bytes } from "./bytes";

/** A file that was given, or that is in an archive. Its path is only a name: nothing is ever written there. */
export interface Entry {
  path: string;
  /** Called at most once, and not at all for most files. */
  open(): Bytes;
  size?: number;
  /** Set by a zip, whose entries are larger than their share of it. */
  isCompressed?: boolean;
  /** A symbolic or hard link. It is never opened, since it could point anywhere. */
  isLink?: boolean;
  /** In milliseconds, where an archive records it. */
  modified?: number;
  /** Present when the file can be read in any order, as a zip must be. */
  seek?(): Promise<Seekable>;
}

export interface Seekable {
  size: number;
  read(offset: number, length: number): Promise<Uint8Array>;
  close(): Promise<void>;
}

export function seekableBlob(blob: Blob): Seekable {
  return {
    size: blob.size,
    read: async (offset, length) => new Uint8Array(await blob.slice(offset, offset + length).arrayBuffer()),
    close: async () => undefined,
  };
}

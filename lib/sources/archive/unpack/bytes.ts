/** A file's content, in the chunks in which it arrives. */
export type Bytes = AsyncIterable<Uint8Array>;

/** These bytes end early, or are not what their format promises. Other files may still be fine. */
export class DamagedError extends Error {}

export function concat(chunks: Uint8Array[]): Uint8Array {
  if (chunks.length === 1 && chunks[0]) return chunks[0];
  const joined = new Uint8Array(chunks.reduce((sum, chunk) => sum + chunk.length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    joined.set(chunk, offset);
    offset += chunk.length;
  }
  return joined;
}

/** Safari cannot iterate over a stream. */
export async function* bytesOf(stream: ReadableStream<Uint8Array>): Bytes {
  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    // A stream that failed has already said why, through `read`.
    reader.cancel().catch(() => undefined);
  }
}

export function streamOf(bytes: Bytes): ReadableStream<Uint8Array<ArrayBuffer>> {
  const chunks = bytes[Symbol.asyncIterator]();
  return new ReadableStream(
    {
      async pull(controller) {
        const next = await chunks.next();
        if (next.done) controller.close();
        else controller.enqueue(next.value as Uint8Array<ArrayBuffer>);
      },
      cancel: async () => void (await chunks.return?.()),
    },
    { highWaterMark: 0 },
  );
}

/** Reads exact amounts from chunks of any size, and copies only what spans two of them. */
export class ByteReader {
  readonly #chunks: AsyncIterator<Uint8Array>;
  #held: Uint8Array = new Uint8Array();
  /** Where in `#held` the next byte is. */
  #start = 0;
  /** How many bytes have been consumed. */
  position = 0;

  constructor(bytes: Bytes) {
    this.#chunks = bytes[Symbol.asyncIterator]();
  }

  /** The next `length` bytes, or all that are left, without consuming them. */
  async peek(length: number): Promise<Uint8Array> {
    if (this.#atHand < length) {
      const chunks = this.#atHand > 0 ? [this.#held.subarray(this.#start)] : [];
      for (let total = this.#atHand; total < length;) {
        const next = await this.#chunks.next();
        if (next.done) break;
        chunks.push(next.value);
        total += next.value.length;
      }
      this.#held = concat(chunks);
      this.#start = 0;
    }
    return this.#held.subarray(this.#start, this.#start + length);
  }

  /** The next `length` bytes if they are at hand. Waiting costs more than reading a tar's header does. */
  take(length: number): Uint8Array | undefined {
    return length <= this.#atHand ? this.#consume(length) : undefined;
  }

  /** At most `length` bytes of the current chunk. Empty at the end. */
  async next(length = Infinity): Promise<Uint8Array> {
    if (this.#atHand === 0) await this.peek(1);
    return this.#consume(Math.min(length, this.#atHand));
  }

  async *rest(): Bytes {
    for (let part = await this.next(); part.length > 0; part = await this.next()) yield part;
  }

  /** Everything before the position `end`, which must exist. */
  async *until(end: number): Bytes {
    while (this.position < end) yield await this.#nextBefore(end);
  }

  async skipTo(end: number): Promise<void> {
    while (this.position < end) await this.#nextBefore(end);
  }

  async read(length: number): Promise<Uint8Array> {
    const end = this.position + length;
    const parts = [];
    while (this.position < end) parts.push(await this.#nextBefore(end));
    return concat(parts);
  }

  async close(): Promise<void> {
    await this.#chunks.return?.();
  }

  get #atHand(): number {
    return this.#held.length - this.#start;
  }

  #consume(length: number): Uint8Array {
    this.position += length;
    return this.#held.subarray(this.#start, (this.#start += length));
  }

  async #nextBefore(end: number): Promise<Uint8Array> {
    const part = await this.next(end - this.position);
    if (part.length === 0) throw new DamagedError("it ends early");
    return part;
  }
}

const STALLED_AFTER_MS = 3000;

export interface Slot {
  /** Says that the cluster has answered again. */
  heard(): void;
  release(): void;
}

/**
 * Bounds how many clusters are read at once, and with that the memory. A cluster that falls silent stops counting,
 * so that it holds nobody up. It still holds what it has read, so at most twice the number are ever under way.
 */
export class Slots {
  readonly #held = new Set<{ stalled: boolean }>();
  readonly #waiting: (() => void)[] = [];

  constructor(
    readonly count: number,
    readonly stalledAfterMs = STALLED_AFTER_MS,
  ) {}

  take(): Promise<Slot> {
    return new Promise((resolve) => {
      this.#waiting.push(() => resolve(this.#hold()));
      this.#admit();
    });
  }

  #admit(): void {
    const active = [...this.#held].filter(({ stalled }) => !stalled).length;
    const free = Math.min(this.count - active, 2 * this.count - this.#held.size);
    for (const start of this.#waiting.splice(0, free)) start();
  }

  #hold(): Slot {
    const holder = { stalled: false };
    this.#held.add(holder);
    const silence = setTimeout(() => {
      holder.stalled = true;
      this.#admit();
    }, this.stalledAfterMs);
    return {
      heard: () => {
        holder.stalled = false;
        silence.refresh();
      },
      release: () => {
        clearTimeout(silence);
        this.#held.delete(holder);
        this.#admit();
      },
    };
  }
}

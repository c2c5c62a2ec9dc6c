const STALLED_AFTER_MS = 3000;
// Silence is counted in ticks, so that a spell in which this thread was too busy to listen counts as just one.
const STALLED_AFTER_TICKS = 30;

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
  readonly #held = new Set<{ silentTicks: number }>();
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
    const active = [...this.#held].filter(({ silentTicks }) => silentTicks < STALLED_AFTER_TICKS).length;
    const free = Math.min(this.count - active, 2 * this.count - this.#held.size);
    for (const start of this.#waiting.splice(0, free)) start();
  }

  #hold(): Slot {
    const holder = { silentTicks: 0 };
    this.#held.add(holder);
    const clock = setInterval(() => {
      if (++holder.silentTicks === STALLED_AFTER_TICKS) this.#admit();
    }, this.stalledAfterMs / STALLED_AFTER_TICKS);
    return {
      heard: () => (holder.silentTicks = 0),
      release: () => {
        clearInterval(clock);
        this.#held.delete(holder);
        this.#admit();
      },
    };
  }
}

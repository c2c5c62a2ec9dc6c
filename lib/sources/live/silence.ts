const TICKS = 30;

/** Notices that a cluster has said nothing. It counts ticks, so a spell in which this thread was too busy to listen is just one. */
export class Silence {
  #ticks = 0;
  readonly #clock: NodeJS.Timeout;

  constructor(longAfterMs: number, onLong: () => void) {
    this.#clock = setInterval(() => {
      if (++this.#ticks === TICKS) onLong();
    }, longAfterMs / TICKS);
  }

  get isLong(): boolean {
    return this.#ticks >= TICKS;
  }

  heard(): void {
    this.#ticks = 0;
  }

  stop(): void {
    clearInterval(this.#clock);
  }
}

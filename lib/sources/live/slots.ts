import { Silence } from "./silence";

const SILENT_AFTER_MS = 3000;

export type Lane = "fast" | "slow";

export interface Slot {
  /** Says that the cluster has answered again. */
  heard(): void;
  release(): void;
}

interface Holder {
  silence: Silence;
  displace(): void;
}

/**
 * Bounds how many clusters are read at once, and with that the memory. There are two lanes of `count` places.
 * A cluster starts in the fast lane. If it is silent while others wait, it moves to the slow lane, and if that is
 * full it is displaced: it must drop what it has read, and queue for the slow lane. So no number of hanging
 * clusters keeps the fast lane shut, and a cluster that is only slow is still read in the end.
 */
export class Slots {
  readonly #held = { fast: new Set<Holder>(), slow: new Set<Holder>() };
  readonly #waiting: Record<Lane, (() => void)[]> = { fast: [], slow: [] };

  constructor(
    readonly count: number,
    readonly silentAfterMs = SILENT_AFTER_MS,
  ) {}

  take(lane: Lane, displace: () => void): Promise<Slot> {
    return new Promise((resolve) => {
      this.#waiting[lane].push(() => resolve(this.#hold(lane, displace)));
      this.#admit();
    });
  }

  #admit(): void {
    const { fast, slow } = this.#held;
    for (const start of this.#waiting.slow.splice(0, this.count - slow.size)) start();
    for (const holder of fast) {
      const isInTheWay = holder.silence.isLong && fast.size + this.#waiting.fast.length > this.count;
      if (!isInTheWay) continue;
      fast.delete(holder);
      if (slow.size < this.count) slow.add(holder);
      else holder.displace();
    }
    for (const start of this.#waiting.fast.splice(0, this.count - fast.size)) start();
  }

  #hold(lane: Lane, displace: () => void): Slot {
    const holder = { silence: new Silence(this.silentAfterMs, () => this.#admit()), displace };
    this.#held[lane].add(holder);
    return {
      heard: () => holder.silence.heard(),
      release: () => {
        holder.silence.stop();
        for (const held of Object.values(this.#held)) held.delete(holder);
        this.#admit();
      },
    };
  }
}

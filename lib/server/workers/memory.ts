// How much memory the uploads that are being read may take between them.
import { totalmem } from "node:os";
import { LIMITS } from "@/lib/sources/archive/limits";

const MIB = 2 ** 20;

/** Measured on pod lists: a byte of YAML or JSON takes up to this many to parse, reduce and analyse. */
export const MEMORY_PER_BYTE = 6;
/** For pulls, pages and small uploads. */
const KEPT_BACK = 1024 * MIB;
const IDLE_SERVER = 256 * MIB;
/** Without a limit, the machine is likely to have other work. */
const WITHOUT_LIMIT = 3072 * MIB;

/** The container's limit. Without one, Node.js gives 0 or 2^64. */
export function memoryLimit(): number {
  const limit = process.constrainedMemory();
  return limit > 0 && limit < totalmem() ? limit : Math.min(totalmem(), WITHOUT_LIMIT);
}

export interface Claim {
  /** Waits until it holds this many bytes in all. False if `signal` ended the wait. */
  growTo(bytes: number, signal: AbortSignal): Promise<boolean>;
  release(): void;
}

/**
 * An upload's size is not known until it has been unpacked, so its claim grows as it is read. Memory is granted only
 * while the largest claim could still grow to the most that any can, so that claims never all wait for one another.
 */
export class MemoryBudget {
  /** The largest YAML or JSON file that could be read with nothing else going on. */
  readonly fileBytes: number;
  readonly #total: number;
  readonly #most: number;
  readonly #held = new Map<Claim, number>();
  readonly #waiting = new Map<Claim, { bytes: number; grant(): void }>();

  constructor(limit: number) {
    const mebibytes = Math.max(8, Math.floor((limit - IDLE_SERVER) / MEMORY_PER_BYTE / MIB));
    this.fileBytes = Math.min(LIMITS.fileBytes, mebibytes * MIB);
    this.#most = this.fileBytes * MEMORY_PER_BYTE;
    this.#total = Math.max(this.#most, limit - KEPT_BACK);
  }

  claim(): Claim {
    const claim: Claim = {
      growTo: (bytes, signal) =>
        new Promise((resolve) => {
          const settle = (isGranted: boolean): void => {
            signal.removeEventListener("abort", giveUp);
            this.#waiting.delete(claim);
            resolve(isGranted);
          };
          const giveUp = (): void => settle(false);
          signal.addEventListener("abort", giveUp);
          this.#waiting.set(claim, { bytes: Math.min(bytes, this.#most), grant: () => settle(true) });
          this.#admit();
          if (signal.aborted) giveUp();
        }),
      release: () => {
        this.#held.delete(claim);
        this.#admit();
      },
    };
    return claim;
  }

  #admit(): void {
    for (const [claim, { bytes, grant }] of this.#waiting) {
      const after = [...new Map(this.#held).set(claim, bytes).values()];
      const others = after.reduce((sum, each) => sum + each, 0) - Math.max(...after);
      if (others + this.#most > this.#total) continue;
      this.#held.set(claim, bytes);
      grant();
    }
  }
}

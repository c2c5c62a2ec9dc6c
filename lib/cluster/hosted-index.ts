import { hostedClusterIdOf, type HostedObjects } from "./control-planes";

export function theOnly<T>(items: T[]): T | undefined {
  return items.length === 1 ? items[0] : undefined;
}

type Clue = "id" | "namespace" | "pool" | "node" | "uid";

/** Finds hosted clusters by whatever a guest's objects say about them. */
export class HostedIndex {
  readonly #byClue = new Map<string, HostedObjects[]>();

  constructor(readonly all: HostedObjects[]) {
    for (const hosted of all) {
      const { Machine, NodePool } = hosted.objects;
      const clues = [
        `id ${hostedClusterIdOf(hosted.objects) ?? hosted.knownId}`,
        `namespace ${hosted.controlPlaneNamespace}`,
        ...NodePool.map((pool) => `pool ${pool.metadata.name}`),
        ...Machine.flatMap(({ status }) => [`node ${status?.nodeRef?.name}`, `uid ${status?.nodeRef?.uid}`]),
      ];
      for (const clue of new Set(clues)) {
        const holders = this.#byClue.get(clue);
        if (holders) holders.push(hosted);
        else this.#byClue.set(clue, [hosted]);
      }
    }
  }

  holders(clue: Clue, value: string | undefined): HostedObjects[] {
    return (value && this.#byClue.get(`${clue} ${value}`)) || [];
  }

  /** The hosted cluster that the clue points to, unless it points to several. */
  find(clue: Clue, value: string | undefined): HostedObjects | undefined {
    return theOnly(this.holders(clue, value));
  }
}

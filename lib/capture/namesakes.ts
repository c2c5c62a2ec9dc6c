import type { Kept, Kind } from "./kinds";

/** Objects that last as long as their cluster. A Pod, by contrast, may come back under its name with a new uid. */
const LASTING: Kind[] = ["ClusterVersion", "Infrastructure", "HostedCluster", "MachineConfigPool", "Node"];

/** Notices objects that cannot be of one cluster: they have one name, and different uids. */
export class Namesakes {
  readonly #uids = new Map<string, string>();
  /** The first such object, as "Node master-0". */
  clash: string | undefined;

  add(kind: Kind, { metadata: { name, namespace, uid } }: Kept): void {
    if (!uid || !LASTING.includes(kind)) return;
    const key = `${kind}/${namespace}/${name}`;
    if ((this.#uids.get(key) ?? uid) !== uid) this.clash ??= `${kind} ${name}`;
    this.#uids.set(key, uid);
  }
}

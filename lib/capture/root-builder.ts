import type { z } from "zod";
import type { Coverage, CoverageState, Root, Warning } from "./capture";
import { KINDS, type Kept, type Kind, shownKind } from "./kinds";
import { Namesakes } from "./namesakes";
import { ObjectSet } from "./object-set";
import { CURRENT_REVISIONS } from "./revisions";

/** Names the field and what it should hold, never its value, which may be a secret. */
export function describeIssue(error: z.ZodError): string {
  return error.issues
    .slice(0, 1)
    .map((issue) => `${issue.path.join(".")}: ${issue.message}`)
    .join();
}

/** An archive holds each Pod twice, and its reader hands over the same object for both. */
const keptPods = new WeakMap<object, Kept>();

/** The one door through which a cluster's objects enter a Capture. */
export class RootBuilder {
  readonly warnings: Warning[] = [];
  readonly #objects = new ObjectSet();
  readonly #namesakes = new Namesakes();
  readonly #coverage: Coverage = {};

  /** Validates and reduces one object as the API serves it. An invalid one becomes a warning. */
  add(kind: Kind, raw: object, source: string): void {
    const { schema, keeps } = KINDS[kind];
    const metadata = (raw as Partial<Kept>).metadata;
    this.cover(kind, "read");
    if (typeof metadata?.name === "string" && keeps?.(metadata) === false) return;

    const firstCopy = keptPods.get(raw);
    if (firstCopy) return this.#keep(kind, { ...firstCopy, source });

    // Zod's generated parsers take longer to warm up than a must-gather takes to read.
    const parsed = schema.safeParse({ ...raw, source }, { jitless: true });
    if (parsed.success && kind === "Pod") keptPods.set(raw, parsed.data);
    if (parsed.success) return this.#keep(kind, parsed.data);
    this.cover(kind, "unreadable");
    const name = typeof metadata?.name === "string" ? metadata.name : "without a name";
    this.warnings.push({
      path: source,
      message: `${shownKind(kind)} ${name} was left out. ${describeIssue(parsed.error)}`,
    });
  }

  /** A kind that was partly unreadable stays so, however much more of it is read. */
  cover(kind: Kind, state: CoverageState): void {
    if (this.#coverage[kind] !== "unreadable") this.#coverage[kind] = state;
  }

  build({ revisions = CURRENT_REVISIONS, ...facts }: Omit<Root, "objects" | "coverage">): Root {
    // Nothing says which object is whose, and one cluster's nodes would be judged by the other's version.
    if (this.#namesakes.clash) return { ...facts, coverage: {}, revisions, objects: {} };
    return { ...facts, coverage: this.#coverage, revisions, objects: this.#objects.present() };
  }

  #keep(kind: Kind, object: Kept): void {
    if (this.#namesakes.clash) return;
    this.#objects.add(kind, object);
    this.#namesakes.add(kind, object);
    if (!this.#namesakes.clash) return;
    this.warnings.push({
      path: object.source,
      message: `The file was left out, because it holds more than one cluster: ${this.#namesakes.clash} is in it twice, with different uids. Put each cluster's objects in a file of their own.`,
    });
  }
}

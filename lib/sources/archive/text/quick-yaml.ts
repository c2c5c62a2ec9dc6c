// The quick way through one object or one list, as Kubernetes tools write them.
import { CORE_SCHEMA, load, mergeTag, YAMLException } from "js-yaml";
import { keptFields } from "./kept-fields";
import { prune } from "./prune";

export const schema = CORE_SCHEMA.withTags(mergeTag);

/** inspect writes a namespace's Pods twice, in a list and singly, so the second copy is never far behind. */
const REMEMBERED_OBJECTS = 2000;
const LIST_START = /(?:^|\n)items:\n(?=- )/;

export class QuickYaml {
  readonly #parsed = new Map<string, unknown>();

  /** Undefined for text in any other form, and for any fault: the full parse then says what is wrong. */
  parse(text: string): unknown {
    const body = text.slice(text.startsWith("---\n") ? 4 : 0, text.endsWith("\n") ? -1 : undefined);
    if (!/^(apiVersion|items|kind):/.test(body) || body.includes("\r")) return undefined;
    try {
      return this.#list(body) ?? this.#object(body);
    } catch (error) {
      if (error instanceof YAMLException) return undefined;
      throw error;
    }
  }

  #object(text: string): unknown {
    const kind = /(?:^|\n)kind: (\w+)(?:\n|$)/.exec(text)?.[1];
    return kind === undefined || kind.endsWith("List")
      ? undefined
      : this.#load(prune(text, keptFields(kind), 0));
  }

  /** Takes one item at a time, which also bounds the parser's memory. */
  #list(text: string): unknown {
    const opening = LIST_START.exec(text);
    if (!opening) return undefined;
    const start = opening.index + opening[0].length;
    const length = text.slice(start).search(/\n(?!  |- |\n)|$/);
    const list = this.#load(`${text.slice(0, start - 1)} []${text.slice(start + length)}`);
    const items = text
      .slice(start + 2, start + length)
      .split("\n- ")
      .map((item) => {
        const indented = `  ${item}`;
        const kind = /(?:^|\n) {2}kind: (\w+)(?:\n|$)/.exec(indented)?.[1];
        const pruned = kind === undefined ? indented : prune(indented, keptFields(kind), 1);
        return this.#load(pruned.slice(2).replaceAll("\n  ", "\n"));
      });
    return { ...(list as object), items };
  }

  #load(text: string): unknown {
    if (this.#parsed.has(text)) return this.#parsed.get(text);
    if (this.#parsed.size >= REMEMBERED_OBJECTS) this.#parsed.clear();
    const value = load(`${text}\n`, { schema, maxAliases: 0 });
    this.#parsed.set(text, value);
    return value;
  }
}

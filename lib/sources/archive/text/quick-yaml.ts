// The quick way through objects and lists as Kubernetes tools write them.
import { KINDS, type Kind, kindOf } from "@/lib/capture/kinds";
import type { Labels } from "@/lib/kube/types";
import type { Limits } from "../limits";
import { REMARK } from "./blocks";
import { parseAroundDataUrls } from "./data-urls";
import { keptFields } from "./kept-fields";
import { parseYaml } from "./parse";
import { prune } from "./prune";

/** The text needs the full parse, which also says what is wrong with it, if anything is. */
class NotPlain extends Error {}

/** A second copy of an object is never far behind the first. */
const REMEMBERED_OBJECTS = 2000;
const NAMESPACE_FOLDER = /^(.*\/)?namespaces\/[^/]+\//;
/** The last two lines of `metadata`, by the object's indentation. */
const IDENTITY: Record<number, RegExp> = {
  0: /\n {2}resourceVersion: (.+)\n {2}uid: (.+)\nspec:/,
  2: /\n {4}resourceVersion: (.+)\n {4}uid: (.+)\n {2}spec:/,
};
const LIST_START = /(?:^|\n)items:\n(?=- )/;
/** The next dash, or a line that is not indented as part of an item. */
const AFTER_ITEM = /\n(?:[^ \n-]|-[^]| [^ ])/g;

/** The value of a one-line field at this indentation. */
function scalarAt(text: string, margin: string, key: string): string | undefined {
  const line = `${margin}${key}: `;
  const start = text.startsWith(line) ? 0 : text.indexOf(`\n${line}`) + 1;
  if (!text.startsWith(line, start)) return undefined;
  return /^([a-zA-Z][\w./:-]*)(?:\n|$)/.exec(text.slice(start + line.length))?.[1];
}

/** The lines of a mapping at this indentation. Searches from the end, since bulky `data` comes first. */
function mappingAt(text: string, margin: string, key: string): string | undefined {
  const start = text.lastIndexOf(`\n${margin}${key}:\n`);
  if (start < 0) return undefined;
  const rest = text.slice(start + margin.length + key.length + 3);
  const end = rest.search(`\\n {0,${margin.length}}[^ \\n]`);
  return end < 0 ? rest : rest.slice(0, end);
}

/** The table's kind of an object whose `kind` is `name`. A list's item has its `apiVersion` on the dash's line. */
function keptKind(text: string, margin: string, name: string): Kind | undefined {
  const apiVersion = scalarAt(text, "", "apiVersion") ?? scalarAt(text, margin, "apiVersion");
  if (apiVersion === undefined) throw new NotPlain();
  return kindOf(apiVersion, name);
}

/** What follows each dash of a list at the margin, and where the list ends. */
function itemsFrom(text: string, start: number): { items: string[]; end: number } {
  const items: string[] = [];
  let end = start - 1;
  while (text.startsWith("\n- ", end)) {
    const item = end + 3;
    AFTER_ITEM.lastIndex = item;
    end = AFTER_ITEM.exec(text)?.index ?? text.length;
    items.push(text.slice(item, end));
  }
  return { items, end };
}

export class QuickYaml {
  readonly #parsed = new Map<string, unknown>();

  #path = "";

  constructor(private readonly limits: Limits) {}

  /** The documents, or undefined for text in any other form. */
  parse(text: string, path: string): unknown[] | undefined {
    this.#path = path;
    const lines = text.includes("\r") ? text.replaceAll("\r\n", "\n") : text;
    const body = lines.slice(lines.startsWith("---\n") ? 4 : 0, lines.endsWith("\n") ? -1 : undefined);
    try {
      return body.split("\n---\n").map((document) => this.#document(document));
    } catch (error) {
      if (error instanceof NotPlain) return undefined;
      throw error;
    }
  }

  #document(text: string): unknown {
    if (!/^(apiVersion|items|kind):/.test(text) || text.includes("\r")) throw new NotPlain();
    const opening = LIST_START.exec(text);
    if (opening) return this.#list(text, opening.index + opening[0].length);
    const kind = scalarAt(text, "", "kind");
    if (kind === undefined) throw new NotPlain();
    if (kind.endsWith("List")) return this.#emptyList(text);
    return this.#once(text, kind, "", () =>
      this.#load(prune(text, keptFields(keptKind(text, "", kind), text), 0)),
    );
  }

  /** inspect writes a namespace's Pods twice, in a list and singly. At one resource version, the copies are the same. */
  #once(text: string, kind: string, margin: string, parse: () => unknown): unknown {
    const folder = kind === "Pod" && NAMESPACE_FOLDER.exec(this.#path)?.[0];
    const identity = folder && IDENTITY[margin.length]?.exec(text);
    if (!identity) return parse();
    // A copy that was cut short has the same version, but another last line.
    const lastLine = text.slice(text.lastIndexOf("\n") + 1 + margin.length);
    return this.#remember([folder, identity[1], identity[2], lastLine].join("\0"), parse);
  }

  #remember(key: string, parse: () => unknown): unknown {
    if (this.#parsed.has(key)) return this.#parsed.get(key);
    const value = parse();
    if (this.#parsed.size >= REMEMBERED_OBJECTS) this.#parsed.clear();
    this.#parsed.set(key, value);
    return value;
  }

  /** Takes one item at a time, which also bounds the parser's memory. */
  #list(text: string, start: number): unknown {
    const { items, end } = itemsFrom(text, start);
    if (REMARK.test(text.slice(end))) throw new NotPlain();
    const list = this.#emptyList(`${text.slice(0, start - 1)} []${text.slice(end)}`);
    return { ...(list as object), items: items.map((item) => this.#item(item)) };
  }

  /** Without its resource version, which nothing reads, it is the same in every namespace. */
  #emptyList(text: string): unknown {
    return this.#load(text.replace(/(\nmetadata:\n {2}resourceVersion: ")\d+"$/, '$1"'));
  }

  /** `text` is what follows the item's dash. */
  #item(text: string): unknown {
    const kind = scalarAt(text, "  ", "kind");
    const load = (item: string): unknown => this.#load(item.replaceAll("\n  ", "\n"));
    if (!kind || kind.endsWith("List")) return load(text);
    const kept = keptKind(text, "  ", kind);
    return (
      this.#unwanted(text, kind, kept) ??
      this.#once(text, kind, "  ", () => load(prune(`  ${text}`, keptFields(kept, text), 1).slice(2)))
    );
  }

  /** For a ConfigMap, Secret or the like that is not kept, just enough of it to tell so. */
  #unwanted(text: string, kind: string, kept: Kind | undefined): object | undefined {
    const keeps = kept && KINDS[kept].keeps;
    if (!keeps) return undefined;
    const lines = mappingAt(text, "  ", "metadata") ?? "";
    const [apiVersion, name] = [scalarAt(text, "", "apiVersion"), scalarAt(lines, "    ", "name")];
    if (!apiVersion || !name) return undefined;
    const labels = lines.includes("labels:") ? mappingAt(`\n${lines}`, "    ", "labels") : "{}";
    if (!labels) return undefined;
    const metadata = { name, labels: this.#load(labels) as Labels };
    return keeps(metadata) ? undefined : { apiVersion, kind, metadata };
  }

  #load(text: string): unknown {
    return this.#remember(text, () => parseAroundDataUrls(text, (short) => this.#parse(short)));
  }

  #parse(text: string): unknown {
    // The limit on aliases is for a whole file.
    const attempt = parseYaml(`${text}\n`, this.limits, this.#path, { maxAliases: 0 });
    if (!("values" in attempt) || attempt.values.length !== 1) throw new NotPlain();
    return attempt.values[0];
  }
}

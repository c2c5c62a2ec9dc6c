import { createRequire } from "node:module";
import type { Node, Parser } from "web-tree-sitter";
import { Refusal } from "./refusal";

export async function loadGoParser(): Promise<Parser> {
  const { Language, Parser } = await import("web-tree-sitter");
  const { resolve } = createRequire(import.meta.url);
  await Parser.init({ locateFile: () => resolve("web-tree-sitter/web-tree-sitter.wasm") });
  return new Parser().setLanguage(await Language.load(resolve("tree-sitter-go/tree-sitter-go.wasm")));
}

/** A node's named children, without comments. */
export const partsOf = (node: Node | null): Node[] =>
  node?.namedChildren.filter((child) => child.type !== "comment") ?? [];

/** A child that the grammar requires. */
export function fieldOf(node: Node, name: string): Node {
  const child = node.childForFieldName(name);
  if (!child) throw new Refusal(`Expected a ${name} in: ${node.text}`);
  return child;
}

export function stringValue(literal: Node): string {
  if (literal.type === "raw_string_literal") return literal.text.slice(1, -1);
  try {
    return JSON.parse(literal.text) as string;
  } catch {
    throw new Refusal(`The escapes in ${literal.text} are not understood.`);
  }
}

/** The top-level declarations of one Go file. */
export class GoFile {
  /** Import paths, by the name that this file uses. */
  readonly imports = new Map<string, string>();
  /** Types, functions, constants and variables. Methods are under `Type.Method`. */
  readonly declarations = new Map<string, Node>();

  constructor(
    readonly path: string,
    readonly root: Node,
  ) {
    for (const node of partsOf(root)) this.index(node);
  }

  private index(node: Node): void {
    const name = node.childForFieldName("name")?.text;
    if (node.type === "import_spec") {
      const path = stringValue(fieldOf(node, "path"));
      this.imports.set(name ?? path.slice(path.lastIndexOf("/") + 1), path);
    } else if (node.type === "method_declaration") {
      const [receiver] = fieldOf(node, "receiver").descendantsOfType("type_identifier");
      this.declarations.set(`${receiver?.text}.${name}`, node);
    } else if (name !== undefined) {
      this.declarations.set(name, node);
    } else if (/_(declaration|spec_list)$/.test(node.type)) {
      for (const part of partsOf(node)) this.index(part);
    }
  }

  get directory(): string {
    return this.path.slice(0, this.path.lastIndexOf("/"));
  }

  refuse(node: Node, cause: string): Refusal {
    return new Refusal(`${this.path}:${node.startPosition.row + 1}: ${cause}`);
  }
}

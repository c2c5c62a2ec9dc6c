import type { Node, Parser } from "web-tree-sitter";
import type { Checkout, SourceFile } from "./checkout";
import { GoFile } from "./go-file";
import { Refusal } from "./refusal";

export interface Declaration {
  node: Node;
  file: GoFile;
}

/** Texts and syntax trees by content, so that reading many commits handles an unchanged file once. */
export class SourceCache {
  private readonly texts = new Map<string, string>();
  private readonly files = new Map<string, GoFile>();

  constructor(private readonly parser: Parser) {}

  text(source: SourceFile, checkout: Checkout): string {
    const text = this.texts.get(source.blob) ?? checkout.read(source);
    this.texts.set(source.blob, text);
    return text;
  }

  parsed(source: SourceFile, checkout: Checkout): GoFile {
    const key = `${source.blob} ${source.path}`;
    const known = this.files.get(key);
    if (known) return known;
    const tree = this.parser.parse(this.text(source, checkout));
    if (!tree) throw new Refusal(`${source.path} could not be parsed.`);
    const file = new GoFile(source.path, tree.rootNode);
    this.files.set(key, file);
    return file;
  }
}

const MODULE_PREFIX = "github.com/openshift/hypershift/";

/** The packages of HyperShift and its vendor folder at one commit. */
export class GoModule {
  private readonly listings = new Map<string, SourceFile[]>();

  constructor(
    private readonly checkout: Checkout,
    private readonly cache: SourceCache,
  ) {}

  private sources(directory: string): SourceFile[] {
    const sources =
      this.listings.get(directory) ??
      this.checkout.list(`${directory}/`).filter(({ path }) => /(?<!_test)\.go$/.test(path));
    this.listings.set(directory, sources);
    return sources;
  }

  /** Where an imported package's source is. The standard library's is not in the checkout. */
  directoryOf(importPath: string): string | undefined {
    const own = importPath.startsWith(MODULE_PREFIX) ? [importPath.slice(MODULE_PREFIX.length)] : [];
    return [...own, `vendor/${importPath}`].find((directory) => this.sources(directory).length > 0);
  }

  /** Parses lazily, and only files that hold the word: the vendored packages have megabytes of generated code. */
  *filesMentioning(directory: string, word: string): Generator<GoFile> {
    const isGenerated = ({ path }: SourceFile): number => Number(path.includes("generated"));
    for (const source of this.sources(directory).toSorted((a, b) => isGenerated(a) - isGenerated(b))) {
      if (this.cache.text(source, this.checkout).includes(word))
        yield this.cache.parsed(source, this.checkout);
    }
  }

  /** A top-level name, or `Type.Method`. */
  find(directory: string, name: string): Declaration | undefined {
    for (const file of this.filesMentioning(directory, name.slice(name.indexOf(".") + 1))) {
      const node = file.declarations.get(name);
      if (node?.hasError) throw file.refuse(node, `${name} has a syntax error.`);
      if (node) return { node, file };
    }
    return undefined;
  }
}

// Parsing YAML is most of the work, and most of it is thrown away. Kubernetes tools indent by two and put a list's
// dashes under its key, so whole fields can be cut out by indentation alone. js-yaml parses what is left.
// A block that is laid out in any other way is left as it is.
import type { Fields } from "./kept-fields";

interface Level {
  /** A line break before anything that is not part of the previous field's value. */
  boundary: RegExp;
  /** A field's first line: its dash if it starts a list item, its key, and whether its value is on the lines below. */
  field: RegExp;
}

const levels: Level[] = [];

function levelAt(depth: number): Level {
  const indent = 2 * depth;
  const margin = depth === 0 ? "()" : ` {${indent - 2}}(?:(-) |  )`;
  return (levels[depth] = {
    boundary: new RegExp(`\\n(?! {${indent + 1}}| {${indent}}-[ \\n]| *\\n| *$)`),
    field: new RegExp(`^${margin}(\\w[\\w./-]*):(?:(\\n)| |$)`),
  });
}

/** A block of YAML, `depth` levels deep, without what `fields` does not list. */
export function prune(block: string, fields: Fields, depth: number): string {
  if (!(fields instanceof Map)) return block;
  const { boundary, field } = levels[depth] ?? levelAt(depth);
  const kept: string[] = [];
  for (const entry of block.split(boundary)) {
    const match = field.exec(entry);
    if (!match) return block;
    const { 0: head, 1: dash, 2: key = "", 3: opensBlock } = match;
    const inner = fields.get(key);
    if (inner === undefined || (inner instanceof RegExp && !inner.test(entry))) {
      // A first key stays, without its value, so that the mapping still exists.
      if (dash || kept.length === 0) kept.push(head.trimEnd());
    } else {
      kept.push(opensBlock && inner ? head + prune(entry.slice(head.length), inner, depth + 1) : entry);
    }
  }
  return kept.join("\n");
}

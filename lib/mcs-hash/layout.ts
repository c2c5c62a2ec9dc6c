export const SCALARS = ["string", "bool", "int32", "uint32", "int64", "duration"] as const;
export type Scalar = (typeof SCALARS)[number];

/** A Go type as encoding/json sees it: embedded structs are flattened, and fields are in output order. */
export type Layout = Scalar | { struct: Field[] } | { pointer: Layout } | { list: Layout } | { map: Layout };

export interface Field {
  name: string;
  omitempty?: true;
  omitzero?: true;
  type: Layout;
}

/**
 * A struct as a file stores it: a `[json tag, type]` pair per field. A type is written as in Go, and `#7` stands for
 * the file's struct number 7, so that what many builds share is stored once.
 */
export type PackedStruct = [tag: string, type: string][];

const MAP_PREFIX = "map[string]";

export function fieldFromTag(tag: string, type: Layout): Field {
  const [name = "", ...options] = tag.split(",");
  return {
    name,
    ...(options.includes("omitempty") && { omitempty: true }),
    ...(options.includes("omitzero") && { omitzero: true }),
    type,
  };
}

const tagOf = ({ name, omitempty, omitzero }: Field): string =>
  `${name}${omitempty ? ",omitempty" : ""}${omitzero ? ",omitzero" : ""}`;

export function unpackType(type: string, structs: Layout[]): Layout {
  if (type.startsWith("*")) return { pointer: unpackType(type.slice(1), structs) };
  if (type.startsWith("[]")) return { list: unpackType(type.slice(2), structs) };
  if (type.startsWith(MAP_PREFIX)) return { map: unpackType(type.slice(MAP_PREFIX.length), structs) };
  const layout = type.startsWith("#")
    ? structs[Number(type.slice(1))]
    : SCALARS.find((name) => name === type);
  if (!layout) throw new Error(`${type} is neither a scalar nor an earlier struct`);
  return layout;
}

export function unpackStructs(packed: PackedStruct[]): Layout[] {
  const structs: Layout[] = [];
  for (const fields of packed) {
    structs.push({ struct: fields.map(([tag, type]) => fieldFromTag(tag, unpackType(type, structs))) });
  }
  return structs;
}

/** Numbers each distinct struct once. Equal layouts get equal type strings. */
export class LayoutPacker {
  readonly structs: PackedStruct[] = [];
  private readonly numbers = new Map<string, number>();

  pack(layout: Layout): string {
    if (typeof layout === "string") return layout;
    if ("pointer" in layout) return `*${this.pack(layout.pointer)}`;
    if ("list" in layout) return `[]${this.pack(layout.list)}`;
    if ("map" in layout) return `${MAP_PREFIX}${this.pack(layout.map)}`;
    const fields: PackedStruct = layout.struct.map((field) => [tagOf(field), this.pack(field.type)]);
    const key = JSON.stringify(fields);
    if (!this.numbers.has(key)) this.numbers.set(key, this.structs.push(fields) - 1);
    return `#${this.numbers.get(key)}`;
  }
}

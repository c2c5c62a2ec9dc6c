import type { Node } from "web-tree-sitter";
import { type Field, fieldFromTag, type Layout } from "@/lib/mcs-hash/layout";
import { fieldOf, type GoFile, partsOf, stringValue } from "./go-file";
import type { Declaration, GoModule } from "./go-module";
import { Refusal } from "./refusal";

const API_DIRECTORIES = ["api/hypershift/v1beta1", "api/v1beta1"];
const DURATION_TYPE = "vendor/k8s.io/apimachinery/pkg/apis/meta/v1.Duration";

const BUILTINS = new Map<string, Layout>([
  ["string", "string"],
  ["bool", "bool"],
  ["int32", "int32"],
  ["uint32", "uint32"],
  ["int64", "int64"],
  ["int", "int64"],
]);

/** A type with one of these decides its own JSON, or when omitzero drops it. */
const CUSTOM_METHODS = ["JSON", "Text"]
  .flatMap((format) => [`Marshal${format}`, `Unmarshal${format}`])
  .concat("MarshalJSONTo", "UnmarshalJSONFrom", "IsZero");

interface Place {
  module: GoModule;
  file: GoFile;
  /** The field being read, for messages. */
  path: string;
  /** The named types on the way here. */
  within: string[];
}

const refuse = ({ file, path }: Place, node: Node, cause: string): Refusal =>
  file.refuse(node, `${path} ${cause}`);

function readDeclared({ node, file }: Declaration, from: Place): Layout {
  const name = fieldOf(node, "name").text;
  const fullName = `${file.directory}.${name}`;
  if (fullName === DURATION_TYPE) return "duration";
  const place = { ...from, file, within: [...from.within, fullName] };
  if (from.within.includes(fullName)) throw refuse(place, node, `has the recursive type ${name}.`);
  const custom = CUSTOM_METHODS.find((method) => place.module.find(file.directory, `${name}.${method}`));
  if (custom)
    throw refuse(place, node, `has the type ${name}, whose custom ${custom} method is not understood.`);
  const layout = readType(fieldOf(node, "type"), place);
  // Unlike an alias, a defined type does not inherit the marshaler.
  if (layout === "duration" && node.type !== "type_alias")
    throw refuse(place, node, "redefines metav1.Duration.");
  return layout;
}

function findType(node: Node, { module, file }: Place): Declaration | undefined {
  if (node.type === "type_identifier") return module.find(file.directory, node.text);
  if (node.type !== "qualified_type") return undefined;
  const directory = module.directoryOf(file.imports.get(fieldOf(node, "package").text) ?? "");
  return directory ? module.find(directory, fieldOf(node, "name").text) : undefined;
}

function readType(node: Node, place: Place): Layout {
  const [first] = partsOf(node);
  if (node.type === "struct_type" && first) return readStruct(first, place);
  if (node.type === "pointer_type" && first) return { pointer: readType(first, place) };
  if (node.type === "slice_type") return { list: readType(fieldOf(node, "element"), place) };
  if (node.type === "map_type" && readType(fieldOf(node, "key"), place) === "string") {
    return { map: readType(fieldOf(node, "value"), place) };
  }
  const builtin = BUILTINS.get(node.text);
  if (builtin) return builtin;
  const declared = findType(node, place);
  if (!declared) throw refuse(place, node, `has the type ${node.text}, which is not understood.`);
  return readDeclared(declared, place);
}

function jsonTag(field: Node): string {
  const tag = field.childForFieldName("tag");
  return (tag && /(?:^| )json:"([^"]*)"/.exec(stringValue(tag))?.[1]) ?? "";
}

function readEmbedded(field: Node, place: Place): Field[] {
  const type = fieldOf(field, "type");
  const layout = readType(type, place);
  if (field.firstChild?.type === "*" || typeof layout === "string" || !("struct" in layout)) {
    throw refuse(place, field, `embeds ${type.text} other than as a plain struct, which is not understood.`);
  }
  return layout.struct;
}

function readField(field: Node, place: Place): Field[] {
  const tag = jsonTag(field);
  if (tag === "-") return [];
  const [tagName = "", ...options] = tag.split(",");
  const unknown = options.find((option) => !["", "omitempty", "omitzero", "inline"].includes(option));
  if (unknown)
    throw refuse(place, field, `has a field with the JSON option "${unknown}", which is not understood.`);
  const goNames = field.childrenForFieldName("name").map((name) => name.text);
  if (goNames.length === 0 && tagName === "") return readEmbedded(field, place);
  const names = goNames.length === 0 ? [tagName] : goNames.filter((name) => /^\p{Lu}/u.test(name));
  return names.map((goName) => {
    const name = tagName || goName;
    const type = readType(fieldOf(field, "type"), { ...place, path: `${place.path}.${name}` });
    return fieldFromTag([name, ...options].join(), field.firstChild?.type === "*" ? { pointer: type } : type);
  });
}

function readStruct(list: Node, place: Place): Layout {
  const struct = partsOf(list).flatMap((field) => readField(field, place));
  const repeated = struct.find(
    (field, index) => struct.findIndex(({ name }) => name === field.name) !== index,
  );
  if (repeated) throw refuse(place, list, `has two fields named ${repeated.name}.`);
  return { struct };
}

/** The layout of ClusterConfiguration, the type of `spec.configuration`. */
export function readLayout(module: GoModule): Layout {
  for (const directory of API_DIRECTORIES) {
    const root = module.find(directory, "ClusterConfiguration");
    if (root) return readDeclared(root, { module, file: root.file, path: "spec.configuration", within: [] });
  }
  throw new Refusal(
    `No type ClusterConfiguration in ${API_DIRECTORIES.join(" or ")}. Is this openshift/hypershift?`,
  );
}

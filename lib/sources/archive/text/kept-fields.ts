import type { z } from "zod";
import { KINDS, type Kind } from "@/lib/capture/kinds";

/** The fields that a schema reads from a mapping, or from each mapping of a list. Null where it reads everything. */
export type Fields = Map<string, Fields> | null;

function fieldsOf(schema: z.core.$ZodType): Fields {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  switch (def.type) {
    case "optional":
    case "nullable":
      return fieldsOf(def.innerType);
    case "pipe":
      return fieldsOf(def.in);
    case "array":
      return fieldsOf(def.element);
    case "object":
      return def.catchall
        ? null
        : new Map(Object.entries(def.shape).map(([key, each]) => [key, fieldsOf(each)]));
    default:
      return null;
  }
}

const TYPE_FIELDS = new Map([
  ["apiVersion", null],
  ["kind", null],
]);

const byKind = new Map<string, Fields>();

/** Comes from the kind's schema, so a field that is added there is parsed with no change here. */
export function keptFields(kind: string): Fields {
  if (!Object.hasOwn(KINDS, kind)) return TYPE_FIELDS;
  if (!byKind.has(kind)) {
    const fields = fieldsOf(KINDS[kind as Kind].schema);
    byKind.set(kind, fields && new Map([...fields, ...TYPE_FIELDS]));
  }
  return byKind.get(kind) ?? null;
}

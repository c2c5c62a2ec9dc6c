import type { z } from "zod";
import { KINDS, type Kind } from "@/lib/capture/kinds";
import { KEPT_ENV } from "@/lib/capture/kinds/workloads";
import { ANNOTATION } from "@/lib/kube/well-known";

/**
 * What a schema reads of a value: the listed fields of a mapping or of each mapping in a list,
 * all of it if it matches a pattern, or (null) all of it.
 */
export type Fields = Map<string, Fields> | RegExp | null;

function whole(...keys: string[]): Map<string, Fields> {
  return new Map(keys.map((key) => [key, null]));
}

/** The schemas filter these with a function, which cannot be looked into. */
const FILTERED: [path: RegExp, fields: Fields][] = [
  [/^\.metadata\.annotations$/, whole(...Object.values(ANNOTATION))],
  [/\.containers\.env$/, new RegExp(KEPT_ENV.join("|"))],
];

function fieldsOf(schema: z.core.$ZodType, path: string): Fields {
  const filtered = FILTERED.find(([pattern]) => pattern.test(path));
  if (filtered) return filtered[1];
  const { def } = (schema as z.core.$ZodTypes)._zod;
  switch (def.type) {
    case "optional":
    case "nullable":
      return fieldsOf(def.innerType, path);
    case "pipe":
      return fieldsOf(def.in, path);
    case "array":
      return fieldsOf(def.element, path);
    case "object":
      if (def.catchall) return null;
      return new Map(Object.entries(def.shape).map(([key, each]) => [key, fieldsOf(each, `${path}.${key}`)]));
    default:
      return null;
  }
}

const TYPE_FIELDS = whole("apiVersion", "kind");
const byKind = new Map<string, Fields>();

/** Comes from the kind's schema, so a field that is added there is parsed with no change here. */
export function keptFields(kind: string): Fields {
  if (!Object.hasOwn(KINDS, kind)) return TYPE_FIELDS;
  if (!byKind.has(kind)) {
    const fields = fieldsOf(KINDS[kind as Kind].schema, "");
    byKind.set(kind, fields instanceof Map ? new Map([...fields, ...TYPE_FIELDS]) : null);
  }
  return byKind.get(kind) ?? null;
}

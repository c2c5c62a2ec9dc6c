// The building blocks of the kinds. A Zod object drops what it does not list, so each schema
// both validates an object and reduces it to what a Capture keeps.
import { z } from "zod";
import { ANNOTATION } from "@/lib/kube/well-known";
import { withoutUrlCredentials } from "../credentials";
import { maskSecrets } from "../secrets";

const MAX_MESSAGE_LENGTH = 2000;

type Optional<T extends z.ZodType> = z.ZodOptional<z.ZodType<z.output<T> | undefined>>;
type Kept<Shape extends z.ZodRawShape> = z.ZodObject<Shape & typeof everyObject>;

/** Kubernetes writes null for some absent fields, such as an empty list. */
export function optional<T extends z.ZodType>(schema: T): Optional<T> {
  return schema
    .nullable()
    .transform((value) => value ?? undefined)
    .optional();
}

export function struct<Shape extends z.ZodRawShape>(shape: Shape): Optional<z.ZodObject<Shape>> {
  return optional(z.object(shape));
}

export function listOf<Shape extends z.ZodRawShape>(shape: Shape): Optional<z.ZodArray<z.ZodObject<Shape>>> {
  return optional(z.array(z.object(shape)));
}

export const name = z.string();
export const text = optional(z.string());
export const texts = optional(z.array(z.string()));
export const count = optional(z.number());
export const flag = optional(z.boolean());
export const intOrString = optional(z.union([z.number(), z.string()]));
export const nameRef = struct({ name: text });
export const labels = optional(
  z.record(
    z.string(),
    z
      .string()
      .nullable()
      .transform((value) => value ?? ""),
  ),
);
export const url = optional(z.string().transform(withoutUrlCredentials));

/** Masking, hashing and storing all recurse. */
export function isShallow(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return true;
  return depth > 0 && Object.values(value).every((each) => isShallow(each, depth - 1));
}

/** Hand-written YAML leaves numbers unquoted where Kubernetes wants text. */
export function scalarText(value: unknown): string {
  return typeof value === "object" ? "" : String(value ?? "");
}

function reduceMessage(message: string): string {
  // The machine config daemon follows this phrase with a diff of the file, which may be the pull secret.
  const withoutFileContent = message.replace(/(content mismatch for file \S+)[^]*/, "$1");
  return maskSecrets(withoutFileContent.slice(0, 2 * MAX_MESSAGE_LENGTH)).slice(0, MAX_MESSAGE_LENGTH);
}

export const message = optional(z.string().transform(reduceMessage));
/** Meant to be one word, but some controllers put an error there. */
export const reason = optional(
  z.string().transform((each) => (/^\w*$/.test(each) ? each : reduceMessage(each))),
);

export const condition = {
  type: name,
  status: text,
  reason,
  message,
  lastTransitionTime: text,
  /** From pasted text, which gives ages and no clock. No API serves it. */
  ageMinutes: count,
};
export const conditions = listOf(condition);

export const requirements = listOf({ key: name, operator: name, values: texts });
export const labelSelector = struct({ matchLabels: labels, matchExpressions: requirements });

const keptAnnotations = new Set<string>(Object.values(ANNOTATION));

function annotationsWith(alsoKept: RegExp | undefined) {
  return optional(
    z.record(z.string(), z.unknown()).transform((all) => {
      const kept = Object.entries(all).filter(([key]) => keptAnnotations.has(key) || alsoKept?.test(key));
      return Object.fromEntries(kept.map(([key, value]) => [key, reduceMessage(scalarText(value))]));
    }),
  );
}

const everyObject = {
  /** The file or API path that the object came from. */
  source: z.string(),
  /** Set when fields may be missing: the object was read from a table or other text, or recovered from a broken file. */
  partial: z.enum(["table", "recovered"]).optional(),
  metadata: z.object({
    name,
    namespace: text,
    uid: text,
    resourceVersion: text,
    generation: count,
    creationTimestamp: text,
    deletionTimestamp: text,
    labels,
    annotations: annotationsWith(undefined),
    ownerReferences: listOf({ kind: name, name, uid: text, controller: flag }),
  }),
};

/** `annotations` matches those that this kind keeps besides the well-known ones. */
export function kubeObject<Shape extends z.ZodRawShape>(shape: Shape, annotations?: RegExp): Kept<Shape> {
  const metadata = annotations
    ? everyObject.metadata.extend({ annotations: annotationsWith(annotations) })
    : everyObject.metadata;
  return z.object({ ...shape, ...everyObject, metadata }) as Kept<Shape>;
}

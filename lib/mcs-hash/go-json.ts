import { formatDuration, parseDuration } from "./go-duration";
import type { Field, Layout, Scalar } from "./layout";

/** What differs between the versions of Go's encoding/json. */
export interface GoDialect {
  /** From Go 1.22, backspace and form feed are written \b and \f. */
  shortEscapes: boolean;
  /** From Go 1.24, the omitzero option is honoured. */
  omitzero: boolean;
}

/** A value that Go would refuse to decode into the layout. */
export class DecodeError extends Error {
  constructor(
    readonly problem: string,
    readonly path = "",
  ) {
    super(`${path.replace(/^\./, "") || "The configuration"} ${problem}`);
  }
}

const INTEGER_RANGES = {
  int32: [-(2 ** 31), 2 ** 31 - 1],
  uint32: [0, 2 ** 32 - 1],
  // A larger number has lost digits by the time it is parsed, so its hash cannot be known.
  int64: [Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER],
} as const;

// eslint-disable-next-line no-control-regex -- these are the characters that Go escapes
const ESCAPED = /["\\<>&\u0000-\u001f\u2028\u2029]/g;

function quote(text: string, dialect: GoDialect): string {
  const short = dialect.shortEscapes ? '"\\\n\r\t\b\f' : '"\\\n\r\t';
  const escape = (character: string): string =>
    short.includes(character)
      ? JSON.stringify(character).slice(1, -1)
      : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `"${text.replace(ESCAPED, escape)}"`;
}

/** Go sorts strings by their UTF-8 bytes, which is code point order. JavaScript's own order is UTF-16's. */
export function compareAsGo(a: string, b: string): number {
  let index = 0;
  while (index < a.length && a[index] === b[index]) index++;
  return (a.codePointAt(index) ?? -1) - (b.codePointAt(index) ?? -1);
}

const isAbsent = (value: unknown): value is null | undefined => value === null || value === undefined;

function asObject(value: unknown): Record<string, unknown> {
  if (isAbsent(value)) return {};
  if (typeof value !== "object" || Array.isArray(value)) throw new DecodeError("must be an object");
  return value as Record<string, unknown>;
}

const member = (object: Record<string, unknown>, name: string): unknown =>
  Object.hasOwn(object, name) ? object[name] : undefined;

function encodeScalar(value: unknown, type: Scalar, dialect: GoDialect): string {
  switch (type) {
    case "string": {
      const text = value ?? "";
      if (typeof text !== "string") throw new DecodeError("must be a string");
      return quote(text, dialect);
    }
    case "bool":
      if (typeof (value ?? false) !== "boolean") throw new DecodeError("must be true or false");
      return String(value ?? false);
    case "duration": {
      const text = value ?? "0";
      const nanoseconds = typeof text === "string" ? parseDuration(text) : null;
      if (nanoseconds === null) throw new DecodeError("must be a duration such as 90m");
      return `"${formatDuration(nanoseconds)}"`;
    }
    default: {
      const [number, [min, max]] = [value ?? 0, INTEGER_RANGES[type]];
      if (typeof number !== "number" || !Number.isInteger(number) || number < min || number > max) {
        throw new DecodeError(`must be a whole number from ${min} to ${max}`);
      }
      return String(number);
    }
  }
}

/** Whether omitempty drops a field that encodes to this text. It never drops a struct, and a duration is one. */
function isEmpty(text: string, type: Layout): boolean {
  if (typeof type === "string") return text === '""' || text === "0" || text === "false";
  if ("struct" in type) return false;
  return text === "null" || (!("pointer" in type) && (text === "[]" || text === "{}"));
}

/** Whether omitzero drops the value. It keeps `[]`, since only a nil slice is zero in Go. */
function isZero(value: unknown, type: Layout): boolean {
  if (isAbsent(value)) return true;
  if (type === "duration") return parseDuration(String(value)) === 0n;
  if (typeof type === "string") return !value;
  return (
    "struct" in type && type.struct.every((field) => isZero(member(asObject(value), field.name), field.type))
  );
}

function encodeChild(step: string | number, value: unknown, type: Layout, dialect: GoDialect): string {
  try {
    return encodeAsGo(value, type, dialect);
  } catch (error) {
    if (!(error instanceof DecodeError)) throw error;
    throw new DecodeError(error.problem, (typeof step === "number" ? `[${step}]` : `.${step}`) + error.path);
  }
}

function encodeStruct(object: Record<string, unknown>, fields: Field[], dialect: GoDialect): string {
  const members: string[] = [];
  for (const { name, type, omitempty, omitzero } of fields) {
    const value = member(object, name);
    const text = encodeChild(name, value, type, dialect);
    const omitted =
      (omitempty && isEmpty(text, type)) || (omitzero && dialect.omitzero && isZero(value, type));
    if (!omitted) members.push(`"${name}":${text}`);
  }
  return `{${members.join(",")}}`;
}

/** The text that json.Marshal gives after Kubernetes has decoded the value into the layout. Throws DecodeError. */
export function encodeAsGo(value: unknown, layout: Layout, dialect: GoDialect): string {
  if (typeof layout === "string") return encodeScalar(value, layout, dialect);
  if ("struct" in layout) return encodeStruct(asObject(value), layout.struct, dialect);
  if (isAbsent(value)) return "null";
  if ("pointer" in layout) return encodeAsGo(value, layout.pointer, dialect);
  if ("list" in layout) {
    if (!Array.isArray(value)) throw new DecodeError("must be a list");
    return `[${value.map((item, index) => encodeChild(index, item, layout.list, dialect)).join(",")}]`;
  }
  const members = Object.entries(asObject(value))
    .sort(([a], [b]) => compareAsGo(a, b))
    .map(([key, item]) => `${quote(key, dialect)}:${encodeChild(key, item, layout.map, dialect)}`);
  return `{${members.join(",")}}`;
}

import { InputError } from "@/lib/capture/input-error";

const MIB = 2 ** 20;
const GIB = 2 ** 30;

/** docs/limits.md says how each compares with real use. */
export const LIMITS = {
  unpackedBytes: 20 * GIB,
  entries: 1_000_000,
  nesting: 4,
  fileBytes: 256 * MIB,
  keptObjects: 250_000,
  yamlBytes: 8 * MIB,
  yamlAliasBytes: MIB,
  values: 10_000_000,
  fragments: 10_000,
};

export type Limits = typeof LIMITS;

function size(bytes: number): string {
  if (bytes >= GIB) return `${bytes / GIB} GiB`;
  return bytes >= MIB ? `${bytes / MIB} MiB` : `${bytes} bytes`;
}

const count = (limit: number): string => limit.toLocaleString("en-US");

const DESCRIPTIONS: Record<keyof Limits, (limit: number) => string> = {
  unpackedBytes: (limit) => `${size(limit)} unpacked. Leave out the logs, or split the input`,
  entries: (limit) => `${count(limit)} entries. Leave out the logs, or split the input`,
  nesting: (limit) => `${limit} levels of nested archives. Unpack the outer ones first`,
  fileBytes: (limit) => `${size(limit)} for one YAML or JSON file. Collect it one namespace at a time`,
  keptObjects: (limit) => `${count(limit)} objects and warnings. Split the input`,
  yamlBytes: (limit) =>
    `${size(limit)} for YAML that is broken, or not laid out as oc writes it. Convert it to JSON`,
  yamlAliasBytes: (limit) => `${size(limit)} added by YAML aliases. Write the values out`,
  values: (limit) => `${count(limit)} lines or values in one file. Collect it one namespace at a time`,
  fragments: (limit) => `${count(limit)} pieces of YAML or JSON that are no whole object. Collect it again`,
};

export class LimitError extends InputError {
  constructor(
    readonly limit: keyof Limits,
    message: string,
  ) {
    super("limit_exceeded", message);
  }
}

export function enforce(limits: Limits, name: keyof Limits, amount: number, path: string): void {
  if (amount <= limits[name]) return;
  throw new LimitError(name, `${path} exceeds the limit of ${DESCRIPTIONS[name](limits[name])}.`);
}

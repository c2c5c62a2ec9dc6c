import { InputError } from "@/lib/capture/input-error";

const MIB = 2 ** 20;
const GIB = 2 ** 30;

/** docs/limits.md says how each compares with real use. */
export const LIMITS = {
  unpackedBytes: 32 * GIB,
  entries: 1_000_000,
  nesting: 4,
  fileBytes: 256 * MIB,
  keptObjects: 500_000,
  yamlAliases: 10_000,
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
  keptObjects: (limit) => `${count(limit)} objects. Split the input`,
  yamlAliases: (limit) => `${count(limit)} values repeated through YAML aliases. Convert it to JSON`,
};

export function enforce(limits: Limits, name: keyof Limits, amount: number, path: string): void {
  if (amount <= limits[name]) return;
  throw new InputError("limit_exceeded", `${path} exceeds the limit of ${DESCRIPTIONS[name](limits[name])}.`);
}

// Hands text to the JSON and YAML parsers, within the limits that bound their memory.
import { CORE_SCHEMA, loadAll, type LoadOptions, mergeTag, YAMLException } from "js-yaml";
import { enforce, type Limits } from "../limits";

/** A parser's own message quotes the text, secrets and all, so only the line's index is passed on. */
export type Attempt = { values: unknown[] } | { faultyLine: number };

const AS_TOOLS_WRITE = CORE_SCHEMA.withTags(mergeTag);

/** Without aliases, documents are no larger than their text. */
function enforceAliases(values: unknown[], textLength: number, limits: Limits, path: string): void {
  const pending = [...values];
  let length = 0;
  while (pending.length > 0) {
    const value = pending.pop();
    if (typeof value === "string") length += value.length;
    else if (typeof value === "object" && value !== null) {
      for (const [key, child] of Object.entries(value)) {
        length += Array.isArray(value) ? 1 : key.length + 1;
        pending.push(child);
      }
    }
    enforce(limits, "yamlAliasBytes", length - textLength, path);
  }
}

export function parseYaml(text: string, limits: Limits, path: string, options: LoadOptions = {}): Attempt {
  enforce(limits, "yamlBytes", text.length, path);
  try {
    const values = loadAll(text, { schema: AS_TOOLS_WRITE, ...options });
    if (options.maxAliases !== 0 && text.includes("&") && text.includes("*"))
      enforceAliases(values, text.length, limits, path);
    return { values };
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    return { faultyLine: error.mark?.line ?? 0 };
  }
}

/** A parser's memory grows with the number of values, which a short text can make large. */
export function enforceValues(text: string, limits: Limits, path: string): void {
  if (text.length <= limits.values) return;
  const separator = /[,[{]\r?\n?|\r\n?|\n/g;
  let count = 0;
  while (count <= limits.values && separator.test(text)) count++;
  enforce(limits, "values", count, path);
}

export function looksLikeJson(text: string): boolean {
  return /^\s*[{[]/.test(text);
}

export function parseJsonOrYaml(text: string, limits: Limits, path: string): Attempt {
  if (!looksLikeJson(text)) return parseYaml(text, limits, path);

  try {
    return { values: [JSON.parse(text)] };
  } catch {
    // YAML's parser reads JSON too, and says where it fails. A file too long for that was most likely cut short.
    return text.length > limits.yamlBytes ? { faultyLine: Infinity } : parseYaml(text, limits, path);
  }
}

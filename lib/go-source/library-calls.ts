/** What is known of a Go value without running anything. `data` derives from the configuration by its steps. */
export type Term =
  | { kind: "nil" }
  | { kind: "string"; value: string }
  | { kind: "regexp"; value: string }
  | { kind: "data"; steps: string[] }
  | { kind: "hasher"; algorithm: string; written: string[] };

export const replaceStep = (pattern: string, replacement: string): string =>
  `replace ${pattern} with "${replacement}"`;

const derive = (steps: string[], step: string): Term => ({ kind: "data", steps: [...steps, step] });

function callOnOne(name: string, term: Term): Term | undefined {
  if (name === "string") return term;
  if (name === "encoding/json.Marshal" && term.kind === "data") return derive(term.steps, name);
  if (name === "Sum32" && term.kind === "hasher") return derive(term.written, term.algorithm);
  if (term.kind !== "string") return undefined;
  if (name === "regexp.MustCompile") return { kind: "regexp", value: term.value };
  return name === "regexp.QuoteMeta" && /^\w*$/.test(term.value) ? term : undefined;
}

function callOnTwo(name: string, first: Term, second: Term): Term | undefined {
  if (name === "Write" && first.kind === "hasher" && second.kind === "data") {
    first.written = [...first.written, ...second.steps];
    return { kind: "nil" };
  }
  if (name !== "fmt.Sprintf" || first.kind !== "string") return undefined;
  if (second.kind === "data") return derive(second.steps, `print as ${first.value}`);
  if (second.kind !== "string") return undefined;
  return { kind: "string", value: first.value.replace("%s", () => second.value) };
}

/** The few calls into Go's standard library that a hash may be made of. A method's receiver comes first. */
export function callLibrary(name: string, [first, second, third]: Term[]): Term | undefined {
  if (!first) return name.startsWith("hash/") ? { kind: "hasher", algorithm: name, written: [] } : undefined;
  if (!second) return callOnOne(name, first);
  if (!third) return callOnTwo(name, first, second);
  const replaces =
    name === "ReplaceAllString" &&
    first.kind === "regexp" &&
    second.kind === "data" &&
    third.kind === "string";
  return replaces ? derive(second.steps, replaceStep(first.value, third.value)) : undefined;
}

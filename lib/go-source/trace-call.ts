import type { Node } from "web-tree-sitter";
import { fieldOf, type GoFile, partsOf, stringValue } from "./go-file";
import type { GoModule } from "./go-module";
import { callLibrary, type Term } from "./library-calls";

/*
 * Follows a Go expression through the functions that it calls, and writes down what happens to the configuration.
 * Renamed, moved or split functions give the same trace. Nothing is run, and anything unfamiliar is refused.
 */

type Value = Term | { kind: "function"; node: Node; scope: Scope };

interface Scope {
  module: GoModule;
  file: GoFile;
  variables: Map<string, Value>;
  depth: number;
}

const MAX_DEPTH = 20;
const nil: Term = { kind: "nil" };

const unfamiliar = (node: Node, { file }: Scope): Error =>
  file.refuse(node, `the hash function has changed, and this is not understood: ${node.text.split("\n")[0]}`);

function topLevel(directory: string, name: Node, from: Scope): Value {
  const found = from.module.find(directory, name.text);
  if (!found) throw unfamiliar(name, from);
  const scope = { ...from, file: found.file, variables: new Map<string, Value>(), depth: from.depth + 1 };
  if (found.node.type === "function_declaration") return { kind: "function", node: found.node, scope };
  const [value] = partsOf(found.node.childForFieldName("value"));
  if (!value) throw unfamiliar(found.node, scope);
  return evaluate(value, scope);
}

/** The import path, if the node is a package's name. */
const importOf = (node: Node, scope: Scope): string | undefined =>
  scope.variables.has(node.text) ? undefined : scope.file.imports.get(node.text);

function evaluateSelector(node: Node, scope: Scope): Value {
  if (scope.depth === 0 && /^[\w.]+\.Spec\.Configuration$/.test(node.text))
    return { kind: "data", steps: [] };
  const directory = scope.module.directoryOf(importOf(fieldOf(node, "operand"), scope) ?? "");
  if (!directory) throw unfamiliar(node, scope);
  return topLevel(directory, fieldOf(node, "field"), scope);
}

function callFunction(callee: Value, values: Value[], node: Node, from: Scope): Value {
  if (callee.kind !== "function") throw unfamiliar(node, from);
  const scope = { ...callee.scope, variables: new Map(callee.scope.variables), depth: from.depth + 1 };
  const names = partsOf(fieldOf(callee.node, "parameters")).flatMap((part) =>
    part.childrenForFieldName("name"),
  );
  if (names.length !== values.length) throw unfamiliar(node, from);
  names.forEach((name, index) => scope.variables.set(name.text, values[index] ?? nil));
  const result = run(fieldOf(callee.node, "body"), scope);
  if (!result) throw unfamiliar(node, from);
  return result;
}

function evaluateCall(node: Node, scope: Scope): Value {
  const callee = fieldOf(node, "function");
  const values = partsOf(fieldOf(node, "arguments")).map((argument) => evaluate(argument, scope));
  const library = (name: string, terms: Value[]): Value => {
    const result = terms.every((term) => term.kind !== "function") && callLibrary(name, terms);
    if (!result) throw unfamiliar(node, scope);
    return result;
  };
  if (callee.text === "string") return library("string", values);
  if (callee.type === "selector_expression") {
    const [operand, name] = [fieldOf(callee, "operand"), fieldOf(callee, "field").text];
    const importPath = importOf(operand, scope);
    if (!importPath) return library(name, [evaluate(operand, scope), ...values]);
    if (!scope.module.directoryOf(importPath)) return library(`${importPath}.${name}`, values);
  }
  return callFunction(evaluate(callee, scope), values, node, scope);
}

function evaluate(node: Node, scope: Scope): Value {
  if (scope.depth > MAX_DEPTH) throw unfamiliar(node, scope);
  switch (node.type) {
    case "nil":
      return nil;
    case "interpreted_string_literal":
    case "raw_string_literal":
      return { kind: "string", value: stringValue(node) };
    case "identifier":
      return scope.variables.get(node.text) ?? topLevel(scope.file.directory, node, scope);
    case "selector_expression":
      return evaluateSelector(node, scope);
    case "call_expression":
      return evaluateCall(node, scope);
    case "func_literal":
      return { kind: "function", node, scope };
    case "type_conversion_expression":
      if (fieldOf(node, "type").text === "[]byte") return evaluate(fieldOf(node, "operand"), scope);
  }
  throw unfamiliar(node, scope);
}

/** Only the path without errors is followed, so a second result is always a nil error. */
function assign(node: Node, scope: Scope): void {
  const [value, ...more] = partsOf(fieldOf(node, "right"));
  const targets = partsOf(fieldOf(node, "left"));
  const operator = node.childForFieldName("operator")?.text ?? "=";
  if (!value || more.length > 0 || operator !== "=" || targets.some(({ type }) => type !== "identifier")) {
    throw unfamiliar(node, scope);
  }
  const result = evaluate(value, scope);
  targets.forEach((target, index) => scope.variables.set(target.text, index === 0 ? result : nil));
}

function runIf(node: Node, scope: Scope): Value | undefined {
  const initializer = node.childForFieldName("initializer");
  if (initializer) run(initializer, scope);
  const condition = fieldOf(node, "condition");
  const operator = condition.childForFieldName("operator")?.text;
  const comparesWithNil = condition.childForFieldName("right")?.type === "nil";
  const left = comparesWithNil ? evaluate(fieldOf(condition, "left"), scope) : undefined;
  // The configuration may be nil or not, so a branch on it cannot be followed.
  if (!left || left.kind === "data") throw unfamiliar(node, scope);
  const holds = (left.kind === "nil") === (operator === "==");
  const branch = node.childForFieldName(holds ? "consequence" : "alternative");
  return branch ? run(branch, scope) : undefined;
}

/** The value that the statement returns, if it returns. */
function run(node: Node, scope: Scope): Value | undefined {
  const parts = partsOf(node);
  switch (node.type) {
    case "block":
    case "statement_list":
      for (const statement of parts) {
        const result = run(statement, scope);
        if (result) return result;
      }
      return undefined;
    case "short_var_declaration":
    case "assignment_statement":
      assign(node, scope);
      return undefined;
    case "expression_statement":
      for (const expression of parts) evaluate(expression, scope);
      return undefined;
    case "if_statement":
      return runIf(node, scope);
    case "return_statement": {
      const [value] = partsOf(parts[0] ?? null);
      if (value) return evaluate(value, scope);
    }
  }
  throw unfamiliar(node, scope);
}

/** The steps that take `spec.configuration` to the expression's value. */
export function traceExpression(node: Node, file: GoFile, module: GoModule): string[] {
  const scope = { module, file, variables: new Map<string, Value>(), depth: 0 };
  const result = evaluate(node, scope);
  if (result.kind !== "data") throw unfamiliar(node, scope);
  return result.steps;
}

import { expect, test } from "vitest";
import { formatSelector, matchesSelector, selectorError } from "./selector";

const expression = (key, operator, values?) => ({ matchExpressions: [{ key, operator, values }] });

test.each([
  ["no selector", undefined, false],
  ["an empty selector", {}, true],
  ["an empty value that is present", { matchLabels: { role: "" } }, true],
  ["an empty value that is absent", { matchLabels: { other: "" } }, false],
  ["NotIn on a missing key", expression("other", "NotIn", ["x"]), true],
  ["NotIn on a listed value", expression("zone", "NotIn", ["a"]), false],
  ["Exists on a name that every object inherits", expression("constructor", "Exists"), false],
  ["DoesNotExist on a missing key", expression("other", "DoesNotExist"), true],
  [
    "labels that match and an expression that does not",
    { matchLabels: { role: "" }, ...expression("zone", "In", ["b"]) },
    false,
  ],
])("%s", (_, selector, matches) => {
  expect(matchesSelector(selector, { role: "", zone: "a" })).toBe(matches);
});

test.each([
  [expression("a", "Equals", ["b"]), "not a label selector operator"],
  [expression("a", "In", []), "at least one value"],
  [expression("a", "Exists", ["b"]), "takes no values"],
  [{ matchLabels: { "Example.com/a": "b" } }, "not a valid label key"],
  [{ matchLabels: { a: "b c" } }, "not a valid label value"],
])("refuses %j", (selector, reason) => {
  expect(selectorError(selector)).toContain(reason);
});

test("accepts and prints a valid selector", () => {
  const selector = {
    matchLabels: { "node-role.kubernetes.io/worker": "" },
    ...expression("zone", "NotIn", ["a", "b"]),
  };
  expect(selectorError(selector)).toBeNull();
  expect(formatSelector(selector)).toBe("node-role.kubernetes.io/worker=,zone notin (a,b)");
});

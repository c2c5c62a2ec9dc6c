// Says what is wrong with a request in words that a page can show.
import type { z } from "zod";
import { ApiError } from "@/lib/api/endpoint";

const TYPES: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  object: "an object",
  array: "a list",
};

function bound(side: "least" | "most", limit: number | bigint, origin: string, isInclusive = true): string {
  const amount = limit.toLocaleString("en");
  if (origin !== "string" && origin !== "array")
    return `Must be ${isInclusive ? `at ${side}` : side === "most" ? "below" : "above"} ${amount}`;
  if (side === "least" && limit === 1) return "Must not be empty";
  return `Must have at ${side} ${amount} ${origin === "string" ? "characters" : "items"}`;
}

/** A schema's own message comes before these. None repeats the value, which may be a secret. */
function plainly(issue: z.core.$ZodRawIssue): string {
  switch (issue.code) {
    case "invalid_type":
      return issue.input === undefined
        ? "Must be given"
        : `Must be ${TYPES[issue.expected] ?? issue.expected}`;
    case "too_big":
      return bound("most", issue.maximum, issue.origin, issue.inclusive);
    case "too_small":
      return bound("least", issue.minimum, issue.origin, issue.inclusive);
    case "invalid_value":
      return `Must be ${issue.values.length > 1 ? "one of " : ""}${issue.values.join(", ")}`;
    case "unrecognized_keys":
      return `Must not have ${issue.keys.join(", ")}`;
    default:
      return "Must be written as the API describes";
  }
}

/** The parsed value, or a 400 that names the first fault. */
export function validated(schema: z.ZodType | undefined, value: unknown): unknown {
  const parsed = schema?.safeParse(value, { error: plainly });
  if (!parsed?.error) return parsed?.data;
  const [{ path, message }] = parsed.error.issues as [z.core.$ZodIssue];
  const subject = path.length > 0 ? `The value of "${path.join(".")}"` : "The request";
  const sentence = message.startsWith("Must ") ? `m${message.slice(1)}` : `cannot be used. ${message}`;
  throw new ApiError(400, "bad_request", `${subject} ${sentence.replace(/\.?$/, ".")}`);
}

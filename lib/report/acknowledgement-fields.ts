// What a person gives with an acknowledgement, in a file or in a request.
import { z } from "zod";
import { maskSecrets } from "@/lib/capture/secrets";

export const MAX_REASON = 500;
export const MAX_TICKET = 500;

const required = (what: string): z.ZodString =>
  z
    .string({
      error: ({ input }) =>
        input === undefined || input === null ? `Give ${what}` : `Expected ${what}, as text`,
    })
    .trim();

export const reasonSchema = required("a reason")
  .min(1, "Give a reason")
  .max(MAX_REASON, `At most ${MAX_REASON} characters`)
  .regex(/^[^\0]*$/, "Must not hold a NUL character")
  // A mask can be longer than what it hides.
  .overwrite((text) => maskSecrets(text).slice(0, MAX_REASON));

function isTicket(text: string): boolean {
  const url = /^https?:\/\/[^\s\p{Cc}]+$/iu.test(text) ? URL.parse(text) : null;
  return url !== null && !url.username && !url.password;
}

/** Empty means none, as a form sends it. */
export const ticketSchema = required("a link")
  .max(MAX_TICKET, `At most ${MAX_TICKET} characters`)
  .refine((text) => text === "" || isTicket(text), "Expected an https:// or http:// link, with no password");

const UNTIL = /^(\d{4}-\d\d-\d\d)(?:[Tt ](\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?) ?(Z|UTC|[+-]\d\d:\d\d)?)?$/;

/** A date lasts to its end. It is in UTC, as is a time that names no zone. */
function instantOf(text: string): string | undefined {
  const [, day, time = "23:59:59.999", zone = "Z"] = UNTIL.exec(text.replaceAll("/", "-")) ?? [];
  const instant = new Date(`${day}T${time}${zone === "UTC" ? "Z" : zone}`);
  // Date would take 30 February for a day in March.
  const isReal = z.iso.date().safeParse(day).success && instant.getUTCFullYear() <= 9999;
  return isReal ? instant.toISOString() : undefined;
}

export const untilSchema = required("a date such as 2030-01-31")
  .max(40)
  .refine((text) => instantOf(text) !== undefined, {
    error: ({ input }) =>
      `${JSON.stringify(String(input).slice(0, 40))} is not a date in the form year-month-day, such as 2030-01-31`,
  })
  .overwrite((text) => instantOf(text) ?? text);

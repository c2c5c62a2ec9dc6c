import { z } from "zod";

/** One route, described once. The server, the browser's client and the OpenAPI document all read it. */
export interface Endpoint {
  method: "GET" | "POST" | "PATCH" | "DELETE";
  /** With `:name` for each of `params`. */
  path: string;
  summary: string;
  /** Who may call it: anyone, anyone signed in, or editors. */
  access: "open" | "reader" | "editor";
  /** The audit log's word for a call, in place of "add", "edit" or "delete". A GET is logged only if it has one. */
  action?: string;
  params?: z.ZodObject;
  query?: z.ZodObject;
  /** A JSON schema, or "bytes" for a body that is streamed. */
  body?: z.ZodType | "bytes";
  /** A JSON schema, or the media type of a download. */
  response: z.ZodType | string;
  /** 200 unless given. */
  status?: 201 | 202 | 302;
}

export function endpoint<const E extends Endpoint>(definition: E): E {
  return definition;
}

export type ResponseOf<E extends Endpoint> = E["response"] extends z.ZodType
  ? z.output<E["response"]>
  : never;

export const errorSchema = z.object({ error: z.object({ code: z.string(), message: z.string() }) });

/** An answer of 400 or above. The server throws it to give one, and the client throws it on getting one. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

/** PostgreSQL cannot hold a NUL, so text from a request must not have one. */
export function userText(maxLength: number): z.ZodString {
  return z
    .string()
    .max(maxLength)
    .regex(/^[^\0]*$/, "Must not hold a NUL character");
}

export function pageQuery(
  defaultLimit: number,
  maxLimit: number,
): Record<"offset" | "limit", z.ZodDefault<z.ZodCoercedNumber<number>>> {
  return {
    offset: z.coerce.number<number>().int().min(0).default(0),
    limit: z.coerce.number<number>().int().min(1).max(maxLimit).default(defaultLimit),
  };
}

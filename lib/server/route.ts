import type { IncomingMessage } from "node:http";
import type { z } from "zod";
import type { Endpoint, ResponseOf } from "@/lib/api/endpoint";
import type { Caller } from "./access/caller";
import type { Services } from "./services";

type Parsed<E, Part extends string> =
  E extends Record<Part, infer Schema extends z.ZodType> ? z.output<Schema> : never;

/** A request whose parts have passed the endpoint's schemas. */
export interface Call<E extends Endpoint> {
  params: Parsed<E, "params">;
  query: Parsed<E, "query">;
  body: Parsed<E, "body">;
  /** For a body of "bytes". */
  incoming: IncomingMessage;
  /** The base of every link. */
  origin: string;
  caller: E["access"] extends "open" ? undefined : Caller;
}

export interface Route<E extends Endpoint = Endpoint> {
  endpoint: E;
  handle(call: Call<E>, services: Services): Promise<ResponseOf<E> | Response>;
}

export function route<E extends Endpoint>(endpoint: E, handle: Route<E>["handle"]): Route {
  return { endpoint, handle } as Route;
}

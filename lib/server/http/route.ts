import type { IncomingMessage } from "node:http";
import type { z } from "zod";
import type { Endpoint, ResponseOf } from "@/lib/api/endpoint";
import { auditCall } from "../access/audit";
import { authorise, type Caller, identify } from "../access/caller";
import type { Services } from "../services";
import { validated } from "./bad-request";
import { errorResponse, jsonResponse } from "./errors";
import { type Exchange, exchanges, originOf } from "./exchange";
import { readJson } from "./json-body";

type Parsed<E, Part extends string> =
  E extends Record<Part, infer Schema extends z.ZodType> ? z.output<Schema> : never;

/** A request whose parts have passed the endpoint's schemas. */
export interface Call<E extends Endpoint> {
  params: Parsed<E, "params">;
  query: Parsed<E, "query">;
  body: Parsed<E, "body">;
  /** For a body of "bytes", and for cookies. */
  incoming: IncomingMessage;
  url: URL;
  /** The base of every link. */
  origin: string;
  caller: E["access"] extends "open" ? undefined : Caller;
}

type Handler<E extends Endpoint> = (call: Call<E>, services: Services) => Promise<ResponseOf<E> | Response>;

/** What a `route.ts` exports under the name of its method. */
export interface RouteHandler {
  (request: Request, context: { params: Promise<unknown> }): Promise<Response>;
  endpoint: Endpoint;
}

async function jsonBody(incoming: IncomingMessage, schema: Endpoint["body"]): Promise<unknown> {
  return schema === undefined || schema === "bytes" ? undefined : validated(schema, await readJson(incoming));
}

async function answer<E extends Endpoint>(
  endpoint: E,
  handle: Handler<E>,
  exchange: Exchange,
  params: Promise<unknown>,
): Promise<Response> {
  const { incoming, url, trust, services } = exchange;
  // Before anything of the request is parsed.
  const caller =
    endpoint.access === "open"
      ? undefined
      : authorise(await identify(incoming, trust, services), endpoint.access);
  const call = {
    params: validated(endpoint.params, await params),
    // Reversed, so that the first value of a repeated parameter counts.
    query: validated(endpoint.query, Object.fromEntries([...url.searchParams].reverse())),
    body: await jsonBody(incoming, endpoint.body),
    incoming,
    url,
    origin: originOf(exchange),
    caller,
  };
  const result: unknown = await handle(call as Call<E>, services);
  if (caller) await auditCall(services, endpoint, call as Call<Endpoint>, result);
  return result instanceof Response ? result : jsonResponse(result, endpoint.status ?? 200);
}

/** Makes a Next.js route handler that checks access, validates the request, audits it and answers errors as JSON. */
export function route<E extends Endpoint>(endpoint: E, handle: Handler<E>): RouteHandler {
  async function handler(_: Request, context: { params: Promise<unknown> }): Promise<Response> {
    const exchange = exchanges.getStore();
    if (!exchange)
      throw new Error("The API needs its host. Start it with `skewscope serve` or `npm run dev`.");
    // Next.js has named the headers that its pages vary by.
    exchange.outgoing.setHeader("cache-control", "no-store").removeHeader("vary");
    const response = await answer(endpoint, handle, exchange, context.params).catch((error: Error) =>
      errorResponse(exchange, error),
    );
    // Next.js drops this header from a Response.
    const length = response.headers.get("content-length");
    if (length) exchange.outgoing.setHeader("content-length", length);
    return response;
  }
  return Object.assign(handler, { endpoint });
}

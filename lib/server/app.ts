import type { IncomingMessage } from "node:http";
import type { HttpBindings } from "@hono/node-server";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { type Context, Hono } from "hono";
import { routePath } from "hono/route";
import { compress } from "hono/compress";
import type { z } from "zod";
import { ApiError, type Endpoint } from "@/lib/api/endpoint";
import { InputError } from "@/lib/capture/input-error";
import { describeIssue } from "@/lib/capture/root-builder";
import { auditCall } from "./access/audit";
import { authorise, identify, type Trust } from "./access/caller";
import { refuseCrossSiteWrite, refuseForeignHost } from "./access/guards";
import { setSecurityHeaders } from "./access/headers";
import { gatePage } from "./access/page-gate";
import { readJson } from "./json-body";
import { renderPage } from "./pages";
import type { Call, Route } from "./route";
import { ROUTES } from "./routes";
import type { Services } from "./services";
import { isStoreOutage, storeUnavailable } from "./store-health";
import { isStorageFull } from "./uploads";

type Environment = { Bindings: HttpBindings };

function validated(schema: z.ZodType | undefined, value: unknown): unknown {
  const parsed = schema?.safeParse(value);
  if (parsed?.error) throw new ApiError(400, "bad_request", describeIssue(parsed.error));
  return parsed?.data;
}

async function jsonBody(incoming: IncomingMessage, schema: Endpoint["body"]): Promise<unknown> {
  return schema === undefined || schema === "bytes" ? undefined : validated(schema, await readJson(incoming));
}

/** With its length, so that a short answer is not compressed. */
function jsonResponse(value: unknown, status: number): Response {
  const body = Buffer.from(JSON.stringify(value));
  const headers = { "content-type": "application/json", "content-length": String(body.length) };
  return new Response(body, { status, headers });
}

function originOf(context: Context<Environment>, { settings }: Services): string {
  return settings.publicUrl ?? new URL(context.req.url).origin;
}

async function answer(
  { endpoint, handle }: Route,
  context: Context<Environment>,
  trust: Trust,
  services: Services,
): Promise<Response> {
  const { incoming, outgoing } = context.env;
  outgoing.setHeader("cache-control", "no-store");
  // Before anything of the request is parsed.
  const caller =
    endpoint.access === "open"
      ? undefined
      : authorise(await identify(incoming, trust, services), endpoint.access);
  const call = {
    params: validated(endpoint.params, context.req.param()),
    query: validated(endpoint.query, context.req.query()),
    body: await jsonBody(incoming, endpoint.body),
    incoming,
    origin: originOf(context, services),
    caller,
  } as Call<Endpoint>;
  const result: unknown = await handle(call, services);
  if (caller) await auditCall(services, endpoint, call, result);
  return result instanceof Response ? result : jsonResponse(result, endpoint.status ?? 200);
}

/** Next.js would answer 500, and log nothing. */
function refuseBrokenEscape(url: string): void {
  try {
    decodeURIComponent(new URL(url).pathname);
  } catch {
    throw new ApiError(400, "bad_request", "The address has a broken % escape. It may have been cut short.");
  }
}

async function page(context: Context<Environment>, services: Services): Promise<Response> {
  const { incoming, outgoing } = context.env;
  const redirect = await gatePage(incoming, originOf(context, services), services);
  if (redirect) return redirect;
  refuseBrokenEscape(context.req.url);
  await renderPage(incoming, outgoing);
  return RESPONSE_ALREADY_SENT;
}

function noSuchRoute(): never {
  throw new ApiError(404, "not_found", "There is no such route.");
}

async function apiErrorOf(error: Error, { db, log }: Services): Promise<ApiError> {
  if (error instanceof ApiError) return error;
  if (error instanceof InputError)
    return new ApiError(error.code === "limit_exceeded" ? 413 : 422, error.code, error.message);
  log.error({ err: error }, "request failed");
  if (isStorageFull(error))
    return new ApiError(
      507,
      "storage_full",
      "The server cannot write to its disk, which is probably full. Nothing was stored.",
    );
  if (await isStoreOutage(error, db)) return storeUnavailable();
  return new ApiError(500, "internal", "The server failed. Its log says why.");
}

/** The API is answered here, in front of Next.js, which would cut or buffer a large upload. */
export function createApp(services: Services, trust: Trust): Hono<Environment> {
  const { settings, log } = services;
  const app = new Hono<Environment>();
  app.use(async (context, next) => {
    const { incoming, outgoing } = context.env;
    const started = Date.now();
    // The route's pattern and not the URL, which may hold a permalink or a sign-in code.
    outgoing.once("finish", () =>
      log.debug(
        {
          method: incoming.method,
          route: routePath(context),
          status: outgoing.statusCode,
          ms: Date.now() - started,
        },
        "answered",
      ),
    );
    setSecurityHeaders(incoming, outgoing, settings);
    // Here, reaching the listener is what lets a caller in. Elsewhere probes and Services come under any name.
    if (trust === "none" || trust === "oauth-proxy") refuseForeignHost(incoming, settings);
    refuseCrossSiteWrite(incoming, settings);
    await next();
  });
  for (const each of ROUTES)
    app.on(each.endpoint.method, each.endpoint.path, compress(), (context) =>
      answer(each, context, trust, services),
    );
  app.all("/api/*", noSuchRoute);
  if (trust !== "tokens") app.get("*", (context) => page(context, services));
  app.all("*", noSuchRoute);
  app.onError(async (error, context) => {
    const { status, code, message } = await apiErrorOf(error, services);
    if (status === 401) context.env.outgoing.setHeader("www-authenticate", "Bearer");
    if (status === 403 || code === "bad_token")
      log.warn({ method: context.req.method, route: routePath(context), code, reason: message }, "refused");
    return jsonResponse({ error: { code, message } }, status);
  });
  return app;
}

import type { HttpBindings } from "@hono/node-server";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { compress } from "hono/compress";
import type { z } from "zod";
import { ApiError, type Endpoint } from "@/lib/api/endpoint";
import { InputError } from "@/lib/capture/input-error";
import { describeIssue } from "@/lib/capture/root-builder";
import { setSecurityHeaders } from "./access/headers";
import { renderPage } from "./pages";
import type { Call, Route } from "./route";
import { ROUTES } from "./routes";
import type { Services } from "./services";

type Environment = { Bindings: HttpBindings };

const MAX_JSON_MIB = 16;

const limitJson = bodyLimit({
  maxSize: MAX_JSON_MIB * 2 ** 20,
  onError() {
    throw new ApiError(413, "limit_exceeded", `A JSON body may be ${MAX_JSON_MIB} MiB at most.`);
  },
});

function validated(schema: z.ZodType | undefined, value: unknown): unknown {
  const parsed = schema?.safeParse(value);
  if (parsed?.error) throw new ApiError(400, "bad_request", describeIssue(parsed.error));
  return parsed?.data;
}

async function jsonBody(context: Context<Environment>, schema: Endpoint["body"]): Promise<unknown> {
  if (schema === undefined || schema === "bytes") return undefined;
  await limitJson(context, async () => {});
  const json: unknown = await context.req.json().catch(() => {
    throw new ApiError(400, "bad_request", "The body is not JSON.");
  });
  return validated(schema, json);
}

/** With its length, so that a short answer is not compressed. */
function jsonResponse(value: unknown, status: number): Response {
  const body = Buffer.from(JSON.stringify(value));
  const headers = { "content-type": "application/json", "content-length": String(body.length) };
  return new Response(body, { status, headers });
}

async function answer(
  { endpoint, handle }: Route,
  context: Context<Environment>,
  services: Services,
): Promise<Response> {
  const call = {
    params: validated(endpoint.params, context.req.param()),
    query: validated(endpoint.query, context.req.query()),
    body: await jsonBody(context, endpoint.body),
    incoming: context.env.incoming,
    origin: new URL(context.req.url).origin,
  };
  const result: unknown = await handle(call as Call<Endpoint>, services);
  return result instanceof Response ? result : jsonResponse(result, endpoint.status ?? 200);
}

function apiErrorOf(error: Error, { log }: Services): ApiError {
  if (error instanceof ApiError) return error;
  if (error instanceof InputError)
    return new ApiError(error.code === "limit_exceeded" ? 413 : 422, error.code, error.message);
  log.error({ err: error }, "request failed");
  return new ApiError(500, "internal", "The server failed. Its log says why.");
}

/** The API is answered here, in front of Next.js, which would cut or buffer a large upload. */
export function createApp(services: Services): Hono<Environment> {
  const app = new Hono<Environment>();
  app.use(({ env }, next) => {
    setSecurityHeaders(env.incoming, env.outgoing, services.settings);
    return next();
  });
  for (const each of ROUTES)
    app.on(each.endpoint.method, each.endpoint.path, compress(), (context) =>
      answer(each, context, services),
    );
  app.all("/api/*", () => {
    throw new ApiError(404, "not_found", "There is no such route.");
  });
  app.all("*", async ({ env }) => {
    await renderPage(env.incoming, env.outgoing);
    return RESPONSE_ALREADY_SENT;
  });
  app.onError((error) => {
    const { status, code, message } = apiErrorOf(error, services);
    return jsonResponse({ error: { code, message } }, status);
  });
  return app;
}

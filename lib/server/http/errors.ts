import { ApiError } from "@/lib/api/endpoint";
import type { InputErrorCode } from "@/lib/capture/input-error";
import type { Services } from "../services";
import type { Exchange } from "./exchange";
import { isStoreOutage, storeUnavailable } from "./store-health";
import { isStorageFull, RETRY_AFTER_SECONDS } from "./uploads";

// An InputError comes from the host's bundle, where it has another class, so it is known by its code.
const INPUT_STATUS = new Map<unknown, number>(
  Object.entries({ unusable_input: 422, limit_exceeded: 413 } satisfies Record<InputErrorCode, number>),
);

async function toApiError(error: NodeJS.ErrnoException, { db, log }: Services): Promise<ApiError> {
  if (error instanceof ApiError) return error;
  const status = INPUT_STATUS.get(error.code);
  if (status) return new ApiError(status, String(error.code), error.message);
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

/** With its length, so that a short answer is not compressed. */
export function jsonResponse(value: unknown, status: number): Response {
  const body = Buffer.from(JSON.stringify(value));
  const headers = { "content-type": "application/json", "content-length": String(body.length) };
  return new Response(body, { status, headers });
}

/** Also logs what an operator should know of. */
export async function errorResponse(exchange: Exchange, error: Error): Promise<Response> {
  const { incoming, outgoing, route, services } = exchange;
  const { status, code, message } = await toApiError(error, services);
  if (status === 401) outgoing.setHeader("www-authenticate", "Bearer");
  if (status === 429) outgoing.setHeader("retry-after", RETRY_AFTER_SECONDS);
  if (status === 403 || code === "bad_token")
    services.log.warn({ method: incoming.method, route, code, reason: message }, "refused");
  return jsonResponse({ error: { code, message } }, status);
}

import type { z } from "zod";
import { ApiError, type Endpoint, errorSchema, type ResponseOf } from "./endpoint";

export type InputOf<E extends Endpoint> = (E extends { params: z.ZodType }
  ? { params: z.input<E["params"]> }
  : unknown) &
  (E extends { query: z.ZodType } ? { query?: z.input<E["query"]> } : unknown) &
  (E extends { body: z.ZodType }
    ? { body: z.input<E["body"]> }
    : E extends { body: "bytes" }
      ? { body: Blob }
      : unknown);

interface AnyInput {
  params?: Record<string, string>;
  query?: Record<string, string | number | boolean | undefined>;
  body?: unknown;
}

/** Also the address of a download link. */
export function urlOf<E extends Endpoint>(endpoint: E, input: Omit<InputOf<E>, "body">): string {
  const { params = {}, query = {} } = input as AnyInput;
  const path = endpoint.path.replace(/:(\w+)/g, (_, name: string) => encodeURIComponent(params[name] ?? ""));
  const given = Object.entries(query).flatMap(([key, value]) =>
    value === undefined || value === "" ? [] : [[key, String(value)]],
  );
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

/** Reads an answer of any status. A proxy in front of the server may answer with a page instead of JSON. */
export function parseAnswer<E extends Endpoint>(endpoint: E, status: number, json: unknown): ResponseOf<E> {
  if (status < 400) {
    const answer = (endpoint.response as z.ZodType).safeParse(json);
    if (answer.success) return answer.data as ResponseOf<E>;
    if (json === undefined)
      throw new ApiError(
        status,
        "not_json",
        `The server answered with status ${status}, but its answer was cut short or is not JSON.`,
      );
    throw new ApiError(
      status,
      "other_release",
      "The server's answer is not what this release expects. If it was upgraded, reload the page or upgrade too.",
    );
  }
  const { data } = errorSchema.safeParse(json);
  if (data) throw new ApiError(status, data.error.code, data.error.message);
  const why =
    status >= 502 && status <= 504 ? " A proxy in front of it could not reach it, or gave up waiting." : "";
  throw new ApiError(status, "not_json", `The server answered with status ${status}.${why}`);
}

/** In place of the browser's own words for a failed request, such as "Failed to fetch". */
export function unreachable(): ApiError {
  return new ApiError(
    0,
    "unreachable",
    "The server could not be reached. Check that it runs, and your connection to it.",
  );
}

/** Sends "expired" whenever a call finds that the browser is no longer signed in. */
export const signInEvents = new EventTarget();

/** oauth-proxy never answers 401. It redirects, or sends its own page with a 403. */
function asksForSignIn({ status, type, headers }: Response): boolean {
  const isPage = !headers.get("content-type")?.startsWith("application/json");
  return status === 401 || type === "opaqueredirect" || (status === 403 && isPage);
}

export async function call<E extends Endpoint>(
  endpoint: E,
  input: InputOf<E>,
  signal?: AbortSignal,
): Promise<ResponseOf<E>> {
  const { body } = input as AnyInput;
  const isJson = body !== undefined && endpoint.body !== "bytes";
  const response = await fetch(urlOf(endpoint, input as Omit<InputOf<E>, "body">), {
    method: endpoint.method,
    headers: isJson ? { "content-type": "application/json" } : undefined,
    body: isJson ? JSON.stringify(body) : (body as Blob | undefined),
    redirect: "manual",
    signal,
  }).catch((error: unknown) => {
    throw signal?.aborted ? error : unreachable();
  });
  if (asksForSignIn(response)) {
    signInEvents.dispatchEvent(new Event("expired"));
    throw new ApiError(401, "signed_out", "Your sign-in has expired. Sign in again to go on.");
  }
  return parseAnswer(endpoint, response.status, await response.json().catch(() => undefined));
}

/** The items of every page, for an export. An item that arrives meanwhile moves others down a page, so none is kept twice. */
export async function everyItem<Item>(
  limit: number,
  load: (page: { offset: number; limit: number }) => Promise<{ items: Item[]; total: number }>,
  idOf: (item: Item) => unknown = (item) => item,
): Promise<Item[]> {
  const all = new Map<unknown, Item>();
  for (let offset = 0; ; offset += limit) {
    const { items, total } = await load({ offset, limit });
    for (const item of items) all.set(idOf(item), item);
    if (offset + limit >= total) return [...all.values()];
  }
}

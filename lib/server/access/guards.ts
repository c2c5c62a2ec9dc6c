// What a page on another site could make a signed-in person's browser send.
import type { IncomingMessage } from "node:http";
import { ApiError } from "@/lib/api/endpoint";
import type { Settings } from "../settings";
import { isLoopback } from "./loopback";

/** Stops DNS rebinding: a site that points its own name at 127.0.0.1 still sends that name. */
export function refuseForeignHost({ headers }: IncomingMessage, { publicUrl }: Settings): void {
  const name = URL.parse(`http://${headers.host}`)?.hostname ?? "";
  if (isLoopback(name) || (publicUrl && name === new URL(publicUrl).hostname)) return;
  throw new ApiError(
    403,
    "foreign_host",
    "This server does not answer to that host name. Use its own address, or start it with --public-url.",
  );
}

/** Only browsers send these two headers, so a script is never refused. */
export function refuseCrossSiteWrite({ method, headers }: IncomingMessage, { publicUrl }: Settings): void {
  if (method === "GET" || method === "HEAD") return;
  const { origin, host, "sec-fetch-site": site = "same-origin" } = headers;
  const ownOrigin = origin === undefined || origin === publicUrl || URL.parse(origin)?.host === host;
  // "same-site" is not enough: every Route of an OpenShift cluster is on the same site.
  if (ownOrigin && site === "same-origin") return;
  throw new ApiError(403, "cross_site", "A page on another site may not change anything here.");
}

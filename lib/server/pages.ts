import type { IncomingMessage, ServerResponse } from "node:http";
import { packagePath } from "./package-root";

type PageHandler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

async function startNext(): Promise<PageHandler> {
  process.env.NEXT_TELEMETRY_DISABLED = "1";
  const { default: next } = await import("next");
  const app = next({ dev: false, dir: packagePath("") });
  await app.prepare();
  return app.getRequestHandler();
}

let handler: Promise<PageHandler> | undefined;

/** Next.js draws the pages. It starts with the first of them, so a server that only answers scripts never loads it. */
export async function renderPage(request: IncomingMessage, response: ServerResponse): Promise<void> {
  handler ??= startNext();
  await (
    await handler
  )(request, response);
}

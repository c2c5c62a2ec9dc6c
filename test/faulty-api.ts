// The stand-in API server in this process, with a hook to misbehave in ways that a real one will not on demand.
import { once } from "node:events";
import { createServer } from "node:http";
import { standInApi, standInContext } from "@/bench/stand-in/api";
import { planManagement } from "@/bench/stand-in/plan";

export function refuse(response, code, message = "refused", headers = {}) {
  response.writeHead(code, headers).end(JSON.stringify({ kind: "Status", code, message }));
  return true;
}

/** Serves mgmt-01, mgmt-02 and so on. Set `intercept` to a handler that returns true for the requests that it takes. */
export async function startFaultyApi({ clusters = 1, hosted = 1 } = {}) {
  const plans = Array.from({ length: clusters }, (_, index) => planManagement(index, hosted));
  const serve = standInApi(plans);
  const server = createServer((request, response) => {
    api.requests.push(request.url);
    if (!api.intercept?.(request, response)) serve(request, response);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as { port: number };
  const api = {
    plans,
    contexts: plans.map(({ name }) => standInContext(port, name)),
    requests: [] as string[],
    intercept: undefined as undefined | ((request, response) => unknown),
    async stop() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
  return api;
}

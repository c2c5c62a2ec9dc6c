// A real OpenID Connect provider on loopback, with constructed accounts.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";

export const CLIENT = { client_id: "skewscope", client_secret: "constructed-client-secret" };

const ACCOUNTS = {
  listed: { email: "listed@example.com", email_verified: true, groups: [] },
  sre: { email: "sre@example.com", email_verified: true, groups: ["staff", "sre"] },
  reader: { email: "reader@example.com", email_verified: true, groups: ["sre-alumni"] },
  unverified: { email: "listed@example.com", email_verified: false, groups: [] },
};

// The package's own development pages load a font from the internet.
const FORM = `<!doctype html><title>Provider</title><link rel="icon" href="data:,">
<form method="post">${[...Object.keys(ACCOUNTS), "cancel"].map((name) => `<button name="account" value="${name}">${name}</button>`).join("")}</form>`;

async function interact(provider, request, response) {
  if (request.method === "GET") return response.setHeader("content-type", "text/html").end(FORM);
  const accountId = new URLSearchParams(await text(request)).get("account");
  if (accountId === "cancel")
    return provider.interactionFinished(request, response, { error: "access_denied" });
  const grant = new provider.Grant({ accountId, clientId: CLIENT.client_id });
  grant.addOIDCScope("openid email profile");
  await provider.interactionFinished(request, response, {
    login: { accountId },
    consent: { grantId: await grant.save() },
  });
}

export async function startProvider(publicUrl) {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const provider = new Provider(issuer, {
    clients: [{ ...CLIENT, redirect_uris: [`${publicUrl}/auth/callback`] }],
    claims: { email: ["email", "email_verified"], profile: ["groups"] },
    cookies: { keys: ["constructed-cookie-key"], long: { sameSite: "lax" } },
    features: { devInteractions: { enabled: false } },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...ACCOUNTS[sub] }) }),
  });
  const issued = [];
  provider.on("grant.success", ({ body, oidc }) =>
    issued.push(body.access_token, body.id_token, oidc.params.code),
  );
  const answer = provider.callback();
  server.on("request", (request, response) =>
    request.url.startsWith("/interaction/")
      ? interact(provider, request, response)
      : answer(request, response),
  );
  return {
    issuer,
    /** Every code and token that it has given out. */
    issued,
    stop: () => server.close().closeAllConnections(),
  };
}

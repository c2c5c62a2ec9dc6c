// The OpenID Connect code flow. The provider's tokens are read once here, and then forgotten.
import * as client from "openid-client";
import { z } from "zod";
import { finishSignIn } from "@/lib/api/endpoints/access";
import type { Session } from "@/lib/store/sessions";
import type { Settings } from "../settings";

export type Provider = client.Configuration;

/** What ties the provider's answer to the browser that asked. */
export const attemptSchema = z.object({ state: z.string(), nonce: z.string(), verifier: z.string() });

type Attempt = z.output<typeof attemptSchema>;
type Claims = Record<string, unknown>;

export async function discoverProvider(settings: Settings): Promise<Provider | undefined> {
  const { oidcIssuer, oidcClientId, oidcClientSecret } = settings;
  if (!oidcIssuer || !oidcClientId) return undefined;
  const issuer = new URL(oidcIssuer);
  // The settings allow http:// on loopback only.
  const execute = issuer.protocol === "http:" ? [client.allowInsecureRequests] : [];
  try {
    return await client.discovery(issuer, oidcClientId, oidcClientSecret, undefined, {
      execute,
      timeout: 10,
    });
  } catch (error) {
    const { message, cause } = error as Error;
    const reason = cause instanceof Error ? cause.message : message;
    throw new Error(
      `--oidc-issuer (SKEWSCOPE_OIDC_ISSUER): Cannot read the provider's configuration (${reason})`,
      { cause: error },
    );
  }
}

export async function beginAttempt(
  provider: Provider,
  settings: Settings,
): Promise<{ attempt: Attempt; url: URL }> {
  const attempt = {
    state: client.randomState(),
    nonce: client.randomNonce(),
    verifier: client.randomPKCECodeVerifier(),
  };
  const url = client.buildAuthorizationUrl(provider, {
    redirect_uri: settings.publicUrl + finishSignIn.path,
    scope: settings.oidcScopes,
    state: attempt.state,
    nonce: attempt.nonce,
    code_challenge: await client.calculatePKCECodeChallenge(attempt.verifier),
    code_challenge_method: "S256",
  });
  return { attempt, url };
}

/** Providers differ in which claims go in the ID token and which in the UserInfo answer. */
export async function claimsOf(provider: Provider, callback: URL, attempt: Attempt): Promise<Claims> {
  const tokens = await client.authorizationCodeGrant(provider, callback, {
    expectedState: attempt.state,
    expectedNonce: attempt.nonce,
    pkceCodeVerifier: attempt.verifier,
  });
  // With a nonce expected, an answer without an ID token has been refused.
  const claims = tokens.claims() as client.IDToken;
  if (!provider.serverMetadata().userinfo_endpoint) return claims;
  return { ...claims, ...(await client.fetchUserInfo(provider, tokens.access_token, claims.sub)) };
}

/** Gives nothing if the claims name nobody. */
export function sessionOf(claims: Claims, { oidcUserClaim, oidcEditorClaim }: Settings): Session | undefined {
  const name = claims[oidcUserClaim];
  if (typeof name !== "string" || name === "") return undefined;
  // Else anyone could type an editor's address into their own profile. kube-apiserver has the same rule.
  if (oidcUserClaim === "email" && String(claims.email_verified ?? true) !== "true") return undefined;
  const [claim = ""] = oidcEditorClaim?.split("=") ?? [];
  const held = [claims[claim] ?? []].flat().map((value) => `${claim}=${String(value)}`);
  return { name, editorClaim: held.find((each) => each === oidcEditorClaim) ?? null };
}

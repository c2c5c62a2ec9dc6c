import { z } from "zod";
import { endpoint, pageQuery, userText } from "../endpoint";

const role = z.enum(["reader", "editor"]);

export const sessionSchema = z.object({
  name: z.string(),
  role,
  via: z.enum(["local", "oauth-proxy", "oidc", "token"]),
  /** The base of every link. */
  origin: z.string(),
});

export type SessionInfo = z.output<typeof sessionSchema>;

/** How the server hands the session to a page. Whatever a caller sends under this name is dropped. */
export const SESSION_HEADER = "x-skewscope-session";

export const getSession = endpoint({
  method: "GET",
  path: "/api/v1/session",
  summary: "Who the caller is, and their role",
  access: "reader",
  response: sessionSchema,
});

export const signOut = endpoint({
  method: "DELETE",
  path: "/api/v1/session",
  summary: "End this browser's OIDC sign-in",
  access: "reader",
  action: "sign out",
  response: z.object({}),
});

export const startSignIn = endpoint({
  method: "GET",
  path: "/auth/sign-in",
  summary: "Send a browser to the OIDC provider, and afterwards to the path `next`",
  access: "open",
  query: z.object({ next: z.string().startsWith("/").default("/") }),
  response: "text/plain",
  status: 302,
});

export const finishSignIn = endpoint({
  method: "GET",
  path: "/auth/callback",
  summary: "The redirect URI to register with the OIDC provider",
  access: "open",
  response: "text/plain",
  status: 302,
});

/** Why a browser was sent to the page /signed-out. */
export type SignInFailure = "too-late" | "refused" | "unnamed" | "failed";

const tokenSchema = z.object({
  id: z.string(),
  name: z.string(),
  role,
  state: z.enum(["active", "expired", "revoked"]),
  createdBy: z.string(),
  createdAt: z.string(),
  expiresAt: z.string().nullable(),
  lastUsedAt: z.string().nullable(),
});

export type TokenInfo = z.output<typeof tokenSchema>;

export const listTokens = endpoint({
  method: "GET",
  path: "/api/v1/tokens",
  summary: "Every API token, without its secret. Not for a token to call.",
  access: "editor",
  response: z.object({ items: z.array(tokenSchema) }),
});

export const createToken = endpoint({
  method: "POST",
  path: "/api/v1/tokens",
  summary: "Make an API token, which expires after `days` if given. Not for a token to call.",
  access: "editor",
  action: "create token",
  body: z.strictObject({
    name: z
      .string()
      .trim()
      .min(1)
      .max(100)
      .regex(/^\P{Cc}*$/u, "Must be one line of text"),
    role: role.default("reader"),
    days: z.number().int().min(1).max(3650).optional(),
  }),
  response: tokenSchema.extend({ secret: z.string() }),
  status: 201,
});

export const revokeToken = endpoint({
  method: "DELETE",
  path: "/api/v1/tokens/:id",
  summary: "Revoke an API token, at once and on every replica. Not for a token to call.",
  access: "editor",
  action: "revoke token",
  params: z.object({ id: userText(100) }),
  response: z.object({ id: z.string() }),
});

const auditEventSchema = z.object({
  id: z.string(),
  at: z.string(),
  who: z.string(),
  via: z.string(),
  action: z.string(),
  route: z.string(),
  target: z.string().nullable(),
});

export type AuditEventInfo = z.output<typeof auditEventSchema>;

export const listAuditEvents = endpoint({
  method: "GET",
  path: "/api/v1/audit",
  summary: "Who changed what, the newest first",
  access: "editor",
  query: z.object(pageQuery(25, 1000)),
  response: z.object({ total: z.number().int(), items: z.array(auditEventSchema) }),
});

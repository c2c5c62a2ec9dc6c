import type { Endpoint } from "@/lib/api/endpoint";
import { addAuditEvent, type AuditEvent } from "@/lib/store/audit";
import type { Call } from "../http/route";
import type { Services } from "../services";

const VERBS = { GET: undefined, POST: "add", PATCH: "edit", DELETE: "delete" };

/** The log line comes first, so the event outlasts a store that fails just now. The change itself is already made. */
export async function audit({ db, log }: Services, event: AuditEvent): Promise<void> {
  log.child({}, { level: "info" }).info(event, "audit");
  await addAuditEvent(db, event).catch((err: unknown) =>
    log.error({ err }, "an audit event could not be stored"),
  );
}

/** The id of what was made, else what the request named. A merge names two. */
function targetOf({ params, query, body }: Call<Endpoint>, result: unknown): string | null {
  const candidates = [
    (result as { id?: unknown } | undefined)?.id,
    ...Object.values((params as object | undefined) ?? {}),
    ...[body, query].map((part) => (part as { name?: unknown } | undefined)?.name),
  ];
  const target = candidates.find((each) => typeof each === "string") ?? null;
  const other = (body as { as?: unknown } | undefined)?.as;
  return typeof other === "string" ? `${target} = ${other}` : target;
}

/** Covers every route that is not a GET, so that a new one cannot be forgotten. */
export async function auditCall(
  services: Services,
  endpoint: Endpoint,
  call: Call<Endpoint>,
  result: unknown,
): Promise<void> {
  const action = endpoint.action ?? VERBS[endpoint.method];
  if (!action) return;
  const { name: who, via } = call.caller;
  await audit(services, {
    who,
    via,
    action,
    route: `${endpoint.method} ${endpoint.path}`,
    target: targetOf(call, result),
  });
}

import * as api from "@/lib/api/endpoints/acknowledgements";
import { route } from "@/lib/server/http/route";
import { requireScope } from "@/lib/server/http/snapshots";
import { findAcknowledgement, lastAcknowledgements } from "@/lib/store/acknowledgements";
import { findOpenFinding, loadMarks } from "@/lib/store/fleet/acknowledged";
import { LATEST } from "@/lib/store/fleet/tables";

export const GET = route(api.getFindingAcknowledgement, async ({ params: { id }, query }, services) => {
  const { db } = services;
  const scope = await requireScope(services, query.snapshot);
  const acknowledged = (await loadMarks(db, scope, [id])).get(id) ?? null;
  const open = (await findOpenFinding(db, scope, id)) ?? null;
  const answer = { open, acknowledged, acknowledgement: null, ended: null };
  if (scope !== LATEST) return answer;
  return acknowledged
    ? { ...answer, acknowledgement: (await findAcknowledgement(db, acknowledged.id)) ?? null }
    : { ...answer, ended: (await lastAcknowledgements(db, [id])).get(id) ?? null };
});

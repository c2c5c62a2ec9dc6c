import * as api from "@/lib/api/endpoints/decisions";
import { restoreCluster, retireCluster } from "@/lib/history/decisions";
import { answerDecision } from "@/lib/server/http/decisions";
import { route } from "@/lib/server/http/route";

export const POST = route(api.retireCluster, ({ params, body, caller }, services) =>
  answerDecision(services, retireCluster(services.db, params.key, { by: caller.name, note: body.note })),
);

export const DELETE = route(api.restoreCluster, ({ params }, services) =>
  answerDecision(services, restoreCluster(services.db, params.key)),
);

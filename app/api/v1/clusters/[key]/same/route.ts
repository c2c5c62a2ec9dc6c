import { ApiError } from "@/lib/api/endpoint";
import * as api from "@/lib/api/endpoints/decisions";
import { mergeClusters, separateCluster } from "@/lib/history/decisions";
import { answerDecision } from "@/lib/server/http/decisions";
import { route } from "@/lib/server/http/route";

export const POST = route(api.mergeClusters, async ({ params, body, caller }, services) => {
  if (body.as === params.key) throw new ApiError(400, "bad_request", "Name another cluster than this one.");
  return answerDecision(services, mergeClusters(services.db, [params.key, body.as], caller.name));
});

export const DELETE = route(api.separateCluster, ({ params, caller }, services) =>
  answerDecision(services, separateCluster(services.db, params.key, caller.name)),
);

import { ApiError } from "@/lib/api/endpoint";
import type { Outcome, Refusal } from "@/lib/history/decisions";
import { refreshBriefly } from "../analysis/refresh";
import type { Services } from "../services";

const REFUSALS: Record<Refusal, () => ApiError> = {
  not_found: () =>
    new ApiError(
      404,
      "not_found",
      "No upload or pull on this server has that cluster, or a cluster from that source.",
    ),
  not_in_fleet: () =>
    new ApiError(
      409,
      "not_in_fleet",
      "It is not in the fleet: it has left, or was retired or merged already.",
    ),
  still_pulled: () =>
    new ApiError(
      409,
      "still_pulled",
      "It is still being pulled, so it would return with the next pull. Take its source out of the configuration first, or acknowledge its findings.",
    ),
  not_retired: () => new ApiError(409, "not_retired", "It is not retired."),
  different_ids: () =>
    new ApiError(
      409,
      "different_ids",
      "They have different cluster ids, so they are two clusters. If one is gone, retire it.",
    ),
  both_pulled: () =>
    new ApiError(
      409,
      "both_pulled",
      "Both are pulled from an API server, so neither can stand for the other. If one is gone, retire it.",
    ),
  not_merged: () => new ApiError(409, "not_merged", "It is not merged with another cluster."),
};

/** The answer to a decision, once the clusters that it put back are on the fleet's tabs again. */
export async function answerDecision(
  services: Services,
  decision: Promise<Outcome>,
): Promise<{ keys: string[] }> {
  const outcome = await decision;
  if ("refusal" in outcome) throw REFUSALS[outcome.refusal]();
  await refreshBriefly(services);
  return outcome;
}

import type { Capture, Warning } from "@/lib/capture/capture";
import { shownKind } from "@/lib/capture/kinds";
import { pull, type PullOptions } from "./pull";
import { PullError } from "./pull-error";
import { Slots } from "./slots";
import type { Target } from "./targets";

/** Pulls each cluster once. One that fails stops no other. `gaps` names those that failed on some kinds. */
export async function pullEach(
  targets: Target[],
  concurrency: number,
  options: PullOptions,
): Promise<{ captures: Capture[]; failures: Warning[]; gaps: Warning[] }> {
  const gaps: Warning[] = [];
  const slots = new Slots(concurrency);
  const results = await Promise.all(
    targets.map((target) =>
      pull(target, { ...options, slots }, (capture, failed) => {
        const kinds = failed.map(shownKind).join(", ");
        if (failed.length > 0)
          gaps.push({
            path: target.name,
            message: `The server failed to list ${kinds} objects, so findings may be missing.`,
          });
        return capture;
      }).catch((error: unknown): Warning => {
        if (error instanceof PullError) return { path: target.name, message: error.message };
        throw error;
      }),
    ),
  );
  return {
    captures: results.filter((result) => "roots" in result),
    failures: results.filter((result) => "message" in result),
    gaps,
  };
}

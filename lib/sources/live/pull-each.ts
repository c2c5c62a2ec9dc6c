import type { Capture, Warning } from "@/lib/capture/capture";
import { pull, type PullOptions } from "./pull";
import { PullError } from "./pull-error";
import { Slots } from "./slots";
import type { Target } from "./targets";

/** Pulls each cluster once. One that fails stops no other. */
export async function pullEach(
  targets: Target[],
  concurrency: number,
  options: PullOptions,
): Promise<{ captures: Capture[]; failures: Warning[] }> {
  const slots = new Slots(concurrency);
  const results = await Promise.all(
    targets.map((target) =>
      pull(target, { ...options, slots }, (capture) => capture).catch((error: unknown): Warning => {
        if (error instanceof PullError) return { path: target.name, message: error.message };
        throw error;
      }),
    ),
  );
  return {
    captures: results.filter((result) => "roots" in result),
    failures: results.filter((result) => "message" in result),
  };
}

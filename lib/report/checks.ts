import type { Check } from "@/lib/fleet/check";
import type { Knowledge } from "./knowledge";

/** Every check. Among findings of one severity, those of an earlier check come first. */
export const CHECKS: Check<Knowledge>[] = [
  // Hashes

  // Versions

  // Rollouts

  // NUMA
];

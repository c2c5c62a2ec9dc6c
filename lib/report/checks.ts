import type { Check } from "@/lib/fleet/check";
import { mcsHashMismatch } from "@/lib/hashes/checks/mcs-hash-mismatch";
import { mcsHashStale } from "@/lib/hashes/checks/mcs-hash-stale";
import type { Knowledge } from "./knowledge";

/** Every check. Among findings of one severity, those of an earlier check come first. */
export const CHECKS: Check<Knowledge>[] = [
  // Hashes
  mcsHashMismatch,
  mcsHashStale,

  // Versions

  // Rollouts

  // NUMA
];

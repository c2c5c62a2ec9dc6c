import type { Check } from "@/lib/fleet/check";
import { mcsHashMismatch } from "@/lib/hashes/checks/mcs-hash-mismatch";
import { mcsHashStale } from "@/lib/hashes/checks/mcs-hash-stale";
import { VERSION_CHECKS } from "@/lib/versions/checks";
import type { Knowledge } from "./knowledge";

/** Every check. Among findings of one severity, those of an earlier check come first. */
export const CHECKS: Check<Knowledge>[] = [
  // Hashes
  mcsHashMismatch,
  mcsHashStale,

  // Versions
  ...VERSION_CHECKS,

  // Rollouts

  // NUMA
];

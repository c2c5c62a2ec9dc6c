import { CircleCheck, CirclePlus, Equal, EyeOff, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { FATE_NOTES } from "@/lib/report/change-words";
import type { ComparedFinding, Outcome } from "@/lib/report/compare";

const LOOKS = {
  new: { tone: "info", icon: CirclePlus },
  fixed: { tone: "ok", icon: CircleCheck },
  "not-collected": { tone: "unknown", icon: EyeOff },
  withdrawn: { tone: "unknown", icon: Undo2 },
  unchanged: { tone: "unknown", icon: Equal },
} as const;

export const OUTCOME_LABELS: Record<Outcome, string> = {
  new: "new",
  fixed: "fixed",
  "not-collected": "no longer collected",
  withdrawn: "withdrawn",
  unchanged: "unchanged",
};

export function OutcomeBadge({ outcome, children }: { outcome: Outcome; children?: ReactNode }): ReactNode {
  return <Badge {...LOOKS[outcome]}>{children ?? OUTCOME_LABELS[outcome]}</Badge>;
}

/** What the reader must know before trusting an outcome. */
export function caveatOf({ outcome, mayBeOlder, was }: ComparedFinding): string | undefined {
  if (outcome === "not-collected") return "It may still be there.";
  if (outcome === "withdrawn") return FATE_NOTES.withdrawn;
  if (mayBeOlder) return "It could not be checked before, so it may be older.";
  return was && `It was ${was}.`;
}

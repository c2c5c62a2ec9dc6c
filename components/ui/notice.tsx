import type { ReactNode } from "react";
import { type Tone, TONES } from "./badge";

export function Notice({ tone, children }: { tone: Tone; children: ReactNode }): ReactNode {
  const { icon: Icon, colours } = TONES[tone];
  return (
    <div
      role={tone === "critical" ? "alert" : "note"}
      className={`flex gap-2 rounded-lg px-3 py-2 ${colours}`}
    >
      <Icon aria-hidden className="mt-0.5 size-4 shrink-0" />
      <div className="min-w-0 grow wrap-anywhere text-ink">{children}</div>
    </div>
  );
}

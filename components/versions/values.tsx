import type { ReactNode } from "react";
import type { RUNNING_FIELDS, Tally } from "@/lib/versions/matrix/model";
import { shortPartsOf } from "./parts";

type Value = Omit<Tally, "count">;

export type RunningField = (typeof RUNNING_FIELDS)[number];

/** The characters of a usual value, which a column always has room for. A longer one wraps when room is short. */
const USUAL_LENGTH = { release: 8, build: 21, kernel: 22, kubelet: 16, runtime: 9 };

const WRONG =
  "bg-critical-soft font-bold text-critical underline decoration-wavy decoration-1 underline-offset-3";
const DIFFERENT = "bg-accent-soft font-bold text-ink";

function titleOf({ text, against, isWrong }: Value): string {
  if (!against || against === text) return text;
  return `${text}\n${isWrong ? "does not fit" : "differs from"} ${against}`;
}

/** A version, with only the part that differs marked. A wrong one with nothing to set it against is marked whole. */
export function Version({ value, field }: { value: Value; field?: RunningField }): ReactNode {
  const { text, against, isWrong } = value;
  const parts = isWrong && !against ? [{ text, differs: true }] : shortPartsOf(text, against);
  const length = parts.reduce((sum, part) => sum + part.text.length, 0);
  const usual = USUAL_LENGTH[field ?? "release"];
  return (
    <span
      title={titleOf(value)}
      style={{ minWidth: `${Math.min(length, usual)}ch` }}
      className={`inline-block font-mono text-xs leading-5 ${length > usual ? "wrap-anywhere" : "whitespace-nowrap"}`}
    >
      {parts.map((part, index) =>
        part.differs ? (
          <mark key={index} className={`rounded-xs ${isWrong ? WRONG : DIFFERENT}`}>
            {part.text}
          </mark>
        ) : (
          part.text
        ),
      )}
      {isWrong && <span className="sr-only"> (wrong)</span>}
    </span>
  );
}

/** Turns the red marks in a row amber, for a finding that is less than critical. */
export const AMBER =
  "[--color-critical-soft:var(--color-warning-soft)] [--color-critical:var(--color-warning)]";

export function Absent(): ReactNode {
  return <span className="text-muted">–</span>;
}

/** A cell's values, one to a line. Counts are left out where one value has all of the row's nodes. */
export function Tallies({
  tallies,
  total,
  field,
}: {
  tallies: Tally[];
  total: number | null;
  field?: RunningField;
}): ReactNode {
  if (tallies.length === 0) return <Absent />;
  return tallies.map((tally) => (
    <div key={tally.text} className="flex items-baseline gap-1">
      <Version value={tally} field={field} />
      {tally.count > 0 && tally.count !== total && (
        <span className="shrink-0 text-xs text-muted tabular-nums">×{tally.count}</span>
      )}
    </div>
  ));
}

import type { ReactNode } from "react";

/** Shows the first few items and folds the rest away, so that a long list does not bury what follows it. */
export function FoldedList({ shown, children }: { shown: number; children: ReactNode[] }): ReactNode {
  // A fold takes a row itself, so it never hides just one.
  const folded = children.length > shown + 1 ? children.slice(shown) : [];
  return (
    <div className="panel divide-y">
      {children.slice(0, children.length - folded.length)}
      {folded.length > 0 && (
        <details className="divide-y">
          <summary className="px-3 py-2 text-muted">{folded.length} more</summary>
          {folded}
        </details>
      )}
    </div>
  );
}

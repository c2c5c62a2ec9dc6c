import type { ReactNode } from "react";
import { utc } from "@/lib/cluster/wording";

/** Plain text in which `backticks` mark code. Nothing else in it is markup. */
export function WithCode({ children }: { children: string }): ReactNode {
  return children.split(/`([^`]+)`/).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <code key={index} className="rounded bg-sunken px-1 text-[0.92em] wrap-anywhere">
        {part}
      </code>
    ),
  );
}

export function Time({ value }: { value: string | null }): ReactNode {
  if (value === null) return <span className="text-muted">at an unknown time</span>;
  return (
    <time dateTime={value} className="whitespace-nowrap tabular-nums">
      {utc(value)}
    </time>
  );
}

/**
 * A name in a table, which is never cut: names often differ only at their end. A column keeps room for `least`
 * characters of it, and a longer one wraps if the table has no more room.
 */
export function Wrapping({
  least = 24,
  className = "",
  children,
}: {
  least?: number;
  className?: string;
  children: string | null | undefined;
}): ReactNode {
  if (!children) return null;
  if (children.length <= least) return <span className={`whitespace-nowrap ${className}`}>{children}</span>;
  return (
    <span
      style={{ minWidth: `${least}ch` }}
      className={`inline-block align-top wrap-anywhere whitespace-normal [text-decoration:inherit] ${className}`}
    >
      {children}
    </span>
  );
}

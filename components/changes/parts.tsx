"use client";

import { ChevronRight } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { clusterHref } from "@/components/context/links";
import { QueryLink } from "@/components/ui/query-link";
import type { Named, Some } from "@/lib/report/changes";

const MORE_AT_ONCE = 500;

export function ClusterLink({ cluster, clusterName }: Named): ReactNode {
  return (
    <Link prefetch={false} className="link font-medium" href={clusterHref(cluster)}>
      {clusterName}
    </Link>
  );
}

export function ShowMore({ of: { total, items } }: { of: Some<unknown> }): ReactNode {
  if (total === items.length) return null;
  return (
    <p className="px-3 py-1.5 text-muted">
      {items.length.toLocaleString("en")} of {total.toLocaleString("en")}.{" "}
      <QueryLink className="link" set={{ limit: items.length + MORE_AT_ONCE }}>
        Show more
      </QueryLink>
    </p>
  );
}

/** A row that opens to its members. They are drawn only then, since a large fleet has thousands. */
export function Fold<Item>({
  heading,
  members,
  children,
}: {
  heading: ReactNode;
  members: Some<Item>;
  children: (item: Item) => ReactNode;
}): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details className="group" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary data-row className="flex items-start gap-2 px-3 py-1.5 hover:bg-sunken/60">
        <ChevronRight aria-hidden className="mt-0.5 size-4 shrink-0 text-muted group-open:rotate-90" />
        <span className="flex min-w-0 grow flex-wrap items-baseline gap-x-3 wrap-anywhere">{heading}</span>
      </summary>
      {isOpen && (
        <div className="border-t bg-sunken/40 sm:pl-6">
          <ul className="divide-y">
            {members.items.map((item, index) => (
              <li key={index} className="px-3 py-1.5 wrap-anywhere">
                {children(item)}
              </li>
            ))}
          </ul>
          <ShowMore of={members} />
        </div>
      )}
    </details>
  );
}

export function None({ children }: { children: ReactNode }): ReactNode {
  return <p className="panel px-3 py-1.5 text-muted">{children}</p>;
}

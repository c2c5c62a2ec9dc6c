"use client";

import { usePathname, useSearchParams } from "next/navigation";
import type { ComponentProps, MouseEvent, ReactNode } from "react";

/** Null removes a parameter. */
export type QueryChanges = Record<string, string | number | null>;

function hrefOf(path: string, current: string | URLSearchParams, changes: QueryChanges): string {
  const query = new URLSearchParams(current);
  for (const [name, value] of Object.entries(changes)) {
    if (value === null) query.delete(name);
    else query.set(name, String(value));
  }
  return query.size > 0 ? `${path}?${query}` : path;
}

export function useQueryHref(changes: QueryChanges): string {
  return hrefOf(usePathname(), useSearchParams(), changes);
}

/** Changes the view's state with no trip to the server. Next.js follows the History API, and Back undoes it. */
export function pushHref(href: string): void {
  window.history.pushState(null, "", href);
}

/** Starts from the address bar. The query that was last drawn lags behind it, and would undo the click before. */
export function pushQuery(changes: QueryChanges): void {
  pushHref(hrefOf(location.pathname, location.search, changes));
}

/** A real link to this page with another query, so that it also opens in a new tab. */
export function QueryLink({ set, ...props }: ComponentProps<"a"> & { set: QueryChanges }): ReactNode {
  const href = useQueryHref(set);
  function follow(event: MouseEvent): void {
    if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    pushQuery(set);
  }
  return <a href={href} onClick={follow} {...props} />;
}

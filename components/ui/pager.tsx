"use client";

import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { buttonClass } from "./button";
import { Notice } from "./notice";
import { QueryLink } from "./query-link";

/** Past any list, and small enough for the server to take its offset. */
const LAST_PAGE = 1_000_000;

/** The rows that the query's `page` asks for. */
export function usePage(limit: number): { offset: number; limit: number } {
  const page = Number.parseInt(useSearchParams().get("page") ?? "", 10);
  return { offset: page > 1 ? (Math.min(page, LAST_PAGE) - 1) * limit : 0, limit };
}

/** Also explains a page past the end, so a list calls itself empty only when its `total` is 0. */
export function Pager({ total, limit }: { total: number; limit: number }): ReactNode {
  const { offset } = usePage(limit);
  if (total === 0 || (offset === 0 && total <= limit)) return null;
  if (offset >= total) {
    const last = Math.ceil(total / limit);
    return (
      <Notice tone="info">
        This page is past the end of the list.{" "}
        <QueryLink set={{ page: last > 1 ? last : null }} className="link">
          {last > 1 ? `Go to page ${last}, the last` : "Go to its only page"}
        </QueryLink>
      </Notice>
    );
  }
  const page = offset / limit + 1;
  return (
    <nav aria-label="Pages" className="flex items-center justify-end gap-2">
      <span className="text-muted tabular-nums">
        {offset + 1}–{Math.min(offset + limit, total)} of {total.toLocaleString("en")}
      </span>
      {page > 1 && (
        <QueryLink set={{ page: page > 2 ? page - 1 : null }} className={buttonClass()}>
          Previous
        </QueryLink>
      )}
      {offset + limit < total && (
        <QueryLink set={{ page: page + 1 }} className={buttonClass()}>
          Next
        </QueryLink>
      )}
    </nav>
  );
}

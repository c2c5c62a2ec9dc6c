"use client";

import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { buttonClass } from "./button";
import { QueryLink } from "./query-link";

/** The rows that the query's `page` asks for. */
export function usePage(limit: number): { offset: number; limit: number } {
  const page = Number.parseInt(useSearchParams().get("page") ?? "", 10);
  return { offset: page > 1 ? (page - 1) * limit : 0, limit };
}

export function Pager({ total, limit }: { total: number; limit: number }): ReactNode {
  const { offset } = usePage(limit);
  if (offset === 0 && total <= limit) return null;
  const page = offset / limit + 1;
  return (
    <nav aria-label="Pages" className="flex items-center justify-end gap-2">
      <span className="text-muted tabular-nums">
        {Math.min(offset + 1, total)}–{Math.min(offset + limit, total)} of {total.toLocaleString("en")}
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

"use client";

import { useSearchParams } from "next/navigation";
import type { FormEvent, ReactNode } from "react";
import { Button, buttonClass } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { pushQuery, QueryLink } from "@/components/ui/query-link";
import type { Period } from "@/lib/report/changes";

const LENGTHS = { 1: "Last 24 hours", 7: "Last 7 days", 30: "Last 30 days" };

function show(event: FormEvent<HTMLFormElement>): void {
  event.preventDefault();
  const given = new FormData(event.currentTarget);
  const timeOf = (name: string): string | null => (given.get(name) ? `${given.get(name) as string}Z` : null);
  pushQuery({ from: timeOf("from"), to: timeOf("to"), days: null });
}

/** `period` is the one that is shown. An empty "To" is now. */
export function PeriodForm({ period }: { period?: Period }): ReactNode {
  const search = useSearchParams();
  const days = search.has("from") || search.has("to") ? undefined : (search.get("days") ?? "7");
  const field = (name: keyof Period, label: string): ReactNode => {
    const time = search.has(name) ? period?.[name].slice(0, 16) : undefined;
    return (
      <Field label={label}>
        <input key={time} type="datetime-local" name={name} defaultValue={time} className="field" />
      </Field>
    );
  };
  return (
    <form onSubmit={show} aria-label="Period" className="flex flex-wrap items-end gap-x-6 gap-y-2">
      <div className="flex flex-wrap gap-2">
        {Object.entries(LENGTHS).map(([length, label]) => (
          <QueryLink
            key={length}
            set={{ days: length, from: null, to: null }}
            aria-current={length === days || undefined}
            className={`${buttonClass()} aria-[current]:border-accent aria-[current]:bg-accent-soft`}
          >
            {label}
          </QueryLink>
        ))}
      </div>
      <div className="flex flex-wrap items-end gap-2">
        {field("from", "From (UTC)")}
        {field("to", "To (UTC)")}
        <Button type="submit">Show</Button>
      </div>
    </form>
  );
}

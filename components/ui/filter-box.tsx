"use client";

import { Search } from "lucide-react";
import { debounce, parseAsString, useQueryStates } from "nuqs";
import type { ReactNode } from "react";

/** Keeps its text in the query's `q`, which `useSearchParams` gives once typing pauses. The `/` key comes here. */
export function FilterBox({ placeholder }: { placeholder: string }): ReactNode {
  const [{ q }, setQuery] = useQueryStates({ q: parseAsString.withDefault(""), page: parseAsString });
  return (
    <label className="relative block w-full sm:w-80">
      <Search aria-hidden className="absolute top-2 left-2 size-4 text-muted" />
      <input
        type="search"
        data-filter
        aria-label={placeholder}
        placeholder={placeholder}
        maxLength={300}
        value={q}
        onChange={(event) =>
          void setQuery({ q: event.target.value, page: null }, { limitUrlUpdates: debounce(200) })
        }
        className="field w-full pl-8"
      />
    </label>
  );
}

import { useSearchParams } from "next/navigation";
import type { InputOf } from "@/lib/api/client";
import { listClusters } from "@/lib/api/endpoints/fleet";

export const FILTERS = [
  "q",
  "severity",
  "minSeverity",
  "only",
  "check",
  "cause",
  "minVersion",
  "maxVersion",
  "versionOf",
  "support",
  "kind",
  "source",
] as const;

export type ListQuery = NonNullable<InputOf<typeof listClusters>["query"]>;

/** The page's filters and sort. A value that the route would refuse, as in a mangled link, is left out. */
export function useFleetQuery(): ListQuery {
  const search = useSearchParams();
  const names = [...FILTERS, "sort", "order"] as const;
  const given = names.map((name) => [name, search.get(name)] as const);
  return Object.fromEntries(
    given.filter(([name, value]) => value && listClusters.query.shape[name].safeParse(value).success),
  );
}

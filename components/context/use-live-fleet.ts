import { type Query, useQueryClient, type UseQueryResult } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { getOverview } from "@/lib/api/endpoints/fleet";
import { useApi } from "@/lib/api/hooks";
import type { FleetOverview } from "@/lib/report/fleet";
import { isCutOff } from "./outage";

const POLL_MS = 30_000;
const OUTDATED_POLL_MS = 2000;
/** What loads this soon after the overview counts as loaded with it. */
const TOGETHER_MS = 2000;

const isOverview = ({ queryKey }: Query): boolean => queryKey[0] === getOverview.path;

/**
 * Keeps a page of the latest fleet true. Only the overview is polled, and the rest is reloaded when that has changed.
 * `seen` is the revision that all of the page has been drawn from.
 */
export function useLiveFleet(): { overview: UseQueryResult<FleetOverview>; seen: string | undefined } {
  const queries = useQueryClient();
  const overview = useApi(
    getOverview,
    { query: { snapshot: "latest" } },
    {
      refetchInterval: ({ state }) => (state.data?.outdated ? OUTDATED_POLL_MS : POLL_MS),
      refetchOnWindowFocus: true,
    },
  );
  const { data, dataUpdatedAt, refetch } = overview;
  const [drawn, setDrawn] = useState(data);
  if (data && !drawn) setDrawn(data);
  const isReloading = useRef(false);

  useEffect(() => {
    // React Query keeps the same object for as long as the answer is the same.
    if (!data || data === drawn) return;
    let isCurrent = true;
    isReloading.current = true;
    void queries.invalidateQueries({ predicate: (query) => !isOverview(query) }).then(() => {
      if (!isCurrent) return;
      isReloading.current = false;
      if (!queries.getQueryCache().findAll({ type: "active" }).some(isCutOff)) setDrawn(data);
    });
    return () => {
      isCurrent = isReloading.current = false;
    };
  }, [queries, data, drawn, dataUpdatedAt]);

  // Another filter or tab brings newer rows, which the headline must not contradict.
  useEffect(
    () =>
      queries.getQueryCache().subscribe((event) => {
        if (event.type !== "updated" || event.action.type !== "success" || isOverview(event.query as Query))
          return;
        if (!isReloading.current && Date.now() - dataUpdatedAt > TOGETHER_MS)
          void refetch({ cancelRefetch: false });
      }),
    [queries, refetch, dataUpdatedAt],
  );
  return { overview, seen: drawn?.revision };
}

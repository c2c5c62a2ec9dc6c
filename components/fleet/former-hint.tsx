"use client";

import type { ReactNode } from "react";
import { QueryLink } from "@/components/ui/query-link";
import { listClusters } from "@/lib/api/endpoints/fleet";
import { useApi } from "@/lib/api/hooks";
import { counted } from "@/lib/cluster/wording";
import type { ListQuery } from "./fleet-query";

/** Leads to the clusters that the same filters find among those which left, or were retired or merged. */
export function FormerHint({ query }: { query: ListQuery }): ReactNode {
  const { data } = useApi(listClusters, { query: { ...query, only: "former", limit: 1 } });
  if (!data?.total) return null;
  return (
    <QueryLink set={{ only: "former", page: null }} className="link block w-fit">
      {counted(data.total, "more cluster")} left the fleet, or {data.total === 1 ? "was" : "were"} retired or
      merged
    </QueryLink>
  );
}

"use client";

import { X } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { buttonClass } from "@/components/ui/button";
import { QueryLink } from "@/components/ui/query-link";
import type { ClusterHeading } from "@/lib/report/views";

/** Shows that the query's `cluster` narrows this page, and lifts it. */
export function ClusterFilter({ clusters }: { clusters: ClusterHeading[] }): ReactNode {
  const key = useSearchParams().get("cluster");
  if (!key) return null;
  return (
    <QueryLink set={{ cluster: null, page: null }} title="Show all clusters" className={buttonClass()}>
      <span className="font-normal text-muted">Only</span>
      {clusters.find((cluster) => cluster.key === key)?.name ?? "one cluster"}
      <X aria-hidden className="size-3.5" />
    </QueryLink>
  );
}

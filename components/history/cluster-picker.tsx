"use client";

import { keepPreviousData } from "@tanstack/react-query";
import { X } from "lucide-react";
import { type ReactNode, useDeferredValue, useState } from "react";
import { Button, buttonClass } from "@/components/ui/button";
import { pushQuery, QueryLink } from "@/components/ui/query-link";
import { listClusterSnapshots } from "@/lib/api/endpoints/changes";
import { searchFleet } from "@/lib/api/endpoints/fleet";
import { useApi } from "@/lib/api/hooks";

function Chosen({ cluster }: { cluster: string }): ReactNode {
  const name = useApi(listClusterSnapshots, { params: { key: cluster }, query: { limit: 1 } }).data?.name;
  return (
    <QueryLink set={{ cluster: null }} title="Compare all clusters" className={`${buttonClass()} max-w-full`}>
      <span className="truncate">Only one cluster{name && `: ${name}`}</span>
      <X aria-hidden className="size-3.5 shrink-0" />
    </QueryLink>
  );
}

/** With a cluster, each side is chosen by time among that cluster's snapshots. `to` is the later side so far. */
export function ClusterPicker({ cluster, to }: { cluster: string | undefined; to: string }): ReactNode {
  const [typed, setTyped] = useState("");
  const q = useDeferredValue(typed.trim());
  const found = useApi(
    searchFleet,
    { query: { q, limit: 8 } },
    { enabled: q !== "", placeholderData: keepPreviousData },
  );
  if (cluster) return <Chosen cluster={cluster} />;
  const hits = q ? found.data : undefined;
  return (
    <div className="flex flex-wrap items-center gap-2">
      <label className="flex items-center gap-2 font-medium max-sm:w-full">
        Cluster
        <input
          type="search"
          data-filter
          value={typed}
          maxLength={300}
          placeholder="Find one, to choose by time"
          onChange={(event) => setTyped(event.target.value)}
          className="field min-w-0 grow font-normal sm:w-64"
        />
      </label>
      {hits?.items.map(({ key, name, namespace, source, snapshotId }) => (
        <Button
          key={key}
          className="max-w-full"
          onClick={() => pushQuery({ cluster: key, to: to || snapshotId })}
        >
          <span className="truncate">
            {name} <span className="font-normal text-muted">{namespace ?? source}</span>
          </span>
        </Button>
      ))}
      <span role="status" className="text-muted">
        {hits?.total === 0 && "No cluster matches."}
        {hits && hits.total > hits.items.length && `and ${hits.total - hits.items.length} more`}
        {found.error?.message}
      </span>
    </div>
  );
}

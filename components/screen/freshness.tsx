"use client";

import { CloudOff } from "lucide-react";
import Link from "next/link";
import { createContext, type ReactNode, useContext, useMemo } from "react";
import { Badge } from "@/components/ui/badge";
import { Notice } from "@/components/ui/notice";
import type { ResponseOf } from "@/lib/api/endpoint";
import { getFreshness } from "@/lib/api/endpoints/sources";
import { useApi } from "@/lib/api/hooks";
import { counted, listed } from "@/lib/cluster/wording";

type Freshness = ResponseOf<typeof getFreshness>;

const REFRESH_MS = 15_000;

export function useFreshness(snapshot: string): Freshness | undefined {
  const refetchInterval = snapshot === "latest" && REFRESH_MS;
  return useApi(getFreshness, { query: { snapshot } }, { refetchInterval }).data;
}

/** Goes after the fleet's headline, which counts only the clusters that it knows, as they last were. */
export function caveatOf({ neverPulled = [], staleClusters = [] }: Partial<Freshness> = {}): string {
  const stale = staleClusters.length > 0 ? `; ${counted(staleClusters.length, "cluster")} stale` : "";
  return neverPulled.length > 0 ? `${stale}; ${counted(neverPulled.length, "source")} never pulled` : stale;
}

function sentencesOf({ neverPulled, staleSources, staleClusters, staleGuests }: Freshness): string[] {
  return [
    neverPulled.length > 0 &&
      `No pull of ${listed(neverPulled)} has succeeded yet, so ${neverPulled.length === 1 ? "its" : "their"} clusters are missing here.`,
    staleClusters.length > 0 &&
      `No recent pull of ${listed(staleSources)} could read ${counted(staleClusters.length, "cluster")}, so what is marked stale may be out of date.`,
    staleGuests.length > 0 &&
      `No recent pull of ${listed(staleGuests)} succeeded, so what is shown of a guest’s own Nodes and workloads may be out of date or missing.`,
  ].filter((sentence) => sentence !== false);
}

/** Says which sources of the latest fleet, or of a frozen one, are missing or stale. */
export function FreshnessNotice({ snapshot }: { snapshot: string }): ReactNode {
  const freshness = useFreshness(snapshot);
  const sentences = freshness ? sentencesOf(freshness) : [];
  if (sentences.length === 0) return null;
  return (
    <Notice tone="warning">
      {sentences.join(" ")}{" "}
      {snapshot === "latest" && (
        <Link className="link" href="/sources">
          See why
        </Link>
      )}
    </Notice>
  );
}

const StaleKeys = createContext(new Set<string>());

/** Puts the notice above `children`, and lets each StaleMark among them tell. */
export function WithFreshness({ snapshot, children }: { snapshot: string; children: ReactNode }): ReactNode {
  const keys = useFreshness(snapshot)?.staleClusters;
  const stale = useMemo(() => new Set(keys), [keys]);
  return (
    <StaleKeys value={stale}>
      <FreshnessNotice snapshot={snapshot} />
      {children}
    </StaleKeys>
  );
}

export function StaleMark({ cluster }: { cluster: { key: string } }): ReactNode {
  if (!useContext(StaleKeys).has(cluster.key)) return null;
  return (
    <>
      {" "}
      <Badge tone="warning" icon={CloudOff}>
        stale
      </Badge>
    </>
  );
}

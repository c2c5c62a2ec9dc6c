"use client";

import Link from "next/link";
import { useSearchParams } from "next/navigation";
import type { FormEvent, ReactNode } from "react";
import { choiceLabelOf, useSnapshotChoices, useSnapshotInfo } from "@/components/context/snapshot-choices";
import { Button } from "@/components/ui/button";
import { pushQuery } from "@/components/ui/query-link";
import { call } from "@/lib/api/client";
import { listClusterSnapshots } from "@/lib/api/endpoints/changes";
import type { SnapshotInfo } from "@/lib/api/endpoints/snapshots";
import { useAction, useApi } from "@/lib/api/hooks";
import { utc } from "@/lib/cluster/wording";

interface Side {
  name: "from" | "to";
  label: string;
}

export function useChosenSnapshot(name: Side["name"]): SnapshotInfo | undefined {
  return useSnapshotInfo(useSearchParams().get(name) ?? "");
}

/** Chooses the snapshot that shows the cluster as it was at a time. */
function TimeForm({ name, label, cluster }: Side & { cluster: string }): ReactNode {
  const finding = useAction(
    (at: string) => call(listClusterSnapshots, { params: { key: cluster }, query: { at, limit: 1 } }),
    { onSuccess: ({ items: [nearest] }) => pushQuery({ [name]: nearest?.id ?? null }) },
  );
  function find(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    // Times are shown to the minute, so the whole of the one that is given counts.
    finding.mutate(`${new FormData(event.currentTarget).get("at") as string}:59.999Z`);
  }
  return (
    <form onSubmit={find} className="flex flex-wrap items-center gap-2 text-muted">
      <label className="flex items-center gap-2 whitespace-nowrap max-sm:min-w-0 max-sm:flex-1">
        <span className="sr-only">{label}: </span>As of (UTC)
        <input type="datetime-local" name="at" required className="field min-w-0 grow text-ink" />
      </label>
      <Button type="submit" className="text-ink">
        Go
      </Button>
      <span role="status" className="text-warning not-empty:basis-full">
        {finding.data?.current === null && "Nothing that old is kept, so this is the earliest."}
        {finding.error?.message}
      </span>
    </form>
  );
}

/** Offers the cluster's snapshots around the chosen one. With no cluster: what people added, and the newest pulls. */
export function SnapshotPicker({ name, label, cluster }: Side & { cluster: string | undefined }): ReactNode {
  const [chosen, other] = [useChosenSnapshot(name), useChosenSnapshot(name === "from" ? "to" : "from")];
  const general = useSnapshotChoices(chosen?.id ?? "", other?.kind === "pull" ? other.source : undefined);
  const ofCluster = useApi(
    listClusterSnapshots,
    { params: { key: cluster ?? "" }, query: { at: chosen?.capturedAt ?? undefined } },
    { enabled: Boolean(cluster) },
  );
  // Neither the demo nor a frozen fleet is in a cluster's history.
  const hasHistory = cluster && !ofCluster.error;
  const offered = new Map([
    ...(ofCluster.data?.items ?? []).map(
      ({ id, capturedAt, live }) =>
        [id, `${capturedAt ? utc(capturedAt) : "No capture time"} · ${live ? "pull" : "upload"}`] as const,
    ),
    ...general
      .filter(({ id, kind }) => !hasHistory || kind === "shared" || id === chosen?.id)
      .map((snapshot) => [snapshot.id, choiceLabelOf(snapshot)] as const),
  ]);
  return (
    <div className="min-w-0 flex-1 basis-80 space-y-2">
      <div className="flex items-center gap-2">
        <label className="flex min-w-0 grow items-center gap-2 font-medium">
          {label}
          <select
            value={chosen?.id ?? ""}
            onChange={(event) => pushQuery({ [name]: event.target.value || null, page: null })}
            className="field w-0 min-w-0 grow font-normal"
          >
            <option value="">Choose a snapshot</option>
            {[...offered].map(([id, text]) => (
              <option key={id} value={id}>
                {text}
              </option>
            ))}
          </select>
        </label>
        {chosen && (
          <Link className="link" href={`/s/${chosen.id}`}>
            Open<span className="sr-only"> the snapshot {label.toLowerCase()}</span>
          </Link>
        )}
      </div>
      {hasHistory && <TimeForm name={name} label={label} cluster={cluster} />}
    </div>
  );
}

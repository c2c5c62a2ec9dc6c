"use client";

// For the pages that ask a question of the fleet, or of one snapshot.
import { Snowflake } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { titleOf } from "@/components/context/snapshot-context";
import { Button } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { pushQuery, type QueryChanges, QueryLink } from "@/components/ui/query-link";
import { EmptyState } from "@/components/ui/states";
import { listClusters, shareFleet } from "@/lib/api/endpoints/fleet";
import { getSnapshot, listSnapshots, type SnapshotInfo } from "@/lib/api/endpoints/snapshots";
import { useApi, useApiAction } from "@/lib/api/hooks";
import { utc } from "@/lib/cluster/wording";

export const FLEET = "latest";

/**
 * The snapshot that the link names, else the fleet. The demo is no part of the fleet, so while the fleet is empty the
 * newest snapshot stands in for it. `id` is undefined until that is known.
 */
export function useSnapshotChoice(): { id: string | undefined; recent: SnapshotInfo[] } {
  const linked = useSearchParams().get("snapshot")?.trim();
  const snapshots = useApi(listSnapshots, { query: { limit: 100 } });
  const fleet = useApi(listClusters, { query: { limit: 1 } }, { enabled: !linked });
  const recent = snapshots.data?.items ?? [];
  if (linked) return { id: linked, recent };
  if (fleet.isPending || snapshots.isPending) return { id: undefined, recent };
  return { id: (fleet.data?.total === 0 && recent[0]?.id) || FLEET, recent };
}

function labelOf(snapshot: SnapshotInfo): string {
  return `${titleOf(snapshot)}, ${utc(snapshot.capturedAt ?? snapshot.createdAt)}`;
}

export function SnapshotField({ chosen, recent }: { chosen: string; recent: SnapshotInfo[] }): ReactNode {
  const isUnlisted = chosen !== FLEET && !recent.some(({ id }) => id === chosen);
  const linked = useApi(getSnapshot, { params: { id: chosen } }, { enabled: isUnlisted }).data;
  const sources = [
    { id: FLEET, label: "The whole fleet, as it is now" },
    ...(isUnlisted ? [{ id: chosen, label: linked ? labelOf(linked) : "The linked snapshot" }] : []),
    ...recent.map((snapshot) => ({ id: snapshot.id, label: labelOf(snapshot) })),
  ];
  return (
    <Field label="Clusters">
      <select key={`${chosen} ${isUnlisted}`} name="snapshot" defaultValue={chosen} className="field w-96">
        {sources.map(({ id, label }) => (
          <option key={id} value={id}>
            {label}
          </option>
        ))}
      </select>
    </Field>
  );
}

/** The fleet moves on, so a link needs a frozen copy of it. `also` is what else the link pins. */
export function FreezeButton({ also }: { also: QueryChanges }): ReactNode {
  const freeze = useApiAction(shareFleet);
  const open = ({ id }: { id: string }): void => pushQuery({ snapshot: id, ...also });
  return (
    <>
      {freeze.error && <Notice tone="critical">{freeze.error.message}</Notice>}
      <Button
        look="primary"
        icon={Snowflake}
        disabled={freeze.isPending}
        onClick={() => freeze.mutate({}, { onSuccess: open })}
      >
        Freeze for a link
      </Button>
    </>
  );
}

export function EmptyFleet({ error, recent }: { error: Error; recent: SnapshotInfo[] }): ReactNode {
  return (
    <EmptyState title="The fleet is empty">
      {error.message}{" "}
      {recent[0] && (
        <QueryLink set={{ snapshot: recent[0].id }} className="link">
          Use {titleOf(recent[0])}
        </QueryLink>
      )}
    </EmptyState>
  );
}

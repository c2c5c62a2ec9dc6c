"use client";

import { Archive, Undo2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { ForEditors } from "@/components/context/session";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { RetireDialog } from "@/components/ui/retire-dialog";
import { Time } from "@/components/ui/text";
import { restoreCluster, retireCluster, type Standing } from "@/lib/api/endpoints/decisions";
import { useApiAction } from "@/lib/api/hooks";
import type { FleetCluster } from "@/lib/report/fleet";

/** A cluster that is being pulled cannot be retired, so it has no button. */
export function RetireButton({ cluster: { key, name, live, stale } }: { cluster: FleetCluster }): ReactNode {
  const [isAsking, setAsking] = useState(false);
  const retiring = useApiAction(retireCluster);
  if (live && !stale) return null;
  const close = (): void => setAsking(false);
  return (
    <ForEditors>
      <Button icon={Archive} onClick={() => setAsking(true)}>
        Retire
      </Button>
      {isAsking && (
        <RetireDialog
          title={`Retire ${name}?`}
          action={retiring}
          onClose={close}
          onRetire={(note) => retiring.mutate({ params: { key }, body: { note } }, { onSuccess: close })}
        />
      )}
    </ForEditors>
  );
}

export function DepartureNotice({ standing: { cluster, retirement } }: { standing: Standing }): ReactNode {
  const restoring = useApiAction(restoreCluster);
  const { departure } = cluster;
  if (departure?.reason === "left")
    return (
      <Notice tone="unknown">
        This cluster has left the fleet: at <Time value={departure.at} />, {cluster.source} no longer had it.
      </Notice>
    );
  if (departure?.reason === "merged")
    return (
      <Notice tone="unknown">
        This is not counted in the fleet, because it is the same cluster as another, listed below.
      </Notice>
    );
  if (!retirement) return null;
  const decision = (
    <>
      by {retirement.by} at <Time value={retirement.at} />
      {retirement.note && <> (“{retirement.note}”)</>}
    </>
  );
  if (!departure)
    return <Notice tone="info">It was retired {decision}, and returned because it was seen again.</Notice>;
  return (
    <Notice tone="unknown">
      <div className="flex flex-wrap items-center justify-between gap-2">
        <p className="min-w-0">Retired {decision}. It is not counted in the fleet.</p>
        <ForEditors>
          <Button icon={Undo2} onClick={() => restoring.mutate({ params: { key: cluster.key } })}>
            Put it back
          </Button>
        </ForEditors>
      </div>
      {restoring.error && <p role="alert">{restoring.error.message}</p>}
    </Notice>
  );
}

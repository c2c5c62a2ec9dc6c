"use client";

import { useQueryClient } from "@tanstack/react-query";
import { Snowflake } from "lucide-react";
import { useRouter, useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { useScreen } from "@/components/context/address";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import { call } from "@/lib/api/client";
import { ApiError } from "@/lib/api/endpoint";
import { getOverview, shareFleet } from "@/lib/api/endpoints/fleet";
import { useAction } from "@/lib/api/hooks";

/** Freezes the fleet, if it is still the revision that was `seen`, and opens the same view of the frozen one. */
export function ShareButton({ seen }: { seen: string | undefined }): ReactNode {
  const [router, screen, query, queries] = [useRouter(), useScreen(), useSearchParams(), useQueryClient()];
  const view = `/${screen ?? "clusters"}${query.size > 0 ? `?${query}` : ""}`;
  const { mutate, reset, error, isPending, isSuccess } = useAction(
    (revision: string | undefined) => call(shareFleet, { query: { revision } }),
    {
      onSuccess: ({ id }) => router.push(`/s/${id}${view}`),
      onError: () => void queries.invalidateQueries({ queryKey: [getOverview.path] }),
    },
  );
  const hasChanged = error instanceof ApiError && error.code === "fleet_changed";
  return (
    <>
      <Button
        look="primary"
        icon={Snowflake}
        title="Freeze the fleet as you see it into a link that never changes"
        disabled={isPending || isSuccess}
        onClick={() => mutate(seen)}
      >
        Share this view
      </Button>
      {error && !hasChanged && <Notice tone="critical">{error.message}</Notice>}
      {hasChanged && (
        <Dialog title="The fleet has changed" onClose={reset}>
          <p>It changed after this page was drawn, so nothing was frozen. The page is catching up.</p>
          <div className="mt-3 flex flex-wrap justify-end gap-2">
            <Button onClick={() => mutate(undefined)}>Freeze it as it is now</Button>
            <Button look="primary" onClick={reset}>
              Look first
            </Button>
          </div>
        </Dialog>
      )}
    </>
  );
}

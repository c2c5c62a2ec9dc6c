"use client";

import { Snowflake } from "lucide-react";
import { usePathname, useRouter, useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { shareFleet } from "@/lib/api/endpoints/fleet";
import { useApiAction } from "@/lib/api/hooks";

/** Freezes the fleet, and opens the same view of the frozen one. */
export function ShareButton(): ReactNode {
  const [router, path, query] = [useRouter(), usePathname(), useSearchParams()];
  const sharing = useApiAction(shareFleet);
  const view = `${path === "/" ? "/clusters" : path}${query.size > 0 ? `?${query}` : ""}`;
  return (
    <>
      <Button
        look="primary"
        icon={Snowflake}
        title="Freeze the fleet as it is now into a link that never changes"
        disabled={sharing.isPending}
        onClick={() => sharing.mutate({}, { onSuccess: ({ id }) => router.push(`/s/${id}${view}`) })}
      >
        Share this view
      </Button>
      {sharing.error && <Notice tone="critical">{sharing.error.message}</Notice>}
    </>
  );
}

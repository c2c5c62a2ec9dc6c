"use client";

import type { ReactNode } from "react";
import { ErrorState } from "@/components/ui/states";
import { unreachable } from "@/lib/api/client";

export default function ErrorPage({ error, reset }: { error: Error; reset: () => void }): ReactNode {
  // A script that failed to load is not asked for again until the page is.
  if (error.name === "ChunkLoadError")
    return <ErrorState error={unreachable()} retry={() => location.reload()} />;
  return <ErrorState error={error} retry={reset} />;
}

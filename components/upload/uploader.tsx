"use client";

import { useRouter } from "next/navigation";
import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import { createSnapshot } from "@/lib/api/endpoints/snapshots";
import { useApiAction } from "@/lib/api/hooks";

/** Takes input and opens the new snapshot. With `base`, that snapshot's Captures are part of the new one. */
export function Uploader({ base }: { base?: string }): ReactNode {
  const router = useRouter();
  const upload = useApiAction(createSnapshot);
  function send(file: File | undefined): void {
    if (file)
      upload.mutate(
        { query: { name: file.name, base }, body: file },
        { onSuccess: ({ id }) => router.push(`/s/${id}`) },
      );
  }
  return (
    <div className="panel space-y-2 p-6">
      <input type="file" aria-label="Choose files" onChange={(event) => send(event.target.files?.[0])} />
      {upload.error && <Notice tone="critical">{upload.error.message}</Notice>}
    </div>
  );
}

import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import { Kept, sizesOf } from "./kept";
import type { Reduced } from "./reduce";

let lastUpload: { id: string; reduced: Reduced } | undefined;

export function rememberUpload(id: string, reduced: Reduced): void {
  lastUpload = { id, reduced };
}

/** Tells whoever uploaded this snapshot what left their browser. Nobody else sees it, and a reload forgets it. */
export function UploadReceipt({ id }: { id: string }): ReactNode {
  if (lastUpload?.id !== id) return null;
  return (
    <Notice tone="info">
      <details>
        <summary className="list-none">
          {sizesOf(lastUpload.reduced)} Nothing else was uploaded. <span className="link">What was kept</span>
        </summary>
        <div className="mt-2">
          <Kept reduced={lastUpload.reduced} />
        </div>
      </details>
    </Notice>
  );
}

"use client";

import { FilePlus2, Upload } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { droppedFiles, type PickedFile } from "./picked-files";
import { Uploader } from "./uploader";
import { usePageDrop } from "./use-page-drop";

/** Opens the uploader, as does dragging files over the page. With `base`, they are added to that snapshot. */
export function UploadButton({ base }: { base?: string }): ReactNode {
  const [open, setOpen] = useState<{ dropped?: Promise<PickedFile[]> }>();
  // A quick drop comes before the dialog is there to take it.
  usePageDrop(
    (transfer) => setOpen({ dropped: droppedFiles(transfer) }),
    () => setOpen((now) => now ?? {}),
  );
  const title = base ? "Add files" : "Upload or paste";
  return (
    <>
      <Button
        icon={base ? FilePlus2 : Upload}
        title="Or drop files anywhere on this page"
        onClick={() => setOpen({})}
      >
        {title}
      </Button>
      {open && (
        <Dialog title={title} onClose={() => setOpen(undefined)}>
          {base && (
            <p className="mb-3 text-muted">
              This makes a new snapshot from this one and the files. This one, and its links, stay as they
              are.
            </p>
          )}
          <Uploader base={base} dropped={open.dropped} />
        </Dialog>
      )}
    </>
  );
}

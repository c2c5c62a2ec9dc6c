"use client";

import { FilePlus2, GitCompareArrows, Pencil, Share2, Trash2 } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { CopyLinkButton } from "@/components/context/copy-link-button";
import { ForEditors } from "@/components/context/session";
import { useSnapshot } from "@/components/context/snapshot-context";
import { DeleteDialog } from "@/components/snapshot-list/delete-dialog";
import { Button, buttonClass } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Uploader } from "@/components/upload/uploader";
import { useOpensOnDrag } from "@/components/upload/use-page-drop";
import { DetailsDialog } from "./details-dialog";
import { ShareDialog } from "./share-dialog";

function AddFiles({ base }: { base: string }): ReactNode {
  const [isOpen, setOpen] = useOpensOnDrag();
  return (
    <>
      <Button icon={FilePlus2} title="Or drop files anywhere on this page" onClick={() => setOpen(true)}>
        Add files
      </Button>
      {isOpen && (
        <Dialog title="Add files" onClose={() => setOpen(false)}>
          <p className="mb-3 text-muted">
            This makes a new snapshot from this one and the files. This one, and its links, stay as they are.
          </p>
          <Uploader base={base} />
        </Dialog>
      )}
    </>
  );
}

export function SnapshotActions(): ReactNode {
  const { snapshot } = useSnapshot();
  const [open, setOpen] = useState<"share" | "details" | "delete">();
  const close = (): void => setOpen(undefined);
  return (
    <>
      <CopyLinkButton look="primary" />
      <Button icon={Share2} onClick={() => setOpen("share")}>
        Share
      </Button>
      <Link className={buttonClass()} href={`/compare?to=${snapshot.id}`}>
        <GitCompareArrows aria-hidden className="size-4" />
        Compare
      </Link>
      <ForEditors>
        {snapshot.kind !== "shared" && <AddFiles base={snapshot.id} />}
        <Button
          icon={Pencil}
          aria-label="Edit the title and note"
          title="Edit the title and note"
          onClick={() => setOpen("details")}
        />
        <Button icon={Trash2} aria-label="Delete" title="Delete" onClick={() => setOpen("delete")} />
      </ForEditors>
      {open === "share" && <ShareDialog snapshot={snapshot} onClose={close} />}
      {open === "details" && <DetailsDialog snapshot={snapshot} onClose={close} />}
      {open === "delete" && <DeleteDialog snapshot={snapshot} onClose={close} />}
    </>
  );
}

"use client";

import { GitCompareArrows, Pencil, Share2, Trash2 } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { CopyLinkButton } from "@/components/context/copy-link-button";
import { ForEditors } from "@/components/context/session";
import { useSnapshot } from "@/components/context/snapshot-context";
import { DeleteDialog } from "@/components/snapshot-list/delete-dialog";
import { Button, buttonClass } from "@/components/ui/button";
import { UploadButton } from "@/components/upload/upload-button";
import { DetailsDialog } from "./details-dialog";
import { ShareDialog } from "./share-dialog";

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
        {snapshot.kind !== "shared" && <UploadButton base={snapshot.id} />}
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

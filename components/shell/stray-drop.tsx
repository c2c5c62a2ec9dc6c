"use client";

import Link from "next/link";
import { type ReactNode, useState } from "react";
import { ForEditors } from "@/components/context/session";
import { Dialog } from "@/components/ui/dialog";
import { usePageDrop } from "@/components/upload/use-page-drop";

/** Catches files that nothing on the page takes. The browser would leave the page to open them. */
export function StrayDrop(): ReactNode {
  const [isOpen, setOpen] = useState(false);
  usePageDrop(() => setOpen(true));
  const close = (): void => setOpen(false);
  return (
    isOpen && (
      <Dialog title="Nothing was uploaded" onClose={close}>
        <ForEditors to="upload">
          This page takes no files. Drop them on{" "}
          <Link href="/snapshots" className="link" onClick={close}>
            Snapshots
          </Link>{" "}
          instead.
        </ForEditors>
      </Dialog>
    )
  );
}

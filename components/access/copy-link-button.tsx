"use client";

import { Link2 } from "lucide-react";
import type { ReactNode } from "react";
import { useKeepLink } from "@/components/history/use-keep-link";
import type { Look } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copy-button";
import { usePermalink } from "./session";

/** Copies a link to `path`, or to this very view. */
export function CopyLinkButton({
  look,
  path,
  children = "Copy link",
}: {
  look?: Look;
  path?: string;
  children?: ReactNode;
}): ReactNode {
  const permalink = usePermalink();
  const keepLink = useKeepLink();
  return (
    <CopyButton look={look} icon={Link2} text={() => permalink(path)} onCopied={keepLink}>
      {children}
    </CopyButton>
  );
}

"use client";

import { Link2 } from "lucide-react";
import type { ReactNode } from "react";
import type { Look } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copy-button";
import { Time } from "@/components/ui/text";
import { useIsEditor } from "./session";
import { useLastingLink } from "./use-keep-link";

/** Copies a link to `path`, or to this very view. It keeps its evidence, or the button says that it will not. */
export function CopyLinkButton({
  look,
  path,
  snapshot,
}: {
  look?: Look;
  path?: string;
  /** The snapshot that the link needs, if the address does not name it. */
  snapshot?: string;
}): ReactNode {
  const { text, keep, isReady, expiresAt, error } = useLastingLink({ path, snapshot });
  const isEditor = useIsEditor();
  return (
    <>
      <CopyButton
        look={look}
        icon={Link2}
        title={expiresAt && isEditor ? "Also pins the pull behind it, so that the link lasts" : undefined}
        // Not `disabled`, or a proof would open with the focus far down it.
        {...(!isReady && { "aria-disabled": true, onClick: undefined })}
        text={text}
        onCopied={keep}
      >
        Copy link
      </CopyButton>
      {expiresAt && (error || !isEditor) && (
        <p role={error ? "alert" : "note"} className="order-last basis-full text-xs text-warning">
          This link may stop working after <Time value={expiresAt} />.{" "}
          {error ? `Its pull could not be pinned. ${error.message}` : "An editor can pin its pull."}
        </p>
      )}
    </>
  );
}

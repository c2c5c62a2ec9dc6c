"use client";

import type { ReactNode } from "react";
import { Dialog } from "@/components/ui/dialog";
import { pushQuery } from "@/components/ui/query-link";
import { FINDING_ID_LENGTH } from "@/lib/cluster/check";

/** For a link whose finding is not there. `why` is said only if the link is whole. */
export function MissingFinding({ id, why }: { id: string; why: string }): ReactNode {
  const isCut = id.length < FINDING_ID_LENGTH;
  return (
    <Dialog title="This finding cannot be shown" onClose={() => pushQuery({ finding: null })}>
      {id.length === FINDING_ID_LENGTH
        ? why
        : `The link ${isCut ? "is cut off" : "has extra text at its end"}: a finding’s id has ${FINDING_ID_LENGTH} characters, and this one has ${id.length}. Copy the link again, or close this and find it on the page.`}
    </Dialog>
  );
}

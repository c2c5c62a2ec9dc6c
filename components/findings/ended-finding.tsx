"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { clusterHref } from "@/components/context/links";
import { SeverityBadge } from "@/components/ui/badge";
import { buttonClass } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { pushQuery } from "@/components/ui/query-link";
import { Time } from "@/components/ui/text";
import { getFindingEnd } from "@/lib/api/endpoints/changes";
import { useApi } from "@/lib/api/hooks";
import { FATE_NOTES } from "@/lib/report/change-words";
import { MissingFinding } from "./missing-finding";

const TITLES = {
  fixed: "This finding was fixed",
  "not-collected": "This finding is no longer collected",
  left: "This finding’s cluster has left the fleet",
  retired: "This finding’s cluster was retired",
  withdrawn: "This finding was withdrawn",
};

const close = (): void => pushQuery({ finding: null });

/** Where a link to a finding leads once the fleet no longer has it. */
export function EndedFinding({ id }: { id: string }): ReactNode {
  const { data, error } = useApi(getFindingEnd, { params: { id } });
  if (!data && error) return <MissingFinding id={id} why={error.message} />;
  if (!data) return null;
  const { outcome, severity, summary, cluster, clusterName, since, endedAt, evidenceIn, as } = data;
  return (
    <Dialog title={outcome ? TITLES[outcome] : "This finding is no longer open"} onClose={close}>
      <div className="space-y-2 wrap-anywhere">
        <p className="font-medium">
          <SeverityBadge severity={severity} /> {summary}
        </p>
        <p className="text-muted">
          {clusterName && `${clusterName} · `}first seen <Time value={since} /> · until{" "}
          <Time value={endedAt} />
        </p>
        <p>{outcome ? FATE_NOTES[outcome] : "An earlier release did not record whether it was fixed."}</p>
        {!evidenceIn && <p>No snapshot with its proof is kept any more.</p>}
        <div className="flex flex-wrap gap-2 pt-1">
          {evidenceIn && (
            <Link
              className={buttonClass("primary")}
              href={`/s/${evidenceIn}?${new URLSearchParams({ ...(cluster && { cluster }), ...(as && { as }), finding: id })}`}
            >
              Open its last proof
            </Link>
          )}
          {cluster && (
            <Link className={buttonClass()} href={clusterHref(cluster)}>
              Its cluster’s timeline
            </Link>
          )}
        </div>
      </div>
    </Dialog>
  );
}

"use client";

import { keepPreviousData } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useSnapshotId } from "@/components/context/address";
import { AcknowledgeButton } from "@/components/findings/acknowledge-button";
import { AcknowledgedBadge, AcknowledgedNote, FindingBadge } from "@/components/findings/acknowledged";
import { FindingLink } from "@/components/findings/finding-link";
import { OldBadge } from "@/components/findings/marks";
import { FoldedList } from "@/components/ui/folded-list";
import { QueryLink } from "@/components/ui/query-link";
import { listCauses } from "@/lib/api/endpoints/fleet";
import { listChecks } from "@/lib/api/endpoints/service";
import { useApi } from "@/lib/api/hooks";
import { counted } from "@/lib/cluster/wording";
import type { FleetCause } from "@/lib/report/fleet";
import { describeCause } from "@/lib/report/groups";
import type { ListQuery } from "./fleet-query";

const SHOWN = 3;
const MOST = 100;
const NAMED = 3;

function CauseRow({ cause, words }: { cause: FleetCause; words: string }): ReactNode {
  const isLatest = useSnapshotId() === "latest";
  const named = cause.examples.slice(0, NAMED);
  const left = cause.clusters - named.length;
  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-0.5 px-2 py-1">
      <FindingBadge finding={cause} />
      <span className="min-w-0 font-medium wrap-anywhere" title={cause.summary}>
        {words}
      </span>
      <QueryLink set={{ cause: cause.causeId, page: null }} className="link whitespace-nowrap">
        {counted(cause.clusters, "cluster")}
      </QueryLink>
      {cause.oldClusters > 0 && <OldBadge count={cause.oldClusters} />}
      <span className="min-w-0 grow text-muted wrap-anywhere">
        {named.map(({ key, name, findingId }, index) => (
          <span key={key}>
            {index > 0 && ", "}
            <FindingLink
              finding={{ id: findingId }}
              data-row={undefined}
              title="Open its proof"
              className="hover:underline"
            >
              {name}
            </FindingLink>
          </span>
        ))}
        {left > 0 && ` and ${left.toLocaleString("en")} more`}
      </span>
      {cause.acknowledged ? (
        <AcknowledgedNote {...cause.acknowledged} />
      ) : (
        <>
          {cause.acknowledgedClusters > 0 && (
            <AcknowledgedBadge>acknowledged in {cause.acknowledgedClusters}</AcknowledgedBadge>
          )}
          {isLatest && (
            <AcknowledgeButton
              cause={cause.causeId}
              look="quiet"
              className="h-5!"
              aria-label={`Acknowledge ${words}`}
            />
          )}
        </>
      )}
    </div>
  );
}

/** One row for each cause that several of the listed clusters have. */
export function CauseTable({ query: { sort, order, ...filters } }: { query: ListQuery }): ReactNode {
  const query = { ...filters, minClusters: 2, limit: MOST };
  const { total = 0, items = [] } =
    useApi(listCauses, { query }, { placeholderData: keepPreviousData }).data ?? {};
  const checks = useApi(listChecks, {}, { staleTime: Infinity }).data;
  if (total === 0) return null;
  const titleOf = (check: string): string => checks?.find(({ id }) => id === check)?.title ?? check;
  return (
    <section aria-label="Shared causes">
      <FoldedList shown={SHOWN}>
        {items.map((cause) => (
          <CauseRow key={cause.causeId} cause={cause} words={describeCause(cause.causeId, titleOf)} />
        ))}
      </FoldedList>
      {total > items.length && (
        <p className="text-muted">
          These are the worst {items.length} of {counted(total, "shared cause")}. Filter to see others.
        </p>
      )}
    </section>
  );
}

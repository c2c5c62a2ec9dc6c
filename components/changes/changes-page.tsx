"use client";

import { keepPreviousData } from "@tanstack/react-query";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { CopyLinkButton } from "@/components/context/copy-link-button";
import { usePermalink } from "@/components/context/session";
import { useLiveFleet } from "@/components/context/use-live-fleet";
import { LatestFindingDrawer } from "@/components/findings/latest-finding-drawer";
import { CopyButton } from "@/components/ui/copy-button";
import { Notice } from "@/components/ui/notice";
import { PageHeader, PageTitle } from "@/components/ui/page-header";
import { Loaded } from "@/components/ui/states";
import { getChanges } from "@/lib/api/endpoints/changes";
import { useApi } from "@/lib/api/hooks";
import { utc } from "@/lib/cluster/wording";
import { caveatsOf, periodLabel, tallyOf } from "@/lib/report/change-words";
import type { Changes } from "@/lib/report/changes";
import { changesForSlack, changesInMarkdown, changesPath } from "@/lib/report/render-changes";
import { FindingGroups } from "./finding-groups";
import { PeriodForm } from "./period-form";
import { VersionChanges } from "./version-changes";

/** The text is made from what is on screen, so nothing unseen is copied. */
function CopyButtons({ changes }: { changes: Changes }): ReactNode {
  const [permalink, path] = [usePermalink(), changesPath(changes)];
  return (
    <>
      <CopyLinkButton look="primary" path={path} />
      <CopyButton text={() => changesForSlack(changes, permalink(path))}>Copy for Slack</CopyButton>
      <CopyButton text={() => changesInMarkdown(changes, permalink(path))}>Copy Markdown</CopyButton>
    </>
  );
}

export function ChangesPage(): ReactNode {
  useLiveFleet();
  const search = useSearchParams();
  const query = Object.fromEntries(
    [...search].filter(([name]) => Object.hasOwn(getChanges.query.shape, name)),
  );
  const loading = useApi(
    getChanges,
    { query },
    {
      placeholderData: keepPreviousData,
      refetchInterval: ({ state }) => state.data?.filling === true && 2000,
    },
  );
  const { data } = loading;
  return (
    <div className="space-y-4">
      <PageTitle parts={["What changed"]} />
      <PageHeader title="What changed" actions={data && <CopyButtons changes={data} />}>
        {data ? `${periodLabel(data)}. Findings: ${tallyOf(data)}.` : "In the whole fleet, over any period."}
      </PageHeader>
      <PeriodForm period={data} />
      <Loaded query={loading}>
        {(changes) => (
          <>
            {caveatsOf(changes).length > 0 && <Notice tone="warning">{caveatsOf(changes).join(" ")}</Notice>}
            <div className="grid grid-cols-1 items-start gap-x-6 gap-y-4 lg:grid-cols-[minmax(0,1fr)_27rem]">
              <div className="space-y-4">
                <FindingGroups changes={changes} />
              </div>
              <div className="space-y-4">
                <VersionChanges changes={changes} />
              </div>
            </div>
            {changes.completeFrom && changes.completeFrom <= changes.from && (
              <p className="text-xs text-muted">The record is complete from {utc(changes.completeFrom)}.</p>
            )}
          </>
        )}
      </Loaded>
      <LatestFindingDrawer />
    </div>
  );
}

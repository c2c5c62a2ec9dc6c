"use client";

import { Download, Route } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { CopyLinkButton } from "@/components/context/copy-link-button";
import { ForEditors } from "@/components/context/session";
import { WithFreshness } from "@/components/screen/freshness";
import {
  EmptyFleet,
  FLEET,
  FreezeButton,
  useSnapshotChoice,
} from "@/components/snapshot-list/snapshot-choice";
import { buttonClass } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { PageHeader, PageTitle } from "@/components/ui/page-header";
import { usePage } from "@/components/ui/pager";
import { useQueryHref } from "@/components/ui/query-link";
import { EmptyState, ErrorState, LoadingState } from "@/components/ui/states";
import { urlOf } from "@/lib/api/client";
import { ApiError } from "@/lib/api/endpoint";
import { getPlan, getPlanCsv } from "@/lib/api/endpoints/plan";
import { useApi } from "@/lib/api/hooks";
import { PlanForm } from "./plan-form";
import { PAGE_SIZE, PlanResult, STANDINGS } from "./plan-result";

function Actions({ snapshot, rules, csv }: { snapshot: string; rules: string; csv: string }): ReactNode {
  const permalink = useQueryHref({ snapshot, rules });
  return (
    <>
      {snapshot === FLEET ? (
        <ForEditors>
          <FreezeButton also={{ rules }} />
        </ForEditors>
      ) : (
        <CopyLinkButton look="primary" path={permalink} snapshot={snapshot} />
      )}
      <a href={csv} download aria-label="Download the plan as CSV" className={buttonClass("quiet")}>
        <Download aria-hidden className="size-4" />
        CSV
      </a>
    </>
  );
}

export function PlanPage(): ReactNode {
  const search = useSearchParams();
  const given = (name: string): string | undefined => search.get(name)?.trim() || undefined;
  const { id, recent } = useSnapshotChoice();
  const params = { id: id ?? "" };
  const to = given("to") ?? "";
  const query = {
    to,
    canary: given("canary"),
    batch: given("batch"),
    label: given("label"),
    state: STANDINGS.find((each) => each === given("state")),
    chore: given("chore"),
    wave: given("wave"),
    q: given("q"),
  };
  const subject = JSON.stringify([id, to]);
  const { data, error, isPlaceholderData, refetch } = useApi(
    getPlan,
    { params, query: { ...query, ...usePage(PAGE_SIZE) } },
    {
      enabled: Boolean(id && to),
      meta: { subject },
      // Paging and filtering keep the page in place, but one plan never stands in for another.
      placeholderData: (last, lastQuery) => (lastQuery?.meta?.subject === subject ? last : undefined),
    },
  );
  const rules = data && Object.values(data.analysedWith).filter(Boolean).join("_");

  function answer(snapshot: string): ReactNode {
    if (!to) {
      return (
        <EmptyState title="Name the release that you are going to" icon={Route}>
          Give a release such as 4.19.6, or a minor such as 4.19. Nothing is applied to any cluster.
        </EmptyState>
      );
    }
    if (error instanceof ApiError && error.code === "empty_fleet")
      return <EmptyFleet error={error} recent={recent} />;
    if (error instanceof ApiError && error.status === 400)
      return <Notice tone="critical">{error.message}</Notice>;
    if (error) return <ErrorState error={error} retry={() => void refetch()} />;
    if (!data) return <LoadingState label="Checking every cluster" />;
    return (
      <div aria-busy={isPlaceholderData} className="space-y-3">
        {given("rules") && given("rules") !== rules && (
          <Notice tone="info">
            The release facts, update graphs, operator builds or Skewscope itself have changed since this link
            was made. These are the same clusters, planned with what is known now.
          </Notice>
        )}
        <PlanResult plan={data} base={snapshot === FLEET ? "" : `/s/${encodeURIComponent(snapshot)}`} />
      </div>
    );
  }

  return (
    <div className="space-y-3">
      <PageTitle parts={to ? [to, "Plan"] : ["Plan"]} />
      <PageHeader
        title="Plan"
        actions={
          id && rules && <Actions snapshot={id} rules={rules} csv={urlOf(getPlanCsv, { params, query })} />
        }
      >
        Which clusters are ready for a release, what holds the others, and in which order would they go?
      </PageHeader>
      {id ? (
        <>
          <PlanForm chosen={id} recent={recent} />
          <WithFreshness snapshot={id}>{answer(id)}</WithFreshness>
        </>
      ) : (
        <LoadingState />
      )}
    </div>
  );
}

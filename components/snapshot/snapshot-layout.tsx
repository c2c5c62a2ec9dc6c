"use client";

import { SearchX, Trash2 } from "lucide-react";
import Link from "next/link";
import { useSearchParams, useSelectedLayoutSegment } from "next/navigation";
import type { ReactNode } from "react";
import { useScreen, useSnapshotId } from "@/components/context/address";
import { SnapshotContext, titleOf } from "@/components/context/snapshot-context";
import { FindingDrawer } from "@/components/findings/finding-drawer";
import { MissingFinding } from "@/components/findings/missing-finding";
import { Notice } from "@/components/ui/notice";
import { PageHeader, PageTitle } from "@/components/ui/page-header";
import { EmptyState, Loaded, LoadingState } from "@/components/ui/states";
import { Time } from "@/components/ui/text";
import { UploadReceipt } from "@/components/upload/receipt";
import { ApiError } from "@/lib/api/endpoint";
import { getReport, getSnapshot, type SnapshotInfo } from "@/lib/api/endpoints/snapshots";
import { useApi } from "@/lib/api/hooks";
import { type Screen, SCREEN_LABELS } from "@/lib/cluster/check";
import { utc } from "@/lib/cluster/wording";
import { PinNotice } from "./pin-notice";
import { ReanalysisNotice } from "./reanalysis-notice";
import { SnapshotActions } from "./snapshot-actions";
import { SnapshotTabs } from "./snapshot-tabs";

function ReadySnapshot({
  snapshot,
  screen,
  outdated,
  children,
}: {
  snapshot: SnapshotInfo;
  screen: Screen | undefined;
  outdated: boolean;
  children: ReactNode;
}): ReactNode {
  const search = useSearchParams();
  const wanted = search.get("finding");
  const as = search.get("as") === "current" ? "current" : "first";
  const report = useApi(getReport, { params: { id: snapshot.id }, query: { as } });
  const segment = useSelectedLayoutSegment();
  const tab = screen ? SCREEN_LABELS[screen] : segment === "clusters" ? "Clusters" : "Findings";
  // The screens draw today's findings, so their proofs must be today's too.
  const needsCurrent = outdated && screen !== undefined;
  const current = useApi(
    getReport,
    { params: { id: snapshot.id }, query: { as: "current" } },
    { enabled: needsCurrent },
  );
  const drawn = (needsCurrent && current.data?.findings) || [];
  return (
    <Loaded query={report}>
      {(report) => (
        <SnapshotContext value={{ snapshot, report }}>
          <PageTitle parts={[tab, titleOf(snapshot), utc(snapshot.capturedAt ?? snapshot.createdAt)]} />
          <PageHeader title={titleOf(snapshot)} actions={<SnapshotActions />}>
            <p className="wrap-anywhere">
              {snapshot.kind === "shared" ? (
                <>
                  As it was at <Time value={snapshot.createdAt} />. This link never changes.{" "}
                  <Link className="link" href="/">
                    Open the latest fleet
                  </Link>
                </>
              ) : (
                <>
                  Captured <Time value={snapshot.capturedAt} /> · {snapshot.source}
                </>
              )}
            </p>
            <PinNotice id={snapshot.id} />
            {snapshot.note && (
              <p className="mt-0.5 max-w-4xl wrap-anywhere whitespace-pre-line text-ink">{snapshot.note}</p>
            )}
          </PageHeader>
          <div className="mb-3 space-y-2 empty:hidden">
            {report.warnings
              .filter((warning) => warning.truncated)
              .map(({ path, message }) => (
                <Notice key={path} tone="critical">
                  <strong>The input is cut short, so anything may be missing from this report.</strong> {path}
                  : {message}
                </Notice>
              ))}
            <UploadReceipt id={snapshot.id} />
            {outdated && <ReanalysisNotice id={snapshot.id} showing={as} />}
          </div>
          <SnapshotTabs />
          {children}
          <FindingDrawer findings={[...drawn, ...report.findings]} clusters={report.clusters} />
          {wanted !== null &&
            !current.isFetching &&
            ![...drawn, ...report.findings].some(({ id }) => id === wanted) && (
              <MissingFinding
                id={wanted}
                why="This report has no such finding. The link may be of another snapshot, or of other rules."
              />
            )}
        </SnapshotContext>
      )}
    </Loaded>
  );
}

export function SnapshotLayout({ children }: { children: ReactNode }): ReactNode {
  const screen = useScreen();
  const query = useApi(
    getSnapshot,
    { params: { id: useSnapshotId() } },
    {
      refetchInterval: ({ state }) => (state.data?.status === "processing" && !state.error ? 250 : false),
    },
  );
  const { error } = query;
  if (error instanceof ApiError && (error.status === 404 || error.status === 410)) {
    const deleted = error.status === 410;
    return (
      <EmptyState
        icon={deleted ? Trash2 : SearchX}
        title={deleted ? "This snapshot was deleted" : "No such snapshot"}
      >
        <PageTitle parts={[deleted ? "Deleted snapshot" : "No such snapshot"]} />
        {deleted
          ? "Its findings are gone. Data that another snapshot also holds stay on this server until that one is deleted too. A pull expires unless it is pinned."
          : error.message}
      </EmptyState>
    );
  }
  return (
    <Loaded query={query}>
      {(snapshot) => {
        if (snapshot.status === "processing") return <LoadingState label="Analysing" />;
        if (snapshot.status === "failed") return <Notice tone="critical">{snapshot.error}</Notice>;
        return (
          <ReadySnapshot snapshot={snapshot} screen={screen} outdated={!snapshot.analysedWithCurrent}>
            {children}
          </ReadySnapshot>
        );
      }}
    </Loaded>
  );
}

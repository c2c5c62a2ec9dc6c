"use client";

import { SearchX } from "lucide-react";
import Link from "next/link";
import { useParams } from "next/navigation";
import type { ReactNode } from "react";
import { useLiveFleet } from "@/components/context/use-live-fleet";
import { AcknowledgedNote, FindingBadge } from "@/components/findings/acknowledged";
import { FindingLink } from "@/components/findings/finding-link";
import { UncheckedBadge } from "@/components/findings/marks";
import { LatestFindingDrawer } from "@/components/findings/latest-finding-drawer";
import { buttonClass } from "@/components/ui/button";
import { CsvButton } from "@/components/ui/csv-button";
import { Notice } from "@/components/ui/notice";
import { PageHeader, PageTitle, Section } from "@/components/ui/page-header";
import { Pager, usePage } from "@/components/ui/pager";
import { EmptyState, Loaded } from "@/components/ui/states";
import { Time } from "@/components/ui/text";
import { ApiError } from "@/lib/api/endpoint";
import { getStanding, type Standing } from "@/lib/api/endpoints/decisions";
import { getTimeline } from "@/lib/api/endpoints/history";
import { useApi } from "@/lib/api/hooks";
import { SCREEN_LABELS, SCREENS } from "@/lib/cluster/check";
import { counted } from "@/lib/cluster/wording";
import type { FleetCluster } from "@/lib/report/fleet";
import { operatorLabel } from "@/lib/report/tag-label";
import { DepartureNotice, RetireButton } from "./cluster-standing";
import { SameAsButton, SameClusters } from "./same-clusters";
import { Timeline, timelineCsv } from "./timeline";

const PAGE_SIZE = 50;

function Facts({ cluster }: { cluster: FleetCluster }): ReactNode {
  const facts = {
    "Control plane": cluster.controlPlaneVersion,
    "Oldest pool": cluster.oldestPool,
    Operator: operatorLabel(cluster),
    Availability: cluster.availabilityPolicy,
    Nodes: cluster.nodes,
    "Cluster id": cluster.clusterId,
    "Infra id": cluster.infraId,
  };
  const known = Object.entries(facts).filter(([, value]) => value);
  return (
    <dl className="panel flex flex-wrap gap-x-8 gap-y-1 px-3 py-2 empty:hidden">
      {known.map(([name, value]) => (
        <div key={name}>
          <dt className="text-xs text-muted">{name}</dt>
          <dd className="font-mono wrap-anywhere">{value}</dd>
        </div>
      ))}
    </dl>
  );
}

function Origin({ cluster }: { cluster: FleetCluster }): ReactNode {
  return (
    <p className="wrap-anywhere">
      {[cluster.role, cluster.namespace].filter(Boolean).join(" · ")} ·{" "}
      {cluster.live ? "pulled from" : "uploaded as"} {cluster.source} · captured{" "}
      <Time value={cluster.capturedAt} />
    </p>
  );
}

/** The pull that last had a cluster which left may have expired, so its timeline has the links. */
function FormerState({ standing }: { standing: Standing }): ReactNode {
  const { cluster } = standing;
  const open = cluster.departure?.reason !== "left" && (
    <Link
      className={buttonClass()}
      href={`/s/${cluster.snapshotId}?${new URLSearchParams({ cluster: cluster.key })}`}
    >
      Open its last snapshot
    </Link>
  );
  return (
    <>
      <PageHeader title={cluster.name} actions={open}>
        <Origin cluster={cluster} />
      </PageHeader>
      <DepartureNotice standing={standing} />
      <Facts cluster={cluster} />
    </>
  );
}

function LatestState({ cluster, standing }: { cluster: FleetCluster; standing?: Standing }): ReactNode {
  const inSnapshot = (path: string): string =>
    `/s/${cluster.snapshotId}${path}?${new URLSearchParams({ cluster: cluster.key })}`;
  const screens = SCREENS.map((screen) => (
    <Link key={screen} className={buttonClass()} href={inSnapshot(`/${screen}`)}>
      {SCREEN_LABELS[screen]}
    </Link>
  ));
  const open = (
    <Link key="open" className={buttonClass("primary")} href={inSnapshot("")}>
      Open its latest snapshot
    </Link>
  );
  return (
    <>
      <PageHeader
        title={cluster.name}
        actions={[
          open,
          ...screens,
          <SameAsButton key="same" cluster={cluster} />,
          <RetireButton key="retire" cluster={cluster} />,
        ]}
      >
        <Origin cluster={cluster} />
      </PageHeader>
      {standing && !standing.cluster.departure && <DepartureNotice standing={standing} />}
      {cluster.stale && (
        <Notice tone="warning">
          No recent pull of {cluster.source} could read this cluster, so this may be out of date.
        </Notice>
      )}
      <Facts cluster={cluster} />
      <Section title="Open findings">
        <ul className="panel divide-y overflow-hidden">
          {cluster.findings.map((finding) => (
            <li key={finding.id}>
              <FindingLink
                finding={finding}
                className="flex items-start gap-x-3 px-3 py-2 hover:bg-sunken/60 max-sm:flex-wrap"
              >
                <FindingBadge finding={finding} />
                <span className="min-w-0 grow font-medium wrap-anywhere">{finding.summary}</span>
                {finding.unchecked && <UncheckedBadge />}
                {finding.since && (
                  <span className="whitespace-nowrap text-muted">
                    since <Time value={finding.since} />
                  </span>
                )}
              </FindingLink>
              {finding.acknowledged && (
                <div className="px-3 pb-2">
                  <AcknowledgedNote {...finding.acknowledged} />
                </div>
              )}
            </li>
          ))}
          {cluster.unchecked > 0 && (
            <li className="px-3 py-2 text-muted">
              {counted(cluster.unchecked, "check")} could not tell.{" "}
              <Link className="link" href={inSnapshot("")}>
                See what to collect
              </Link>
            </li>
          )}
          {cluster.findings.length + cluster.unchecked === 0 && (
            <li className="px-3 py-2 text-muted">
              {cluster.urgency === "clear" ? "None." : "Nothing could be checked."}
            </li>
          )}
        </ul>
      </Section>
    </>
  );
}

export function ClusterPage(): ReactNode {
  useLiveFleet();
  const key = decodeURIComponent(useParams<{ key: string }>().key);
  const history = useApi(getTimeline, { params: { key } });
  const asked = useApi(getStanding, { params: { key } });
  const standing = asked.isError ? undefined : asked.data;
  const { offset } = usePage(PAGE_SIZE);
  if (history.error instanceof ApiError && history.error.status === 404) {
    return (
      <EmptyState icon={SearchX} title="No such cluster">
        <PageTitle parts={["No such cluster"]} />
        {history.error.message} The demo’s clusters have no history.
      </EmptyState>
    );
  }
  return (
    <Loaded query={history}>
      {({ cluster, entries }) => (
        <div className="space-y-4">
          <PageTitle parts={[(cluster ?? standing?.cluster)?.name ?? key, "History"]} />
          {cluster && <LatestState cluster={cluster} standing={standing} />}
          {!cluster && standing && <FormerState standing={standing} />}
          {!cluster && asked.isError && <PageHeader title={key}>This cluster has left the fleet.</PageHeader>}
          {standing && <SameClusters standing={standing} />}
          <Section title="Timeline" aside={<CsvButton name="timeline" rows={() => timelineCsv(entries)} />}>
            {entries.length > 0 ? (
              <Timeline entries={entries.slice(offset, offset + PAGE_SIZE)} cluster={key} />
            ) : (
              <p className="panel px-3 py-2 text-muted">Every pull that had it has expired.</p>
            )}
          </Section>
          <Pager total={entries.length} limit={PAGE_SIZE} />
          <LatestFindingDrawer />
        </div>
      )}
    </Loaded>
  );
}

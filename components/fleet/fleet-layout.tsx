"use client";

import { Link2 } from "lucide-react";
import { usePathname, useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { useScreen } from "@/components/context/address";
import { ForEditors, usePermalink } from "@/components/context/session";
import { useLiveFleet } from "@/components/context/use-live-fleet";
import { AcknowledgedBadge } from "@/components/findings/acknowledged";
import { caveatOf, useFreshness } from "@/components/screen/freshness";
import { DemoButton } from "@/components/snapshot-list/demo-button";
import { CopyButton } from "@/components/ui/copy-button";
import { Notice } from "@/components/ui/notice";
import { PageHeader, PageTitle } from "@/components/ui/page-header";
import { Loaded } from "@/components/ui/states";
import { Tabs } from "@/components/ui/tabs";
import { Time } from "@/components/ui/text";
import { UploadButton } from "@/components/upload/upload-button";
import { SCREEN_LABELS, SCREENS, SEVERITIES } from "@/lib/cluster/check";
import { counted } from "@/lib/cluster/wording";
import type { FleetOverview } from "@/lib/report/fleet";
import { ShareButton } from "./share-button";
import { Welcome } from "./welcome";

function headline({ total, urgencies, acknowledged, oldWithFindings }: FleetOverview): string {
  if (total === 0) return "No cluster is in the fleet";
  const affected = SEVERITIES.reduce((sum, severity) => sum + urgencies[severity], 0);
  const share = (clusters: number): string =>
    `${clusters.toLocaleString("en")} of ${counted(total, "cluster")}`;
  const open = affected - acknowledged.clusters;
  const more =
    acknowledged.clusters > 0
      ? `, and acknowledged ones in ${acknowledged.clusters.toLocaleString("en")} more`
      : "";
  const old = oldWithFindings > 0 ? ` (${counted(oldWithFindings, "old upload")})` : "";
  if (open > 0) return `Findings in ${share(open)}${old}${more}`;
  if (affected > 0) return `Only acknowledged findings, in ${share(affected)}`;
  return `No findings in ${urgencies.unchecked > 0 ? "what could be checked of " : ""}${counted(total, "cluster")}`;
}

function FleetActions({ seen }: { seen: string | undefined }): ReactNode {
  const permalink = usePermalink();
  return (
    <>
      <ForEditors>
        <ShareButton seen={seen} />
      </ForEditors>
      <CopyButton icon={Link2} text={permalink}>
        Copy link to latest
      </CopyButton>
      <ForEditors>
        <UploadButton />
      </ForEditors>
      <DemoButton />
    </>
  );
}

function FleetTabs({ acknowledged }: { acknowledged: number }): ReactNode {
  const badge = acknowledged > 0 && (
    <AcknowledgedBadge>{acknowledged.toLocaleString("en")}</AcknowledgedBadge>
  );
  const carried = new URLSearchParams([...useSearchParams()].filter(([name]) => name === "q"));
  const query = carried.size > 0 ? `?${carried}` : "";
  const screens = SCREENS.map((screen) => ({ href: `/${screen}${query}`, label: SCREEN_LABELS[screen] }));
  return (
    <Tabs
      label="Fleet"
      tabs={[
        { href: `/${query}`, label: "Clusters" },
        ...screens,
        { href: "/acknowledged", label: "Acknowledged", badge },
      ]}
    />
  );
}

function OutdatedNotice({ clusters }: { clusters: number }): ReactNode {
  return (
    <div className="mb-3">
      <Notice tone="info">
        Checking {counted(clusters, "cluster")} again, with today’s rules and release facts. Until then the
        table shows the earlier results.
      </Notice>
    </div>
  );
}

export function FleetLayout({ children }: { children: ReactNode }): ReactNode {
  const { overview, seen } = useLiveFleet();
  const screen = useScreen();
  const caveat = caveatOf(useFreshness("latest"));
  const table = usePathname() === "/acknowledged" ? "Acknowledged" : "Clusters";
  return (
    <Loaded query={overview}>
      {(fleet) =>
        fleet.total === 0 && !fleet.former ? (
          <Welcome />
        ) : (
          <>
            <PageTitle parts={[screen ? SCREEN_LABELS[screen] : table, "Latest fleet"]} />
            <PageHeader title={headline(fleet) + caveat} actions={<FleetActions seen={seen} />}>
              The latest state of every cluster. The newest was captured <Time value={fleet.capturedAt} />.
            </PageHeader>
            {fleet.outdated && <OutdatedNotice clusters={fleet.outdated} />}
            <FleetTabs acknowledged={fleet.acknowledged.findings} />
            {children}
          </>
        )
      }
    </Loaded>
  );
}

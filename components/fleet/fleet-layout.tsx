"use client";

import { Link2, Upload } from "lucide-react";
import { useSearchParams, useSelectedLayoutSegment } from "next/navigation";
import { type ReactNode, useState } from "react";
import { DemoButton } from "@/components/home/demo-button";
import { Welcome } from "@/components/home/welcome";
import { SCREEN_LABELS } from "@/components/screen/screens";
import { Button } from "@/components/ui/button";
import { CopyButton } from "@/components/ui/copy-button";
import { Dialog } from "@/components/ui/dialog";
import { PageHeader, PageTitle } from "@/components/ui/page-header";
import { Loaded } from "@/components/ui/states";
import { Tabs } from "@/components/ui/tabs";
import { Time } from "@/components/ui/text";
import { Uploader } from "@/components/upload/uploader";
import { getOverview } from "@/lib/api/endpoints/fleet";
import { useApi } from "@/lib/api/hooks";
import { type Screen, SCREENS, SEVERITIES } from "@/lib/fleet/check";
import { counted } from "@/lib/fleet/wording";
import type { FleetOverview } from "@/lib/report/fleet";
import { ShareButton } from "./share-button";

function headline({ total, urgencies }: FleetOverview): string {
  const affected = SEVERITIES.reduce((sum, severity) => sum + urgencies[severity], 0);
  if (affected > 0) return `Findings in ${affected.toLocaleString("en")} of ${counted(total, "cluster")}`;
  return `No findings in ${urgencies.unchecked > 0 ? "what could be checked of " : ""}${counted(total, "cluster")}`;
}

function FleetActions(): ReactNode {
  const [uploading, setUploading] = useState(false);
  return (
    <>
      <ShareButton />
      <CopyButton icon={Link2} title="What this link shows changes with the fleet" text={() => window.location.href}>
        Copy link to latest
      </CopyButton>
      <Button icon={Upload} onClick={() => setUploading(true)}>
        Upload
      </Button>
      <DemoButton />
      {uploading && (
        <Dialog title="Upload" onClose={() => setUploading(false)}>
          <Uploader />
        </Dialog>
      )}
    </>
  );
}

function FleetTabs(): ReactNode {
  const carried = new URLSearchParams([...useSearchParams()].filter(([name]) => name === "q"));
  const query = carried.size > 0 ? `?${carried}` : "";
  const screens = SCREENS.map((screen) => ({ href: `/${screen}${query}`, label: SCREEN_LABELS[screen] }));
  return <Tabs label="Fleet" tabs={[{ href: `/${query}`, label: "Clusters" }, ...screens]} />;
}

export function FleetLayout({ children }: { children: ReactNode }): ReactNode {
  const overview = useApi(getOverview, { query: { snapshot: "latest" } });
  const screen = SCREEN_LABELS[useSelectedLayoutSegment() as Screen] ?? "Clusters";
  return (
    <Loaded query={overview}>
      {(fleet) =>
        fleet.total === 0 ? (
          <Welcome />
        ) : (
          <>
            <PageTitle parts={[screen, "Latest fleet"]} />
            <PageHeader title={headline(fleet)} actions={<FleetActions />}>
              The latest state of every cluster. The newest was captured <Time value={fleet.capturedAt} />.
            </PageHeader>
            <FleetTabs />
            {children}
          </>
        )
      }
    </Loaded>
  );
}

"use client";

import { useQueryClient } from "@tanstack/react-query";
import { Upload } from "lucide-react";
import { useSearchParams } from "next/navigation";
import { type ReactNode, useEffect } from "react";
import { useScreen } from "@/components/context/address";
import { CopyLinkButton } from "@/components/context/copy-link-button";
import { ForEditors } from "@/components/context/session";
import { DemoButton } from "@/components/snapshot-list/demo-button";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import { PageHeader, PageTitle } from "@/components/ui/page-header";
import { Loaded } from "@/components/ui/states";
import { Tabs } from "@/components/ui/tabs";
import { Time } from "@/components/ui/text";
import { Uploader } from "@/components/upload/uploader";
import { useOpensOnDrag } from "@/components/upload/use-page-drop";
import { getOverview } from "@/lib/api/endpoints/fleet";
import { useApi } from "@/lib/api/hooks";
import { SCREEN_LABELS, SCREENS, SEVERITIES } from "@/lib/cluster/check";
import { counted } from "@/lib/cluster/wording";
import type { FleetOverview } from "@/lib/report/fleet";
import { ShareButton } from "./share-button";
import { Welcome } from "./welcome";

function headline({ total, urgencies }: FleetOverview): string {
  const affected = SEVERITIES.reduce((sum, severity) => sum + urgencies[severity], 0);
  if (affected > 0) return `Findings in ${affected.toLocaleString("en")} of ${counted(total, "cluster")}`;
  return `No findings in ${urgencies.unchecked > 0 ? "what could be checked of " : ""}${counted(total, "cluster")}`;
}

function UploadButton(): ReactNode {
  const [isOpen, setOpen] = useOpensOnDrag();
  return (
    <>
      <Button icon={Upload} title="Or drop files anywhere on this page" onClick={() => setOpen(true)}>
        Upload or paste
      </Button>
      {isOpen && (
        <Dialog title="Upload or paste" onClose={() => setOpen(false)}>
          <Uploader />
        </Dialog>
      )}
    </>
  );
}

function FleetActions(): ReactNode {
  return (
    <>
      <ForEditors>
        <ShareButton />
      </ForEditors>
      <CopyLinkButton>Copy link to latest</CopyLinkButton>
      <ForEditors>
        <UploadButton />
      </ForEditors>
      <DemoButton />
    </>
  );
}

function FleetTabs(): ReactNode {
  const carried = new URLSearchParams([...useSearchParams()].filter(([name]) => name === "q"));
  const query = carried.size > 0 ? `?${carried}` : "";
  const screens = SCREENS.map((screen) => ({ href: `/${screen}${query}`, label: SCREEN_LABELS[screen] }));
  return <Tabs label="Fleet" tabs={[{ href: `/${query}`, label: "Clusters" }, ...screens]} />;
}

/** Goes when the server has caught up, and then reloads what is on screen. */
function OutdatedNotice({ clusters }: { clusters: number }): ReactNode {
  const queries = useQueryClient();
  useEffect(() => () => void queries.invalidateQueries(), [queries]);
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
  const overview = useApi(
    getOverview,
    { query: { snapshot: "latest" } },
    { refetchInterval: ({ state }) => (state.data?.outdated ? 2000 : false) },
  );
  const screen = useScreen();
  return (
    <Loaded query={overview}>
      {(fleet) =>
        fleet.total === 0 ? (
          <Welcome />
        ) : (
          <>
            <PageTitle parts={[screen ? SCREEN_LABELS[screen] : "Clusters", "Latest fleet"]} />
            <PageHeader title={headline(fleet)} actions={<FleetActions />}>
              The latest state of every cluster. The newest was captured <Time value={fleet.capturedAt} />.
            </PageHeader>
            {fleet.outdated && <OutdatedNotice clusters={fleet.outdated} />}
            <FleetTabs />
            {children}
          </>
        )
      }
    </Loaded>
  );
}

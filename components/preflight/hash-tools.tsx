import type { ReactNode } from "react";
import { PageHeader, PageTitle } from "@/components/ui/page-header";
import { Tabs } from "@/components/ui/tabs";

const TABS = [
  { href: "/preflight", label: "Preflight" },
  { href: "/workbench", label: "Workbench" },
  { href: "/builds", label: "Builds" },
];

/** The heading of the three pages about operator builds. */
export function HashToolsHeader({
  title,
  actions,
  children,
}: {
  title: string;
  actions?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <div>
      <PageTitle parts={[title]} />
      <PageHeader title={title} actions={actions}>
        {children}
      </PageHeader>
      <Tabs label="Hash tools" tabs={TABS} />
    </div>
  );
}

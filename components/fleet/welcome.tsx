"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { ForEditors } from "@/components/context/session";
import { FreshnessNotice } from "@/components/screen/freshness";
import { DemoButton } from "@/components/snapshot-list/demo-button";
import { SnapshotTable } from "@/components/snapshot-list/snapshot-table";
import { PageTitle, Section } from "@/components/ui/page-header";
import { Loaded } from "@/components/ui/states";
import { Uploader } from "@/components/upload/uploader";
import { listSnapshots } from "@/lib/api/endpoints/snapshots";
import { useApi } from "@/lib/api/hooks";

/** The home page, until the fleet has a cluster. */
export function Welcome(): ReactNode {
  const recent = useApi(listSnapshots, { query: { limit: 8 } });
  return (
    <div className="mx-auto max-w-5xl space-y-5 pt-8">
      <PageTitle parts={["Home"]} />
      <div className="flex flex-wrap items-end justify-between gap-3">
        <div>
          <h1 className="text-2xl font-semibold tracking-tight">See what your clusters really run</h1>
          <p className="mt-1 text-base text-muted">
            Version drift, config-hash mismatches, NUMA pools and blocked rollouts, each with its proof.
          </p>
        </div>
        <DemoButton />
      </div>
      <FreshnessNotice snapshot="latest" />
      <ForEditors to="upload">
        <Uploader />
      </ForEditors>
      <p className="text-muted">
        To watch live clusters instead,{" "}
        <Link className="link" href="/sources">
          add them as sources
        </Link>
        . This page then shows the whole fleet.
      </p>
      <Section title="Recent snapshots">
        <Loaded query={recent}>{({ items }) => <SnapshotTable snapshots={items} />}</Loaded>
      </Section>
    </div>
  );
}

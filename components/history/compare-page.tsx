"use client";

import { GitCompareArrows } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { ChangedPools } from "@/components/configs/changed-pools";
import { CopyLinkButton } from "@/components/context/copy-link-button";
import { titleOf } from "@/components/context/snapshot-context";
import { Notice } from "@/components/ui/notice";
import { PageHeader, PageTitle } from "@/components/ui/page-header";
import { QueryLink } from "@/components/ui/query-link";
import { EmptyState, Loaded } from "@/components/ui/states";
import { compareSnapshots } from "@/lib/api/endpoints/history";
import { useApi } from "@/lib/api/hooks";
import { type Comparison, OUTCOMES } from "@/lib/report/compare";
import { ClusterPicker } from "./cluster-picker";
import { ChangeTable, ComparedFindings } from "./comparison-tables";
import { OUTCOME_LABELS, OutcomeBadge } from "./outcome-badge";
import { SnapshotPicker, useChosenSnapshot } from "./snapshot-picker";

const TOPICS = { versions: "Versions", hashes: "Hashes", membership: "Pool membership" };

function Differences({
  comparison,
  from,
  to,
  cluster,
}: {
  comparison: Comparison;
  from: string;
  to: string;
  cluster: string | undefined;
}): ReactNode {
  const { findings, changes, inCommon } = comparison;
  const count = (outcome: string): number => findings.filter((finding) => finding.outcome === outcome).length;
  const on = (topic: string): Comparison["changes"] => changes.filter((change) => change.topic === topic);
  return (
    <>
      {inCommon === 0 && (
        <Notice tone="warning">
          No cluster is in both snapshots. Clusters are matched by their id, never by name, and a pasted table
          has no id.
        </Notice>
      )}
      <p className="flex flex-wrap gap-2">
        {OUTCOMES.filter((outcome) => outcome !== "withdrawn" || count(outcome) > 0).map((outcome) => (
          <OutcomeBadge key={outcome} outcome={outcome}>
            {count(outcome)} {OUTCOME_LABELS[outcome]}
          </OutcomeBadge>
        ))}
      </p>
      <ComparedFindings findings={findings} from={from} to={to} />
      {inCommon > 0 &&
        Object.entries(TOPICS).map(([topic, title]) => (
          <ChangeTable key={topic} title={title} changes={on(topic)} />
        ))}
      {inCommon > 0 && <ChangedPools from={from} to={to} cluster={cluster} />}
      {on("clusters").length > 0 && <ChangeTable title="Clusters in only one" changes={on("clusters")} />}
    </>
  );
}

export function ComparePage(): ReactNode {
  const search = useSearchParams();
  const [from, to, cluster] = [
    search.get("from") ?? "",
    search.get("to") ?? "",
    search.get("cluster") ?? undefined,
  ];
  const isChosen = from !== "" && to !== "";
  const comparison = useApi(compareSnapshots, { query: { from, to, cluster } }, { enabled: isChosen });
  const [earlier, later] = [useChosenSnapshot("from"), useChosenSnapshot("to")];
  const isBackwards = later?.capturedAt && earlier?.capturedAt && earlier.capturedAt > later.capturedAt;
  return (
    <div className="space-y-4">
      <PageTitle parts={["Compare", ...(later ? [titleOf(later)] : [])]} />
      <PageHeader title="Compare two snapshots" actions={<CopyLinkButton look="primary" />}>
        A finding is fixed only if its check ran again, with all that it needs.
      </PageHeader>
      <ClusterPicker cluster={cluster} to={to} />
      <div className="flex flex-wrap gap-x-6 gap-y-2">
        <SnapshotPicker name="from" label="Before" cluster={cluster} />
        <SnapshotPicker name="to" label="After" cluster={cluster} />
      </div>
      {isBackwards && (
        <Notice tone="warning">
          “Before” was captured later than “After”, so what is shown as fixed is really new.{" "}
          <QueryLink className="link" set={{ from: to, to: from }}>
            Swap them
          </QueryLink>
        </Notice>
      )}
      {isChosen ? (
        <Loaded query={comparison}>
          {(data) => <Differences comparison={data} from={from} to={to} cluster={cluster} />}
        </Loaded>
      ) : (
        <EmptyState icon={GitCompareArrows} title="Choose two snapshots">
          Uploads, pulls and frozen fleets can all be compared with each other.
        </EmptyState>
      )}
    </div>
  );
}

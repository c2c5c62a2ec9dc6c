"use client";

import { Download, FlaskConical } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { CopyLinkButton } from "@/components/context/copy-link-button";
import { ForEditors } from "@/components/context/session";
import { HashToolsHeader } from "@/components/hash-tools/hash-tools";
import { useBuilds } from "@/components/hash-tools/use-builds";
import { WithFreshness } from "@/components/screen/freshness";
import {
  EmptyFleet,
  FLEET,
  FreezeButton,
  useSnapshotChoice,
} from "@/components/snapshot-list/snapshot-choice";
import { Button } from "@/components/ui/button";
import { CsvButton, saveFile } from "@/components/ui/csv-button";
import { Notice } from "@/components/ui/notice";
import { QueryLink, useQueryHref } from "@/components/ui/query-link";
import { EmptyState, Loaded, LoadingState } from "@/components/ui/states";
import { ApiError } from "@/lib/api/endpoint";
import { getConfigPreflight, getPreflight } from "@/lib/api/endpoints/preflight";
import { useApi } from "@/lib/api/hooks";
import { type ConfigPreflight, configPreflightRows } from "@/lib/planning/config-preflight";
import { readTarget } from "@/lib/planning/plan/target";
import type { Preflight } from "@/lib/planning/preflight";
import { preflightRows } from "@/lib/planning/preflight-summary";
import { whyRefused } from "@/lib/planning/preflight-target";
import { ConfigResult } from "./config-result";
import { DeleteProposal } from "./delete-proposal";
import { BOXES, PreflightForm } from "./preflight-form";
import { PreflightResult } from "./preflight-result";

function Actions({
  result,
  snapshot,
  proposal,
}: {
  result: Preflight | ConfigPreflight;
  snapshot: string;
  proposal: string | undefined;
}): ReactNode {
  const isForBuilds = "analysedWith" in result;
  const builds = isForBuilds ? result.analysedWith.builds : null;
  const permalink = useQueryHref({ snapshot, builds });
  const json = (): Blob => new Blob([JSON.stringify(result, null, 2)], { type: "application/json" });
  return (
    <>
      {snapshot === FLEET ? (
        <ForEditors>
          <FreezeButton also={{ builds }} />
        </ForEditors>
      ) : (
        <CopyLinkButton look="primary" path={permalink} snapshot={snapshot} />
      )}
      <CsvButton
        name="preflight"
        rows={() => (isForBuilds ? preflightRows(result) : configPreflightRows(result))}
      />
      <Button
        look="quiet"
        icon={Download}
        aria-label="Download preflight as JSON"
        onClick={() => saveFile("skewscope-preflight.json", json())}
      >
        JSON
      </Button>
      {proposal && (
        <ForEditors>
          <DeleteProposal id={proposal} />
        </ForEditors>
      )}
    </>
  );
}

/** A release may have been given as its operator's commit, which is no target for a plan. */
function planHref(snapshot: string, release = ""): string {
  const target = readTarget(release);
  return `/plan?${new URLSearchParams({ snapshot, ...("to" in target && target) })}`;
}

/** A link is pinned to the builds that were known when it was made. */
function BuildsNotice({ used }: { used: string }): ReactNode {
  const pinned = useSearchParams().get("builds");
  const { table, isLoaded } = useBuilds();
  if (pinned && pinned !== used) {
    return (
      <Notice tone="info">
        This link was made with builds {pinned}, which this server no longer has. It was predicted again with{" "}
        {used}.
      </Notice>
    );
  }
  if (!isLoaded || table.version === used) return null;
  return (
    <Notice tone="info">
      Builds were added after this prediction was made.{" "}
      <QueryLink set={{ builds: table.version, cause: null, page: null }} className="link">
        Predict again with them
      </QueryLink>
    </Notice>
  );
}

export function PreflightPage(): ReactNode {
  const search = useSearchParams();
  const given = (name: string): string | undefined => search.get(name)?.trim() || undefined;
  const { id, recent } = useSnapshotChoice();
  const { table, isLoaded } = useBuilds();
  const [machineConfig, hostedCluster] = [given("machineConfig"), given("hostedCluster")];
  const target = { operator: given("operator"), release: given("release") };
  const hasTarget = Boolean(target.operator ?? target.release);
  const kind = machineConfig
    ? "MachineConfig"
    : hostedCluster
      ? "HostedCluster"
      : hasTarget
        ? "build"
        : undefined;
  const boxes = { operator: `the box “${BOXES.operator}”`, release: `the box “${BOXES.release}”` };
  const refusal = isLoaded && !machineConfig ? whyRefused(target, table, boxes) : undefined;

  const params = { id: id ?? "" };
  const ofBuilds = useApi(
    getPreflight,
    { params, query: { ...target, hostedCluster, builds: given("builds") } },
    { enabled: Boolean(id && kind && !machineConfig && !refusal) },
  );
  const ofConfigs = useApi(
    getConfigPreflight,
    { params, query: { proposal: machineConfig ?? "" } },
    { enabled: Boolean(id && machineConfig) },
  );
  const { data, error } = machineConfig ? ofConfigs : ofBuilds;

  function answer(snapshot: string): ReactNode {
    if (refusal) return <Notice tone="critical">{refusal}</Notice>;
    if (error instanceof ApiError && error.code === "empty_fleet") {
      return <EmptyFleet error={error} recent={recent} />;
    }
    if (machineConfig)
      return <Loaded query={ofConfigs}>{(result) => <ConfigResult result={result} />}</Loaded>;
    if (!kind) {
      return (
        <EmptyState title="Name the change that you plan" icon={FlaskConical}>
          Give a HyperShift Operator tag such as v0.1.81, a release such as 4.18.3, an edited HostedCluster or
          a MachineConfig. Nothing is applied to any cluster.
        </EmptyState>
      );
    }
    return (
      <Loaded query={ofBuilds}>
        {(result) => (
          <>
            <BuildsNotice used={result.analysedWith.builds} />
            <PreflightResult
              result={result}
              planHref={planHref(snapshot, target.release)}
              screenBase={snapshot === FLEET ? "" : `/s/${encodeURIComponent(snapshot)}`}
            />
          </>
        )}
      </Loaded>
    );
  }

  return (
    <div className="space-y-3">
      <HashToolsHeader
        title="Preflight"
        about={[target.operator, target.release, ...(ofConfigs.data?.target.names.slice(0, 1) ?? [])].flatMap(
          (each) => each ?? [],
        )}
        actions={
          data && id && <Actions result={data} snapshot={id} proposal={machineConfig ?? hostedCluster} />
        }
      >
        What will this change do? Which nodes would be replaced, rebooted or drained, and which clusters would
        break?
      </HashToolsHeader>
      {id ? (
        <>
          <PreflightForm linkedKind={kind} chosen={id} recent={recent} />
          <WithFreshness snapshot={id}>{answer(id)}</WithFreshness>
        </>
      ) : (
        <LoadingState />
      )}
    </div>
  );
}

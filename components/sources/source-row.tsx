"use client";

import { History, RefreshCw } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { ForEditors } from "@/components/context/session";
import { Badge, CountBadges } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { RemoveButton } from "@/components/ui/remove-button";
import { Time, WithCode } from "@/components/ui/text";
import { pullNow, removeSource, type SourceInfo } from "@/lib/api/endpoints/sources";
import { useApiAction } from "@/lib/api/hooks";
import { counted } from "@/lib/cluster/wording";
import { PullProgress } from "./pull-progress";
import { stateOf } from "./source-state";

export const COLUMNS = ["Source", "State", "Findings", "Hosted", "Last good pull", "Next pull"];

function Findings({ source: { snapshot, host, name } }: { source: SourceInfo }): ReactNode {
  if (host) return <span className="text-muted">a guest of {host}</span>;
  if (!snapshot?.summary) return <span className="text-muted">no snapshot</span>;
  return (
    <Link data-row href={`/s/${snapshot.id}`} prefetch={false} className="flex items-center gap-2">
      <CountBadges counts={snapshot.summary.counts} />
      <span className="link">
        Open<span className="sr-only"> the latest snapshot of {name}</span>
      </span>
    </Link>
  );
}

export function SourceRow({ source }: { source: SourceInfo }): ReactNode {
  const { name, server, configured, lastSuccess, error } = source;
  const { tone, label, detail } = stateOf(source);
  const pull = useApiAction(pullNow);
  const refusal = pull.error;
  const isBusy = source.progress !== null || source.queued || pull.isPending;
  return (
    <>
      <tr className={detail || refusal ? "*:border-b-0!" : ""}>
        <th
          scope="row"
          className="w-full max-w-0 min-w-48 truncate font-medium"
          title={`${name} (${server})`}
        >
          {name} <span className="ml-1 text-xs font-normal text-muted">{server.replace("https://", "")}</span>
        </th>
        <td>
          <Badge tone={tone}>{label}</Badge>
        </td>
        <td>
          <Findings source={source} />
        </td>
        <td className="text-right tabular-nums" title="Hosted clusters">
          {lastSuccess?.hostedClusters || ""}
        </td>
        <td>
          {lastSuccess ? (
            <span
              className="flex items-center gap-2"
              title={`${counted(lastSuccess.objects, "object")} in ${lastSuccess.seconds.toFixed(1)} s`}
            >
              <Time value={lastSuccess.capturedAt} />
              {source.stale && (
                <Badge tone="warning" icon={History}>
                  stale
                </Badge>
              )}
            </span>
          ) : (
            <span className="text-muted">Never</span>
          )}
        </td>
        <td className="max-w-60 min-w-60">
          <PullProgress source={source} />
        </td>
        <td className="py-0! text-right">
          <ForEditors>
            {configured ? (
              <Button
                look="quiet"
                icon={RefreshCw}
                aria-label={`Pull now: ${name}`}
                aria-disabled={isBusy}
                className="h-7! aria-disabled:opacity-50"
                onClick={() => isBusy || pull.mutate({ body: { name } })}
              >
                Pull now
              </Button>
            ) : (
              <RemoveButton
                endpoint={removeSource}
                input={{ query: { name } }}
                label={`Remove ${name}`}
                question={`Remove ${name}?`}
              >
                It leaves this list, and the clusters that the fleet takes from it are retired. Their
                snapshots stay, and you can put them back.
              </RemoveButton>
            )}
          </ForEditors>
        </td>
      </tr>
      {(detail || refusal) && (
        <tr>
          <td colSpan={COLUMNS.length + 1} className="pt-0! pl-6! wrap-anywhere whitespace-normal text-muted">
            {configured && error && (
              <>
                <Time value={error.at} />:{" "}
              </>
            )}
            <WithCode>{detail ?? ""}</WithCode>{" "}
            {refusal && (
              <span role="alert" className="text-critical">
                {refusal.message}
              </span>
            )}
          </td>
        </tr>
      )}
    </>
  );
}

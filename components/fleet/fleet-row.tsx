"use client";

import { Archive, BellOff, History, CloudOff, FileUp, CircleHelp } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { useSnapshotId } from "@/components/context/address";
import { clusterHref } from "@/components/context/links";
import { FindingBadge } from "@/components/findings/acknowledged";
import { FindingLink } from "@/components/findings/finding-link";
import { WHY_UNCHECKED } from "@/components/findings/marks";
import { Badge } from "@/components/ui/badge";
import { counted, duration, utc } from "@/lib/cluster/wording";
import { SUPPORT_SOURCE, supportDates } from "@/lib/release/support";
import { describeAcknowledged } from "@/lib/report/acknowledgements";
import type { FleetCluster, OpenFinding } from "@/lib/report/fleet";
import { tagLabel } from "@/lib/report/tag-label";
import { foremostFirst, policyLabel, supportLabel } from "./fleet-labels";

export const ROW_HEIGHT = 27;

const NONE = <span className="font-sans text-muted">–</span>;

function partOfNodes({ nodes, uncollectedNodes }: FleetCluster): string | undefined {
  return uncollectedNodes ? `${nodes - uncollectedNodes} of ${counted(nodes, "node")} collected` : undefined;
}

const withMark = (text: string, { acknowledged }: OpenFinding): string =>
  acknowledged ? `${text}\n${describeAcknowledged(acknowledged)}` : text;

function Findings({ cluster, href }: { cluster: FleetCluster; href: string }): ReactNode {
  if (cluster.departure)
    return (
      <span className="text-muted tabular-nums">
        <Badge tone="unknown" icon={Archive}>
          {cluster.departure.reason}
        </Badge>{" "}
        {withoutZone(cluster.departure.at)}
      </span>
    );
  const [worst, ...others] = foremostFirst(cluster.findings);
  const acknowledged = others.filter((each) => each.acknowledged);
  if (!worst) {
    if (cluster.urgency === "clear")
      return cluster.stale || cluster.old ? (
        <Badge tone="unknown">none, when last seen</Badge>
      ) : (
        <Badge tone="ok">none</Badge>
      );
    return (
      <Badge tone="unknown">
        {cluster.unchecked > 0
          ? `none, ${partOfNodes(cluster) ?? `${cluster.unchecked} unchecked`}`
          : "nothing checked"}
      </Badge>
    );
  }
  return (
    <span className="flex items-center gap-2">
      <FindingLink
        finding={worst}
        title={withMark(worst.summary, worst)}
        className="group flex min-w-0 items-center gap-2"
      >
        <FindingBadge finding={worst} />
        <span className="truncate font-mono text-xs group-hover:underline">{worst.check}</span>
      </FindingLink>
      {worst.unchecked && (
        <span title={`Unchecked. ${WHY_UNCHECKED}`}>
          <CircleHelp role="img" aria-label="unchecked" className="size-3.5 text-muted" />
        </span>
      )}
      {others.length > 0 && (
        <Link
          prefetch={false}
          href={href}
          title={others.map((each) => withMark(each.check, each)).join("\n")}
          className="link text-xs whitespace-nowrap"
        >
          +{others.length}
          <span className="sr-only"> more</span>
          {!worst.acknowledged && acknowledged.length > 0 && (
            <BellOff
              role="img"
              aria-label={`${acknowledged.length} acknowledged`}
              className="ml-1 inline size-3 text-muted"
            />
          )}
        </Link>
      )}
    </span>
  );
}

const withoutZone = (time: string): string => utc(time).replace(" UTC", "");

function Captured({ time, now }: { time: string | null; now: number | null }): ReactNode {
  if (time === null) return "unknown";
  return (
    <time dateTime={time} title={utc(time)}>
      {now ? `${duration(Math.floor((now - Date.parse(time)) / 60_000))} ago` : withoutZone(time)}
    </time>
  );
}

function SupportCell({ cluster }: { cluster: FleetCluster }): ReactNode {
  const { support, controlPlaneVersion } = cluster;
  const dates = supportDates(controlPlaneVersion).map(
    ({ phase, until }) => `${phase} support until ${until}`,
  );
  return (
    <td
      title={[...dates, `From endoflife.date, as of ${SUPPORT_SOURCE.date}`].join("\n")}
      className={`tabular-nums ${support.phase === "ended" ? "text-warning" : "text-muted"}`}
    >
      {supportLabel(cluster)}
    </td>
  );
}

function operatorTitle({ operator, operatorLike }: FleetCluster): string | undefined {
  if (!operatorLike) return operator ?? undefined;
  return `Commit ${operator} has no known tag. It hashes like ${tagLabel({ operatorLike })?.slice(1)}.`;
}

export function FleetRow({
  cluster,
  now,
  rowIndex,
}: {
  cluster: FleetCluster;
  now: number | null;
  rowIndex: number;
}): ReactNode {
  const snapshot = useSnapshotId();
  const href =
    snapshot === "latest"
      ? clusterHref(cluster.key)
      : `/s/${snapshot}?${new URLSearchParams({ cluster: cluster.key })}`;
  const place = cluster.namespace ?? cluster.role;
  return (
    <tr aria-rowindex={rowIndex} style={{ height: ROW_HEIGHT }} className="*:truncate *:px-1.5 *:py-0">
      <td title={`${cluster.name} · ${place}`} className="text-muted">
        {/* Where the place does not fit whole, it wraps out of sight. */}
        <span className="flex h-6 flex-wrap items-center gap-x-2 overflow-hidden leading-6">
          <span className="flex max-w-full items-center gap-2">
            <Link
              prefetch={false}
              data-row={cluster.findings.length === 0 || undefined}
              href={href}
              className="link min-w-0 truncate font-medium"
            >
              {cluster.name}
            </Link>
            {cluster.old && (
              <Badge tone="unknown" icon={History}>
                old
              </Badge>
            )}
            {cluster.stale && (
              <Badge tone="warning" icon={CloudOff}>
                stale
              </Badge>
            )}
          </span>
          <span className="max-w-full truncate">{place}</span>
        </span>
      </td>
      <td title={partOfNodes(cluster)}>
        <Findings cluster={cluster} href={href} />
      </td>
      <td className="tabular-nums">{cluster.since ? withoutZone(cluster.since) : NONE}</td>
      <td title={[cluster.controlPlaneVersion, cluster.availabilityPolicy].filter(Boolean).join(" · ")}>
        <span className="font-mono">{cluster.controlPlaneVersion ?? NONE}</span>{" "}
        <span className="text-xs text-muted">{policyLabel(cluster)}</span>
      </td>
      <SupportCell cluster={cluster} />
      <td
        title={cluster.oldestPool ?? undefined}
        className={`font-mono ${cluster.oldestPool === cluster.controlPlaneVersion ? "text-muted" : ""}`}
      >
        {cluster.oldestPool ?? NONE}
      </td>
      <td className="text-muted tabular-nums">
        <Captured time={cluster.capturedAt} now={now} />
      </td>
      <td title={cluster.source}>
        {!cluster.live && (
          <FileUp role="img" aria-label="uploaded" className="mr-1 inline size-3.5 align-[-2px] text-muted" />
        )}
        {cluster.source}
      </td>
      <td className="font-mono" title={operatorTitle(cluster)}>
        {tagLabel(cluster) ?? cluster.operator ?? NONE}
      </td>
    </tr>
  );
}

"use client";

import type { ReactNode } from "react";
import { AcknowledgedBadge } from "@/components/findings/acknowledged";
import { FindingLink } from "@/components/findings/finding-link";
import { OldBadge, UncheckedBadge } from "@/components/findings/marks";
import { SeverityBadge } from "@/components/ui/badge";
import { FoldedList } from "@/components/ui/folded-list";
import { Section } from "@/components/ui/page-header";
import { Time } from "@/components/ui/text";
import { counted } from "@/lib/cluster/wording";
import { ageAt, FATE_NOTES, FATE_TITLES, MAIN_FATES } from "@/lib/report/change-words";
import { type CauseGroup, type ChangedFinding, type Changes, FATES } from "@/lib/report/changes";
import { ClusterLink, Fold, None, ShowMore } from "./parts";

function Member(finding: ChangedFinding): ReactNode {
  const { summary, since, endedAt, mayBeOlder, unchecked, acknowledged } = finding;
  return (
    <>
      <ClusterLink {...finding} /> {acknowledged && <AcknowledgedBadge>acknowledged</AcknowledgedBadge>}{" "}
      {unchecked && <UncheckedBadge />} {summary}{" "}
      <FindingLink finding={finding} className="link">
        Proof
      </FindingLink>
      <p className="text-xs text-muted">
        First seen <Time value={since} />
        {mayBeOlder && ", with its cluster, so it may be older"}
        {endedAt && (
          <>
            {" "}
            · until <Time value={endedAt} />
          </>
        )}
      </p>
    </>
  );
}

function Cause({ cause, agedUntil }: { cause: CauseGroup; agedUntil?: string }): ReactNode {
  const { severity, title, clusters, since, acknowledged, oldClusters, findings } = cause;
  const heading = (
    <>
      <span className="self-start">
        <SeverityBadge severity={severity} />
      </span>
      <span className="min-w-0 grow basis-48 font-medium">{title}</span>
      {oldClusters > 0 && (
        <span className="self-start">
          <OldBadge count={oldClusters} />
        </span>
      )}
      {acknowledged > 0 && (
        <span className="self-start">
          <AcknowledgedBadge>{acknowledged} acknowledged</AcknowledgedBadge>
        </span>
      )}
      <span className="text-muted">
        {clusters === 1 ? findings.items[0]?.clusterName : counted(clusters, "cluster")}
        {agedUntil && since && ` · ${ageAt(agedUntil, since)}`}
      </span>
    </>
  );
  return (
    <Fold heading={heading} members={findings}>
      {(finding) => <Member {...finding} />}
    </Fold>
  );
}

export function FindingGroups({ changes }: { changes: Changes }): ReactNode {
  return FATES.map((fate) => {
    const { findings, causes } = changes.findings[fate];
    if (findings === 0 && !MAIN_FATES.includes(fate)) return null;
    const tally = findings > 0 && `${counted(findings, "finding")}, ${counted(causes.total, "cause")}`;
    return (
      <Section key={fate} title={FATE_TITLES[fate]} aside={<span className="text-muted">{tally}</span>}>
        <p className="-mt-1.5 mb-1.5 text-xs text-muted">{FATE_NOTES[fate]}</p>
        {findings === 0 ? (
          <None>None.</None>
        ) : (
          <FoldedList shown={10}>
            {causes.items.map((cause) => (
              <Cause
                key={cause.causeId}
                cause={cause}
                agedUntil={fate === "ageing" ? changes.to : undefined}
              />
            ))}
          </FoldedList>
        )}
        <ShowMore of={causes} />
      </Section>
    );
  });
}

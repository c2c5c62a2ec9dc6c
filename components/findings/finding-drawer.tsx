"use client";

import Link from "next/link";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { useScreenBase } from "@/components/context/address";
import { CopyLinkButton } from "@/components/context/copy-link-button";
import { Badge, SeverityBadge } from "@/components/ui/badge";
import { buttonClass } from "@/components/ui/button";
import { CommandLine } from "@/components/ui/command-line";
import { Dialog } from "@/components/ui/dialog";
import { Section } from "@/components/ui/page-header";
import { pushQuery } from "@/components/ui/query-link";
import { Time, WithCode } from "@/components/ui/text";
import { listChecks } from "@/lib/api/endpoints/service";
import { useApi } from "@/lib/api/hooks";
import { type Finding, type Subject, qualifiedName, SCREEN_LABELS } from "@/lib/cluster/check";
import { groupBy } from "@/lib/cluster/group-by";
import { type Step, storiesOf } from "@/lib/report/stories";
import type { ClusterHeading } from "@/lib/report/views";
import { AcknowledgementPanel } from "./acknowledgement-panel";
import { EvidenceList } from "./evidence-list";
import { WHY_UNCHECKED } from "./marks";
import { StoryList } from "./story";
import { WhoElse } from "./who-else";

function SubjectList({ subjects }: { subjects: Subject[] }): ReactNode {
  return (
    <dl className="grid grid-cols-[auto_1fr] gap-x-3">
      {[...groupBy(subjects, (subject) => subject.kind)].map(([kind, ofKind]) => (
        <div key={kind} className="contents">
          <dt className="text-muted">{kind}</dt>
          <dd className="font-mono wrap-anywhere">{ofKind.map((subject) => subject.name).join(", ")}</dd>
        </div>
      ))}
    </dl>
  );
}

function Proof({
  finding,
  story,
  cluster,
  onClose,
}: {
  finding: Finding;
  story: Step[];
  cluster?: ClusterHeading;
  onClose: () => void;
}): ReactNode {
  const check = useApi(listChecks, {}, { staleTime: Infinity }).data?.find(({ id }) => id === finding.check);
  const base = useScreenBase();
  const title = (
    <span className="flex flex-wrap items-center gap-2">
      <SeverityBadge severity={finding.severity} />
      {check?.title ?? finding.check}
      {finding.confidence === "suspected" ? (
        <Badge tone="unknown">suspected</Badge>
      ) : (
        <span className="text-xs font-normal text-muted">confirmed</span>
      )}
    </span>
  );
  return (
    <Dialog place="drawer" title={title} onClose={onClose}>
      <div className="space-y-5">
        <div>
          <p className="text-base font-medium wrap-anywhere">{finding.summary}</p>
          {finding.unchecked && <p className="mt-1 text-warning">{WHY_UNCHECKED}</p>}
          <p className="mt-1 wrap-anywhere text-muted">
            {cluster && (
              <>
                {qualifiedName(cluster)} · {finding.unchecked && base ? "last pulled" : "captured"}{" "}
                <Time value={cluster.capturedAt} />
              </>
            )}
            {finding.bug && ` · ${finding.bug}`}
          </p>
          <div className="mt-3 flex flex-wrap gap-2">
            <CopyLinkButton />
            {check && (
              <Link
                className={buttonClass()}
                href={`${base}/${check.screen}?${new URLSearchParams({ cluster: finding.cluster })}`}
              >
                Show in {SCREEN_LABELS[check.screen]}
              </Link>
            )}
            <WhoElse check={finding.check} />
          </div>
        </div>
        <AcknowledgementPanel id={finding.id} />
        {story.length > 1 && (
          <Section title="Cause and effect">
            <StoryList steps={story} current={finding.id} />
          </Section>
        )}
        <Section title="What to do">
          <p className="whitespace-pre-line">
            <WithCode>{finding.remedy}</WithCode>
          </p>
        </Section>
        <Section title="Evidence">
          <EvidenceList evidence={finding.evidence} />
        </Section>
        <Section title={finding.confidence === "suspected" ? "Settle it" : "Confirm it"}>
          <div className="space-y-1.5">
            {finding.commands.map((command) => (
              <CommandLine key={command.text} {...command} />
            ))}
          </div>
        </Section>
        <Section title="At fault">
          <SubjectList subjects={finding.subjects} />
        </Section>
        <Section title="The rule">
          <p>
            <WithCode>{check?.rule ?? ""}</WithCode>{" "}
            <Link className="link" href={`/docs/checks/${finding.check}`}>
              Read about {finding.check}
            </Link>
          </p>
        </Section>
      </div>
    </Dialog>
  );
}

/** Shows the proof of the finding that the query names, if it is one of these. */
export function FindingDrawer({
  findings,
  clusters,
}: {
  findings: Finding[];
  clusters: ClusterHeading[];
}): ReactNode {
  const id = useSearchParams().get("finding");
  const finding = findings.find((each) => each.id === id);
  if (!finding) return null;
  const cluster = clusters.find(({ key }) => key === finding.cluster);
  // A finding may be given twice, as reported today and at first. The earlier in the list is the one shown.
  const distinct = [...groupBy(findings, (each) => each.id).values()].map(([first]) => first);
  const story = storiesOf(distinct).find((steps) => steps.some((step) => step.finding === finding)) ?? [];
  return (
    <Proof finding={finding} story={story} cluster={cluster} onClose={() => pushQuery({ finding: null })} />
  );
}

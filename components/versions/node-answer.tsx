"use client";

import { keepPreviousData } from "@tanstack/react-query";
import { Download, SearchX } from "lucide-react";
import dynamic from "next/dynamic";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { useSnapshotId } from "@/components/context/address";
import { buttonClass } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { Pager, usePage } from "@/components/ui/pager";
import { QueryLink } from "@/components/ui/query-link";
import { EmptyState, Loaded } from "@/components/ui/states";
import { urlOf } from "@/lib/api/client";
import { askNodes, getNodesCsv } from "@/lib/api/endpoints/nodes";
import { useApi } from "@/lib/api/hooks";
import { counted } from "@/lib/cluster/wording";
import type { NodeAnswer } from "@/lib/report/nodes/answer";
import { fieldsOf, type Question } from "@/lib/report/nodes/question";
import { type Verdict, VERDICTS } from "@/lib/report/nodes/verdict";
import { AnswerTable } from "./answer-table";
import { COLOURS, verdictLabel } from "./verdicts";

const PAGE_SIZE = 50;

const BuildsChart = dynamic(async () => (await import("./builds-chart")).BuildsChart, {
  ssr: false,
  loading: () => <div className="panel h-32 flex-[2]" />,
});

function Fixes({ fixes }: Pick<NodeAnswer, "fixes">): ReactNode {
  return (
    <section
      aria-label="First known release with the fix"
      className="panel min-w-0 flex-1 space-y-1 px-3 py-1.5"
    >
      <h2 className="text-xs font-medium">First known release with the fix</h2>
      {fixes.map(({ minor, first }) => (
        <p key={minor} title={first ? `Source: ${first.source}` : undefined}>
          <span className="text-muted">{minor ? `For ${minor}` : "For nodes of unknown release"}: </span>
          {first ? (
            <>
              <span className="font-mono font-medium">{first.release}</span>, with{" "}
              <span className="font-mono text-xs wrap-anywhere">{first.value}</span>
            </>
          ) : (
            "none is known"
          )}
        </p>
      ))}
      <p className="text-xs text-muted">
        From the release catalogue. A release that it lacks may have the fix sooner.
      </p>
    </section>
  );
}

function Verdicts({
  answer: { nodes, field, uncounted },
  show,
}: {
  answer: NodeAnswer;
  show: Verdict;
}): ReactNode {
  return (
    <nav aria-label="Nodes by verdict" className="flex flex-wrap">
      {VERDICTS.map((verdict) => (
        <QueryLink
          key={verdict}
          set={{ show: verdict === "match" ? null : verdict, build: null, page: null }}
          aria-current={verdict === show ? "true" : undefined}
          className="flex items-center gap-1.5 rounded-md px-2 py-1.5 text-muted hover:text-ink aria-[current]:bg-accent-soft aria-[current]:text-ink"
        >
          <span className="size-2 rounded-xs" style={{ background: COLOURS[verdict] }} />
          {counted(nodes[verdict], "node")} {verdictLabel(verdict, field)}
          {verdict === "uncollected" &&
            uncounted > 0 &&
            `, and ${counted(uncounted, "pool or cluster", "pools or clusters")} of unknown size`}
        </QueryLink>
      ))}
    </nav>
  );
}

function NoNodes({
  answer: { nodes, uncounted, clusters },
  text,
}: {
  answer: NodeAnswer;
  text: string;
}): ReactNode {
  if (clusters.asked === 0)
    return (
      <EmptyState icon={SearchX} title="No cluster was asked">
        No cluster matches {text ? `“${text}”` : "the filter"}.
      </EmptyState>
    );
  const isOpen = nodes.apart + nodes.uncollected + uncounted > 0;
  return (
    <EmptyState icon={SearchX} title="No nodes to list here">
      {isOpen && "Nodes that were not collected, or cannot be compared, are not ruled out."}
    </EmptyState>
  );
}

/** What the Versions tab shows when its filter holds a condition. */
export function NodeAnswerView({ question }: { question: Question }): ReactNode {
  const search = useSearchParams();
  const params = { id: useSnapshotId() };
  const filters = { q: search.get("q") ?? "", cluster: search.get("cluster") ?? undefined };
  const show = VERDICTS.find((each) => each === search.get("show")) ?? "match";
  const build = search.get("build") ?? undefined;
  const asked = useApi(
    askNodes,
    { params, query: { ...filters, show, build, ...usePage(PAGE_SIZE) } },
    { placeholderData: keepPreviousData, enabled: !question.problem },
  );
  if (question.problem) return <Notice tone="info">{question.problem}</Notice>;
  return (
    <Loaded query={asked}>
      {(answer) => (
        <div aria-busy={asked.isPlaceholderData} className="space-y-2 aria-busy:opacity-60">
          {answer.clusters.stale > 0 && (
            <Notice tone="warning">
              {counted(answer.clusters.stale, "cluster")} of {answer.clusters.asked.toLocaleString("en")} had
              no recent pull, so their nodes may now run something else.
            </Notice>
          )}
          <div className="flex gap-2 max-md:flex-col">
            {answer.builds.length > 0 && <BuildsChart field={answer.field} builds={answer.builds} />}
            {answer.fixes.length > 0 && <Fixes fixes={answer.fixes} />}
          </div>
          <div className="flex flex-wrap items-center gap-2">
            <Verdicts answer={answer} show={show} />
            <span role="status" className="ml-auto text-muted tabular-nums">
              {build && (
                <>
                  Only <span className="font-mono text-xs">{build}</span> (
                  <QueryLink set={{ build: null, page: null }} className="link">
                    show all
                  </QueryLink>
                  ),{" "}
                </>
              )}
              in {answer.clusters.listed.toLocaleString("en")} of {counted(answer.clusters.asked, "cluster")}
            </span>
            <a
              href={urlOf(getNodesCsv, { params, query: filters })}
              aria-label="Download nodes as CSV"
              className={buttonClass("quiet")}
            >
              <Download aria-hidden className="size-4" />
              CSV
            </a>
          </div>
          {answer.total > 0 ? (
            <AnswerTable items={answer.items} asked={fieldsOf(question.conditions)} />
          ) : (
            <NoNodes answer={answer} text={question.text} />
          )}
          <Pager total={answer.total} limit={PAGE_SIZE} />
        </div>
      )}
    </Loaded>
  );
}

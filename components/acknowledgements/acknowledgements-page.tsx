"use client";

import { BellOff, Download } from "lucide-react";
import Link from "next/link";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { clusterHref } from "@/components/context/links";
import { AcknowledgeButton } from "@/components/findings/acknowledge-button";
import { TicketLink } from "@/components/findings/acknowledged";
import { FindingLink } from "@/components/findings/finding-link";
import { LatestFindingDrawer } from "@/components/findings/latest-finding-drawer";
import { WithdrawButton } from "@/components/findings/withdraw-button";
import { buttonClass } from "@/components/ui/button";
import { Section } from "@/components/ui/page-header";
import { Pager, usePage } from "@/components/ui/pager";
import { QueryLink } from "@/components/ui/query-link";
import { EmptyState, Loaded } from "@/components/ui/states";
import { TableHead } from "@/components/ui/table";
import { Time } from "@/components/ui/text";
import { downloadAcknowledgements, listAcknowledgements } from "@/lib/api/endpoints/acknowledgements";
import { useApi } from "@/lib/api/hooks";
import { counted } from "@/lib/cluster/wording";
import type { Acknowledgement } from "@/lib/report/acknowledgements";

const PAGE_SIZE = 50;
const COLUMNS = ["What", "Clusters", "Why", "Who", "Until", "Now", ""];

function standingOf({ state, withdrawnBy, findings, held, worse }: Acknowledgement): string {
  if (state === "withdrawn") return `withdrawn by ${withdrawnBy}`;
  if (state === "expired") return state;
  const rest = findings - held - worse;
  const parts = [
    held > 0 && `holds ${counted(held, "finding")}`,
    worse > 0 && `${worse} got worse`,
    rest > 0 && (state === "ended" ? `${rest} replaced` : `${rest} gone or replaced`),
  ];
  return parts.filter(Boolean).join(", ");
}

function Row({ each }: { each: Acknowledgement }): ReactNode {
  const { cause, finding, clusters, state, held } = each;
  const unnamed = each.clusterCount - clusters.length;
  return (
    <tr className="*:align-top">
      <th scope="row" className="min-w-48 font-mono text-xs font-normal wrap-anywhere">
        {finding && held > 0 ? (
          <FindingLink finding={{ id: finding }} className="link">
            {cause}
          </FindingLink>
        ) : (
          <Link prefetch={false} className="link" href={`/?${new URLSearchParams({ cause })}`}>
            {cause}
          </Link>
        )}
      </th>
      <td className="min-w-40 wrap-anywhere">
        {clusters.map(({ key, name }, index) => (
          <span key={key}>
            {index > 0 && ", "}
            <Link prefetch={false} className="link" href={clusterHref(key)}>
              {name}
            </Link>
          </span>
        ))}
        {unnamed > 0 && (clusters.length > 0 ? ` and ${unnamed} more` : "no longer in the fleet")}
      </td>
      <td className="min-w-56 wrap-anywhere">
        {each.reason} <TicketLink ticket={each.ticket} />
      </td>
      <td className="min-w-40 wrap-anywhere">
        {each.by}
        <div className="text-xs text-muted">
          <Time value={each.createdAt} />
        </div>
      </td>
      <td>
        <Time value={each.until} />
      </td>
      <td className="min-w-32">{standingOf(each)}</td>
      <td className="py-0.5 text-right whitespace-nowrap">
        {!finding && held > 0 && (
          <AcknowledgeButton look="quiet" className="h-7!" icon={undefined} cause={cause} earlier={each}>
            Extend
          </AcknowledgeButton>
        )}
        {state === "active" && <WithdrawButton look="quiet" className="h-7!" acknowledgement={each} />}
      </td>
    </tr>
  );
}

export function AcknowledgementsPage(): ReactNode {
  const isPast = useSearchParams().get("state") === "past";
  const list = useApi(listAcknowledgements, {
    query: { state: isPast ? "past" : "active", ...usePage(PAGE_SIZE) },
  });
  const actions = (
    <div className="flex flex-wrap justify-end gap-2">
      <QueryLink set={{ state: isPast ? null : "past", page: null }} className={buttonClass()}>
        {isPast ? "Show those in force" : "Show past ones"}
      </QueryLink>
      <a
        href={downloadAcknowledgements.path}
        title="For skewscope check --acknowledged"
        className={buttonClass()}
      >
        <Download aria-hidden className="size-4" />
        File for a pipeline
      </a>
    </div>
  );
  return (
    <Section title={isPast ? "Past acknowledgements" : "Acknowledgements in force"} aside={actions}>
      <Loaded query={list}>
        {({ items, total }) =>
          total === 0 ? (
            <EmptyState icon={BellOff} title={isPast ? "None has ended yet" : "Nothing is acknowledged"}>
              An editor can acknowledge a finding in its proof, or a whole cause on the Clusters tab. It stays
              listed, but leaves the headline and the alerts until it expires or gets worse.
            </EmptyState>
          ) : (
            <div className="space-y-3">
              <div className="panel relative max-xl:overflow-x-auto">
                <table aria-label="Acknowledgements" className="data-table">
                  <TableHead columns={COLUMNS} />
                  <tbody>
                    {items.map((each) => (
                      <Row key={each.id} each={each} />
                    ))}
                  </tbody>
                </table>
              </div>
              <Pager total={total} limit={PAGE_SIZE} />
            </div>
          )
        }
      </Loaded>
      <LatestFindingDrawer />
    </Section>
  );
}

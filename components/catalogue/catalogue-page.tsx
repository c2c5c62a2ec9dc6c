"use client";

import { keepPreviousData } from "@tanstack/react-query";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { CsvButton } from "@/components/ui/csv-button";
import { FilterBox } from "@/components/ui/filter-box";
import { PageHeader, PageTitle } from "@/components/ui/page-header";
import { Pager, usePage } from "@/components/ui/pager";
import { EmptyState, Loaded } from "@/components/ui/states";
import { AddReleaseInfo } from "@/components/upload/add-release-info";
import { call, everyItem } from "@/lib/api/client";
import { getCatalogue, MAX_FACTS_PER_PAGE } from "@/lib/api/endpoints/catalogue";
import { useApi } from "@/lib/api/hooks";
import { counted } from "@/lib/cluster/wording";
import type { ReleaseFact } from "@/lib/release/catalogue";
import { AddedFiles } from "./added-files";
import { factsAsCsv, FactTable } from "./fact-table";
import { Reads } from "./reads";

const PAGE_SIZE = 50;

function allFacts(q: string): Promise<ReleaseFact[]> {
  return everyItem(MAX_FACTS_PER_PAGE, (page) => call(getCatalogue, { query: { q, ...page } }));
}

export function CataloguePage(): ReactNode {
  const q = useSearchParams().get("q") ?? "";
  const catalogue = useApi(
    getCatalogue,
    { query: { q, ...usePage(PAGE_SIZE) } },
    { placeholderData: keepPreviousData },
  );
  return (
    <div className="space-y-3">
      <PageTitle parts={["Catalogue"]} />
      <PageHeader title="Release catalogue" actions={<AddReleaseInfo />}>
        Which OS each release ships, and who says so. Nodes are compared with these facts.
      </PageHeader>
      <Reads />
      <Loaded query={catalogue}>
        {({ items, total, added, date }) => (
          <>
            <AddedFiles files={added} />
            <div className="flex flex-wrap items-center gap-2">
              <FilterBox placeholder="Filter by release, build, kernel or digest" />
              <p className="grow text-muted">
                {counted(total, "fact")}. The bundled ones were compiled on {date}.
              </p>
              {total > 0 && <CsvButton name="catalogue" rows={async () => factsAsCsv(await allFacts(q))} />}
            </div>
            {total > 0 ? (
              <FactTable facts={items} />
            ) : (
              <EmptyState title="No fact matches">
                If the catalogue lacks a release, add its release info. It needs no network and no new
                Skewscope.
              </EmptyState>
            )}
            <Pager total={total} limit={PAGE_SIZE} />
          </>
        )}
      </Loaded>
    </div>
  );
}

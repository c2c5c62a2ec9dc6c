"use client";

import Link from "next/link";
import { useParams } from "next/navigation";
import type { ReactNode } from "react";
import { PageTitle } from "@/components/ui/page-header";
import { EmptyState, Loaded } from "@/components/ui/states";
import { getManual } from "@/lib/api/endpoints/service";
import { useApi } from "@/lib/api/hooks";
import { ManualPage } from "./manual-page";

const FIRST_PAGE = "inputs";

function Contents({
  heading,
  pages,
  current,
}: {
  heading: string;
  pages: { slug: string; title: string }[];
  current: string;
}): ReactNode {
  return (
    <div>
      <h2 className="px-2 pb-1 text-xs font-medium text-muted">{heading}</h2>
      {pages.map(({ slug, title }) => (
        <Link
          key={slug}
          href={`/docs/${slug}`}
          prefetch={false}
          aria-current={slug === current ? "page" : undefined}
          className="block rounded-md px-2 py-0.5 hover:bg-sunken aria-[current]:bg-accent-soft aria-[current]:text-accent"
        >
          {title}
        </Link>
      ))}
    </div>
  );
}

export function DocsPage(): ReactNode {
  const current = useParams<{ slug?: string[] }>().slug?.join("/") ?? FIRST_PAGE;
  const manual = useApi(getManual, {}, { staleTime: Infinity });
  return (
    <Loaded query={manual}>
      {(pages) => {
        const page = pages.find(({ slug }) => slug === current);
        const checks = pages.filter(({ slug }) => slug.startsWith("checks/"));
        return (
          <div className="mx-auto flex max-w-6xl items-start gap-6 max-md:flex-col-reverse">
            <PageTitle parts={[page?.title ?? "Not found", "Docs"]} />
            <nav aria-label="Docs" className="w-56 shrink-0 space-y-4">
              <Contents
                heading="Manual"
                current={current}
                pages={pages.filter((each) => !checks.includes(each))}
              />
              <Contents
                heading="Checks"
                current={current}
                pages={checks.map(({ slug }) => ({ slug, title: slug.replace("checks/", "") }))}
              />
            </nav>
            <div className="w-full min-w-0">
              {page ? <ManualPage {...page} /> : <EmptyState title="The manual has no such page" />}
            </div>
          </div>
        );
      }}
    </Loaded>
  );
}
